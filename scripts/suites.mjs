// Runs suites of checks side by side, and keeps each one's output in one piece.
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { runInBackground, say } from "./shell.mjs";

/**
 * `suites` maps a name to an async function, which is given the function to run its programs with.
 * They start in order: one for each core. Most run several programs at once themselves.
 * All of them run, and then the failed ones are named.
 */
export async function runSideBySide(suites) {
  const waiting = Object.entries(suites);
  const failed = [];
  const work = async () => {
    while (waiting.length > 0) {
      const [name, suite] = waiting.shift();
      if (!(await passes(name, suite))) failed.push(name);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) throw new Error(`These checks failed: ${failed.join(", ")}`);
}

async function passes(name, suite) {
  say(`${name}: started`);
  const started = Date.now();
  const dir = mkdtempSync(join(tmpdir(), "shouldertap-suite-"));
  const log = openSync(join(dir, "log"), "a");
  const run = (command, args, env) =>
    runInBackground(command, args, {
      stdio: ["ignore", log, log],
      env: { ...process.env, ...env },
    });
  const failure = await suite(run).then(
    () => undefined,
    (error) => error,
  );
  closeSync(log);
  const printed = readFileSync(join(dir, "log"));
  rmSync(dir, { recursive: true });
  // A pipe takes a long text in parts, and exiting on a failure would cut off the rest.
  await new Promise((resolve) => process.stdout.write(printed, resolve));
  const seconds = Math.round((Date.now() - started) / 1000);
  say(failure ? `${name}: FAILED: ${failure.message}` : `${name}: passed in ${seconds} s`);
  return !failure;
}
