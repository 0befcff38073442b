// Whether a person watches the agent that runs a hook. A hook's input does not say.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** How the agent was started. */
export interface Launch {
  args: string[];
  hasTerminal: boolean;
}

/** A hook has at most a launcher and a shell or two between itself and its agent. */
const MAX_DEPTH = 5;

/** The nearest process above this one whose program, or script under Node, is named by `program`. */
export function launchOf(program: RegExp): Launch | undefined {
  try {
    for (let [pid, depth] = [process.ppid, 0]; pid > 1 && depth < MAX_DEPTH; depth++) {
      const { parent, args, hasTerminal } = processWith(pid);
      const isNode = /(^|\/)(node|bun)[^/]*$/.test(args[0] ?? "");
      const at = isNode ? args.findIndex((arg, at) => at > 0 && !arg.startsWith("-")) : 0;
      if (program.test(args[at] ?? "")) return { args: args.slice(at + 1), hasTerminal };
      pid = parent;
    }
  } catch {
    // Windows has no `ps`, and a sandbox may hide other processes.
  }
  return undefined;
}

/** Containers often lack `ps`, and only Linux has /proc. */
function processWith(pid: number): Launch & { parent: number } {
  if (process.platform === "linux") {
    const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");
    const [, parent, , , terminal] = read("stat")
      .replace(/^.*\) /s, "")
      .split(" ");
    const args = read("cmdline").split("\0").filter(Boolean);
    return { parent: Number(parent), args, hasTerminal: terminal !== "0" };
  }
  const flags = ["-ww", "-o", "ppid=", "-o", "tty=", "-o", "args=", "-p", `${pid}`];
  const line = execFileSync("ps", flags, { encoding: "utf8", stdio: "pipe", windowsHide: true });
  const [parent, terminal = "?", ...args] = line.trim().split(/\s+/);
  return { parent: Number(parent), args, hasTerminal: !terminal.startsWith("?") };
}
