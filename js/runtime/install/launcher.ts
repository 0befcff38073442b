// How an agent's settings, and a person at a prompt, reach the scripts in launcher/.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import which from "which";
import { writeText } from "../../node/files.js";
import { isFile, isLink } from "../../node/paths.js";
import type { LogEntry } from "../log.js";
import { PROBE_VARIABLE } from "../places.js";
import { parseLines, readIfThere } from "../state-files.js";

const RUN = ".local/share/shouldertap/launcher/run";
const isWindows = process.platform === "win32";

/**
 * The command in an agent's settings. It must never change, since Codex would ask for trust again.
 * Settings are synced between systems, so it has a part for each of three shells:
 *
 * - sh sets its arguments, runs the first part, and takes the rest for a comment. `cat` reads what
 *   is left of the input, so that the agent never writes to a closed pipe.
 * - PowerShell takes the first part for a quoted string, and the last for a comment.
 * - cmd sets a variable, and so skips from `||` to `&`.
 *
 * It has no `$`, which Gemini CLI and Qwen Code expand, and no `"`, which Windows would escape.
 */
export function hookLine(args: string): string {
  const sh = `test ! -f ~/${RUN}.sh || /bin/sh ~/${RUN}.sh hook ${args}; cat >/dev/null 2>&1`;
  const powerShell = `try { ~/${RUN}.cmd hook ${args} } catch {}`;
  const cmd = `cd /d %USERPROFILE% & ${RUN.replaceAll("/", "\\")}.cmd hook ${args} 2>NUL`;
  return `set skip x=\\'; ${sh}; exit 0 #'; ${powerShell}; exit 0 # & ${cmd} & exit 0`;
}

/** Finds `hookLine`s in the text of a settings file. */
export const HOOK_LINES = /(set skip x=\\\\'; test [^"]*? 2>NUL & exit 0)/g;

/** Runs a hook's line as its agent would, with its state kept apart. Gives what went wrong. */
export function probe(host: string, line: string, event: string): string | undefined {
  const cwd = mkdtempSync(join(tmpdir(), "shouldertap-probe-"));
  try {
    // The part for cmd hides the launcher's answer, so on Windows PowerShell reads the line.
    const { stderr, error } = spawnSync(line, {
      shell: isWindows ? "powershell.exe" : true,
      input: JSON.stringify({ hook_event_name: event, session_id: "probe", cwd, prompt: "" }),
      env: { ...process.env, [PROBE_VARIABLE]: cwd },
      encoding: "utf8",
      timeout: 30_000,
    });
    // A hook that fails early does not read its input.
    if (error && Object(error).code !== "EPIPE") return error.message;
    if (!stderr.includes("shouldertap: the hook ran")) {
      const cause = /^(?:shouldertap|\w*Error\b.*?): (.+)/m.exec(stderr)?.[1] ?? stderr.trim();
      return cause.slice(0, 300) || "the launcher did not start";
    }
    const log = parseLines<LogEntry>(readIfThere(join(cwd, "logs", `${host}.jsonl`)) ?? "");
    return log.find(({ did }) => did === "error")?.detail;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

const MARK = "Written by `shouldertap install`, and removed by `shouldertap uninstall`.";

const COMMAND = isWindows
  ? `@rem ${MARK}\r\n@"%USERPROFILE%\\${RUN.replaceAll("/", "\\")}.cmd" %*\r\n`
  : `#!/bin/sh\n# ${MARK}\nexec /bin/sh ~/${RUN}.sh "$@"\n`;

/** The `shouldertap` that `install` offers to put on PATH. */
export const commandFile = () =>
  join(homedir(), ".local", "bin", isWindows ? "shouldertap.cmd" : "shouldertap");

export const isCommandOurs = () =>
  !isLink(commandFile()) && isFile(commandFile()) && readFileSync(commandFile()).includes(MARK);

export const isCommandTaken = () => existsSync(commandFile()) || isLink(commandFile());

/** npx puts its own folder on PATH, but only for this run. */
export const isOnPath = () =>
  which
    .sync("shouldertap", { all: true, nothrow: true })
    ?.some((path) => !/node_modules[\\/]\.bin/.test(path)) ?? false;

export const isCommandFolderOnPath = () =>
  (process.env.PATH ?? "").split(delimiter).some((it) => resolve(it) === dirname(commandFile()));

export function writeCommand(): void {
  writeText(commandFile(), COMMAND);
  chmodSync(commandFile(), 0o755);
}
