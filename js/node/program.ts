import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";

const MAX_REPLY_LENGTH = 1_000_000;
/** The end of what a failed program printed, which is where it says why. */
const REASON_LENGTH = 400;
/** A program that has not ended by then might go on sending. */
const GRACE_MS = 500;

export interface Program {
  /** How errors call it. */
  name: string;
  command: string;
  /** Without them, `command` is a line for the shell. */
  args?: string[];
  cwd?: string;
}

/** Gives a program `input` on standard input, and resolves to what it prints. */
export function run(program: Program, input: string, signal: AbortSignal): Promise<string> {
  const { name, command, args, cwd } = program;
  signal.throwIfAborted();
  // In a group of its own, so that stopping it stops whatever it started.
  const detached = process.platform !== "win32";
  const child = spawn(command, args ?? [], { shell: !args, cwd, detached });

  return new Promise((resolve, reject) => {
    let [output, errors] = ["", ""];
    function stop(reason: unknown) {
      reject(reason);
      [child.stdin, child.stdout, child.stderr].forEach((stream) => stream.destroy());
      child.unref();
      if (kill("SIGTERM")) setTimeout(() => kill("SIGKILL"), GRACE_MS);
    }
    function kill(how: NodeJS.Signals): boolean {
      try {
        return child.pid !== undefined && process.kill(detached ? -child.pid : child.pid, how);
      } catch {
        // It has ended already.
        return false;
      }
    }
    const onAbort = () => stop(signal.reason);
    signal.addEventListener("abort", onAbort);

    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      if (output.length <= MAX_REPLY_LENGTH) return;
      stop(new Error(`${name} printed more than ${MAX_REPLY_LENGTH} characters`));
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      errors = (errors + text).slice(-REASON_LENGTH);
    });
    child.on("error", (error) => reject(new Error(`${name} could not be run: ${error.message}`)));
    child.on("close", (code, killedBy) => {
      signal.removeEventListener("abort", onAbort);
      if (code === 0) return resolve(output);
      const said = stripVTControlCharacters(errors.trim() || output.slice(-REASON_LENGTH));
      const reason = said.trim().replace(/\s+/g, " ");
      const ending = killedBy ?? `exit code ${code}`;
      reject(new Error(`${name} failed with ${ending}${reason && `: ${reason}`}`));
    });
    // It may answer, or fail, without reading everything.
    child.stdin.on("error", () => {}).end(input);
  });
}
