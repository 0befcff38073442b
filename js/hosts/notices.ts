// What there is to tell the person. Anything slow happens in another process, which leaves its
// result in a file, so that no turn waits for it.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { log } from "./log.js";
import { fileNameOf, statePath } from "./places.js";
import type { Settings } from "./settings.js";
import {
  appendLine,
  changedAt,
  makeFolderOf,
  parseLines,
  readIfThere,
  readState,
} from "./state-files.js";

/** For the person, never for the model. `text` is one printable line that says what to do next. */
export interface Notice {
  kind: "hint" | "new-conversations";
  text: string;
  /** The hint's id. */
  id?: string | undefined;
}

/** A notice that was shown in a project, or a run of `learn` in the background. */
export interface Past {
  kind: Notice["kind"] | "learn";
  time: number;
  id?: string | undefined;
}

const LOOK_EVERY_MS = 60 * 60 * 1000;

export const projectState = (project: string, name: string) =>
  statePath("projects", fileNameOf(project), name);

export const pastOf = (project: string) =>
  parseLines<Past>(readIfThere(projectState(project, "past.jsonl")) ?? "");

export function note(project: string, { kind, id }: Omit<Past, "time">): void {
  appendLine(projectState(project, "past.jsonl"), { kind, id, time: Date.now() });
}

/** The top of the git work tree that holds `folder`, or else `folder`. */
export function projectOf(folder: string): string {
  for (let at = folder; at !== dirname(at) && at !== homedir(); at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
  }
  return folder;
}

/**
 * Gives the notice that waits for the project, once, and now and then starts the search for the
 * next one. Call it only where the person will see the result. `node` is for a host that is
 * not run by Node itself.
 */
export async function takeNotice(
  host: string,
  folder: string,
  settings: Settings,
  node = process.execPath,
): Promise<Notice | undefined> {
  if (!settings.hints) return undefined;
  const project = projectOf(folder);
  // These hold every project's conversations, and are no project themselves.
  if (project === homedir() || project === dirname(project)) return undefined;
  const file = projectState(project, "notice.json");
  // The person may have decided, or run `learn`, since the notice was left.
  // One that is not there yet may be by the time we would remove it.
  const left = changedAt(file);
  if (left > 0 && left < projectChangedAt(project)) rmSync(file, { force: true });
  const notice = claim(file);
  if (!notice) return void (await lookInBackground(host, project, node));
  note(project, notice);
  log(host, notice.kind === "hint" ? "hint" : "notice");
  return notice;
}

const projectChangedAt = (project: string) =>
  Math.max(
    ...["state.json", "decisions.json", join("learn", "notes.json")].map((name) =>
      changedAt(join(project, ".shouldertap", name)),
    ),
  );

/** Of two processes that read the file, only one can remove it. */
function claim(file: string): Notice | undefined {
  const notice = readState<Notice>(file);
  try {
    if (notice) rmSync(file);
    return notice;
  } catch {
    return undefined;
  }
}

export function noteLook(project: string): void {
  const stamp = projectState(project, "looked");
  makeFolderOf(stamp);
  writeFileSync(stamp, project);
}

async function lookInBackground(host: string, project: string, node: string): Promise<void> {
  const last = changedAt(projectState(project, "looked"));
  if (Date.now() - last < LOOK_EVERY_MS && projectChangedAt(project) <= last) return;
  noteLook(project);
  const { spawn } = await import("node:child_process");
  const script = fileURLToPath(new URL("background.js", import.meta.url));
  spawn(node, [script, host, project], {
    cwd: homedir(),
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", (error) => log(host, "error", `the search for hints: ${error.message}`))
    .unref();
}
