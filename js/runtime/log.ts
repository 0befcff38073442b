// What we did in each agent, for `doctor`. It holds no task and none of the person's words.
import { renameSync, statSync } from "node:fs";
import { statePath } from "./places.js";
import { appendLine, makePrivate, parseLines, readIfThere } from "./state-files.js";

export interface LogEntry {
  time: string;
  /** `task-write` shows that the agent's task tools are on. `notice` is a line that is no hint. */
  did: "nothing" | "task-write" | "reminder" | "check" | "hint" | "notice" | "learn" | "error";
  /** The reason for a reminder or for silence, or the cause of an error. */
  detail?: string | undefined;
}

const MAX_BYTES = 256 * 1024;
const MAX_DETAIL = 500;

export const logFile = (host: string) => statePath("logs", `${host}.jsonl`);

/** Never throws. */
export function log(host: string, did: LogEntry["did"], detail?: string): void {
  try {
    const file = logFile(host);
    const before = statSync(file, { throwIfNoEntry: false });
    appendLine(file, { time: new Date().toISOString(), did, detail: detail?.slice(0, MAX_DETAIL) });
    if (before && before.size > MAX_BYTES) renameSync(file, `${file}.old`);
    // A log that others can read shows that an earlier release left the whole folder open.
    const isOpen = !before || (before.mode & 0o077) !== 0;
    if (isOpen && process.platform !== "win32") makePrivate(statePath());
  } catch {
    // A log that fails must not disturb the agent. `doctor` checks that the folder can be written.
  }
}

export function logError(host: string, error: unknown): void {
  log(host, "error", error instanceof Error ? error.message : String(error));
}

/** Oldest first. */
export function readLog(host: string): LogEntry[] {
  const files = [`${logFile(host)}.old`, logFile(host)];
  return files.flatMap((file) => parseLines<LogEntry>(readIfThere(file) ?? ""));
}
