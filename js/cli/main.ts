#!/usr/bin/env node
import { createRequire } from "node:module";
import { printable } from "./printable.js";

const HELP = `Usage: shouldertap COMMAND [options]

Commands:
  demo                Try learn and audit on a made-up project, with a scripted model
  learn [PATH...]     Find the rules that you keep repeating to your agent, and save them
  rules               List saved, waiting and declined rules; reword, move or remove one
  audit [PATH...]     Show which rules your agent breaks, and remind it when it is about to
  save, never, later  Answer the hint that your coding agent has just shown
  replay [PATH...]    Say whether task reminders would have helped in past conversations
  hint SUMMARY_FILE   Look in one summary for a new rule; or, from a script, decide on a rule
  install [AGENT...]  Add shouldertap to your coding agents; uninstall takes it out again
  doctor              Say for each coding agent what shouldertap did, and why it is quiet
  hook AGENT          Answer a coding agent's hook; install sets this up

Options:
  -h, --help          Show this help, or a command's own after its name
  -v, --version       Show the version
`;

async function main([command, ...args]: string[]): Promise<number> {
  switch (command) {
    case "demo":
      return (await import("./demo/index.js")).demo(args);
    case "learn":
      return (await import("./learn/index.js")).learn(args);
    case "rules":
      return (await import("./rules.js")).rules(args);
    case "audit":
      return (await import("./audit/index.js")).audit(args);
    case "save":
    case "never":
    case "later":
      return (await import("./reply.js")).replyToHint(command, args);
    case "replay":
      return (await import("./replay/index.js")).replay(args);
    case "hint":
      return (await import("./hint/index.js")).hint(args);
    case "hook":
      return (await import("./hook.js")).hook(args);
    case "install":
    case "uninstall":
      return (await import("./install.js")).install(command, args);
    case "doctor":
      return (await import("./doctor.js")).doctor(args);
    case "-h":
    case "--help":
      process.stdout.write(HELP);
      return 0;
    case "-v":
    case "--version": {
      const manifest = createRequire(import.meta.url)("../../../package.json");
      console.log((manifest as { version: string }).version);
      return 0;
    }
    default:
      if (command) console.error(`shouldertap: unknown command "${printable(command)}"\n`);
      process.stderr.write(HELP);
      return 2;
  }
}

// A reader such as `head` may stop listening early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  console.error(`shouldertap: cannot write the output: ${error.message}`);
  process.exit(1);
});

process.exitCode = await main(process.argv.slice(2));
