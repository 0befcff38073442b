/** `shouldertap demo`: the real `learn` and `audit`, on a made-up project with a scripted model. */

import { parseArgs } from "node:util";
import { runAudit } from "../audit/index.js";
import { count } from "../figures.js";
import { type LearnArguments, readArguments } from "../learn/arguments.js";
import { runLearn } from "../learn/index.js";
import { say, Terminal, withTerminal } from "../terminal.js";
import { withArguments } from "../usage.js";
import { enterSample } from "./home.js";
import { CONVERSATIONS, MEMORY, NAME } from "./sample.js";
import { SCRIPTED_MODEL } from "./scripted-model.js";

const HELP = `Usage: shouldertap demo [learn | audit]

Runs learn and then audit, or only the one that you name, on a made-up project with a scripted
model. It needs no history, key or network, and reads and changes nothing of yours. At a terminal
you answer the questions. Without one it only prints the results.
`;

const PARTS = {
  learn: { purpose: "find the rules that you keep repeating", run: runLearn },
  audit: { purpose: "see which rules your agent breaks", run: runAudit },
};

class DemoTerminal extends Terminal {
  /** Such advice would lead to the sample after it is gone, or to an option that `demo` lacks. */
  override advise(): void {}

  /** The sample is small and the scripted model answers at once, so there is nothing to wait for. */
  override progress(): void {}

  /** With nobody at a keyboard, a question is only shown. A pipe that stays open holds nothing up. */
  override async ask(question: string, draft?: string) {
    if (this.isInteractive) return super.ask(question, draft);
    say(question.trimEnd());
    return undefined;
  }
}

/** Runs `shouldertap demo` and gives its exit code: 1 for a failure, 2 for wrong usage. */
export const demo = (args: string[]) =>
  withArguments({ name: "demo", help: HELP }, () => partsOf(args), runParts);

function runParts(parts: Exclude<ReturnType<typeof partsOf>, "help">): Promise<number> {
  return withTerminal(async (terminal) => {
    enterSample();
    introduce(terminal);
    const usual = readArguments([]) as LearnArguments;
    const given = { ...usual, named: SCRIPTED_MODEL, yes: !terminal.isInteractive };
    for (const [name, { run }] of parts) {
      say();
      say(`$ shouldertap ${name}`, "cyan");
      const exitCode = await run(given, terminal);
      if (exitCode !== 0) return exitCode;
    }
    conclude();
    return 0;
  }, new DemoTerminal());
}

function partsOf(args: string[]) {
  const options = { help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) return "help";
  const named = positionals.join(" ");
  const parts = Object.entries(PARTS).filter(([name]) => !named || name === named);
  if (parts.length === 0) throw new Error(`demo takes learn or audit, not "${named}"`);
  return parts;
}

function introduce({ isInteractive }: Terminal): void {
  const conversations = count(Object.keys(CONVERSATIONS).length, "conversation");
  say(`This is a demo on ${NAME}, a made-up project with ${conversations}.`, "bold");
  say("Only the model is scripted. The counts, quotes and changes are really computed.");
  say("It runs in a temporary folder, which is also its home (~) and is removed at the end.");
  const answering = isInteractive
    ? "Answer y to “Send it?”, and then try any answer."
    : "At a terminal, you can answer the questions.";
  say(`Nothing of yours is read or changed. ${answering}`);
  say();
  say("The project's memory, CLAUDE.md, has these rules:");
  for (const line of MEMORY.split("\n")) if (line.startsWith("- ")) say(`  ${line}`);
}

function conclude(): void {
  say();
  say("That was the demo. In your own project, put one of these in the place of `demo`:", "bold");
  for (const [name, { purpose }] of Object.entries(PARTS)) {
    say(`  shouldertap ${name.padEnd(7)}  to ${purpose}`);
  }
  say("  shouldertap install  to have your agent reminded while it works");
}
