import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";

const MAX_REPLY_LENGTH = 1_000_000;
/** The end of what a failed program printed, which is where it says why. */
const REASON_LENGTH = 400;
/** How long a program gets to stop before it is killed, since it might go on sending. */
const GRACE_MS = 500;

export interface Program {
  /** The program's name in errors. */
  name: string;
  command: string;
  /** Without `args`, `command` is a line for the shell. */
  args?: string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** Codex prints the prompt back, and the reason may go into a log that holds nobody's words. */
function reasonIn(printed: string, input: string): string {
  const sent = new Set(input.split("\n"));
  const own = stripVTControlCharacters(printed)
    .split(/\r?\n/)
    .filter((line) => !sent.has(line));
  return own.join(" ").replace(/\s+/g, " ").trim().slice(-REASON_LENGTH);
}

/** Gives a program `input` on standard input, and resolves to what it prints. */
export function run(program: Program, input: string, signal: AbortSignal): Promise<string> {
  const { name, command, args, cwd, env } = program;
  signal.throwIfAborted();
  // In a group of its own, so that stopping it stops whatever it started.
  const detached = process.platform !== "win32";
  const child = spawn(command, args ?? [], { shell: !args, cwd, env, detached, windowsHide: true });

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
      errors = (errors + text).slice(-MAX_REPLY_LENGTH);
    });
    child.on("error", (error) => reject(new Error(`${name} could not be run: ${error.message}`)));
    child.on("close", (code, killedBy) => {
      signal.removeEventListener("abort", onAbort);
      if (code === 0 && output.trim()) return resolve(output);
      const reason = reasonIn(errors, input) || reasonIn(output, input);
      if (code === 0 && !(args && reason)) return resolve(output);
      const ending =
        code === 0 ? "printed no answer" : `failed with ${killedBy ?? `exit code ${code}`}`;
      reject(new Error(`${name} ${ending}${reason && `: ${reason}`}`));
    });
    // It may answer, or fail, without reading everything.
    child.stdin.on("error", () => {}).end(input);
  });
}
