// What there is to tell the person. Anything slow happens in another process, which leaves its
// result in a file, so that no turn waits for it.
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { log } from "./log.js";
import { fileNameOf, statePath } from "./places.js";
import type { Settings } from "./settings.js";
import { makeFolderOf, readState } from "./state-files.js";

/** For the person, never for the model. `text` is one printable line that says what to do next. */
export type Notice =
  | { kind: "hint"; text: string; project: string; id: string; rule: string }
  | { kind: "new-conversations"; text: string };

const LOOK_EVERY_MS = 60 * 60 * 1000;

export const projectState = (project: string, name: string) =>
  statePath("projects", fileNameOf(project), name);

/** The top of the git work tree that holds `folder`, or else `folder`. */
export function projectOf(folder: string): string {
  for (let at = folder; at !== dirname(at); at = dirname(at)) {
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
  const notice = claim(projectState(project, "notice.json"));
  if (!notice) return void (await lookInBackground(host, project, node));
  if (notice.kind === "hint") {
    // The person may have decided on it since it was left here.
    const { judgedHints } = await import("./pending-hints.js");
    if (!judgedHints(project).some(({ id }) => id === notice.id)) return undefined;
  }
  log(host, notice.kind === "hint" ? "hint" : "notice");
  return notice;
}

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

async function lookInBackground(host: string, project: string, node: string): Promise<void> {
  const stamp = projectState(project, "looked");
  const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - last < LOOK_EVERY_MS) return;
  makeFolderOf(stamp);
  writeFileSync(stamp, project);
  const { spawn } = await import("node:child_process");
  const script = fileURLToPath(new URL("background.js", import.meta.url));
  spawn(node, [script, host, project], { detached: true, stdio: "ignore", windowsHide: true })
    .on("error", (error) => log(host, "error", `the search for hints: ${error.message}`))
    .unref();
}
