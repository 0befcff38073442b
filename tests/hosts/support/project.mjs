// A host's project, copied out of the checkout so that it can only find what was installed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { transformSync } from "esbuild";
import { root } from "../../../scripts/shell.mjs";
import { HINT, idleHistory, SUBJECT } from "./programs/job.mjs";

export const tarball = process.env.TARBALL;
assert.ok(tarball, "Run this with `npm run test:hosts -- NAME`.");

const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  DENO_NO_UPDATE_CHECK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NEXT_IGNORE_INCORRECT_LOCKFILE: "1",
  LANGSMITH_TRACING: "false",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  // The banner is what looks for a newer version.
  WRANGLER_HIDE_BANNER: "true",
};

export class Project {
  dir = mkdtempSync(join(dirname(tarball), "project-"));
  env = { ...process.env, ...NO_TELEMETRY, NODE_TEST_CONTEXT: undefined };

  /** Takes the `import.meta.url` of a test in the project's folder. */
  constructor(testUrl, { nodeBin = dirname(process.execPath) } = {}) {
    cpSync(dirname(fileURLToPath(testUrl)), this.dir, { recursive: true });
    cpSync(fileURLToPath(new URL("programs", import.meta.url)), this.dir, { recursive: true });
    const job = this.read("job.mjs");
    this.write("job.cjs", transformSync(job, { format: "cjs" }).code);
    const inherited = process.env.PATH.split(delimiter).filter((dir) => !dir.startsWith(root));
    this.env.PATH = [join(this.dir, "node_modules", ".bin"), nodeBin, ...inherited].join(delimiter);
  }

  read(name) {
    return readFileSync(join(this.dir, name), "utf8");
  }

  write(name, content) {
    writeFileSync(join(this.dir, name), content);
  }

  /** Installs what the project's lockfile pins, and the package. */
  async install(spec = tarball) {
    const flags = ["--prefer-offline", "--no-audit", "--no-fund", "--loglevel=warn"];
    await this.run("npm", "install", "--no-save", "--include=dev", ...flags, spec);
    return this;
  }

  /** Gives what the command printed, or fails with it. */
  async run(command, ...args) {
    const child = this.#spawn(command, args);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    assert.ok(status === 0, `${command} ${args.join(" ")} failed:\n${stdout}\n${stderr}`);
    return stdout;
  }

  /** Starts a server for the length of a test, and gives its address once it prints its port. */
  serve(context, command, ...args) {
    const child = this.#spawn(command, args);
    context.after(() => child.kill());
    let printed = "";
    return new Promise((resolve, reject) => {
      const read = (chunk) => {
        printed += stripVTControlCharacters(String(chunk));
        const [, port] = /(?:127\.0\.0\.1:|"port":)([1-9]\d*)\D/.exec(printed) ?? [];
        if (port) resolve(`http://127.0.0.1:${port}`);
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child
        .on("error", reject)
        .on("close", () => reject(new Error(`${command} ended:\n${printed}`)));
    });
  }

  #spawn(command, args) {
    const stdio = ["ignore", "pipe", "pipe"];
    // Our command looks for agents and their transcripts in the home folder.
    const env = command === "shouldertap" ? { HOME: this.dir, PATH: this.env.PATH } : this.env;
    return spawn(command, args, { cwd: this.dir, env, stdio, timeout: 30 * 60_000 });
  }
}

export function assertReminder(sent) {
  const [, reminder = ""] =
    /<system-reminder>(.*)<\/system-reminder>/.exec(JSON.stringify(sent)) ?? [];
  assert.ok(reminder.includes(SUBJECT), `no reminder names the task in ${JSON.stringify(sent)}`);
}

/** Takes what `shouldertap demo` printed. */
export function assertDemoRan(printed) {
  assert.match(printed, /Use pnpm, not npm\.\n +Said in 3 conversations/);
  assert.match(printed, /Broken 4 of 8 times/);
}

/** Takes the result of `job` as JSON. */
export function assertJobDone(json) {
  assert.match(json, /^\{/);
  const { history, sent, sentByAdapter, hints, instances } = JSON.parse(json);
  assertReminder(sent.at(-1));
  assert.deepEqual(history, idleHistory());
  assert.deepEqual(sentByAdapter, sent);
  assert.deepEqual(
    hints.map(({ content }) => content),
    [HINT],
  );
  assert.equal(instances, 1, "the core and its adapter share one wasm instance");
}
