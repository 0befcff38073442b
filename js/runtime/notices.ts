// What there is to tell the person. Anything slow happens in another process, which leaves its
// result in a file, so that no turn waits for it.
import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import type { Repository } from "../node/repository.js";
import { log } from "./log.js";
import { mark, note, projectAt, projectChangedAt, projectState } from "./projects.js";
import type { Settings } from "./settings.js";
import { changedAt, readState, writeState } from "./state-files.js";

/** For the person, never for the model. `text` is one printable line that says what to do next. */
export interface Notice {
  kind: "hint" | "new-conversations";
  text: string;
  /** The hint's id. */
  id?: string | undefined;
  /** A digest of the memory that lacked the hint's rule. */
  memory?: string | undefined;
}

export const LOOK_EVERY_MS = 60 * 60 * 1000;

const noticeFile = (main: string) => projectState(main, "notice.json");

export async function leaveNotice({ main, workTree }: Repository, notice: Notice): Promise<void> {
  await writeState(noticeFile(main), { ...notice, memory: await memoryFor(notice, workTree) });
}

/**
 * Gives the notice that waits for the repository, once, and now and then starts the search for the
 * next one. Call it only where the person will see the result. `node` is for a host that is
 * not run by Node itself.
 */
export async function takeNotice(
  host: string,
  folder: string,
  settings: Settings,
  node = process.execPath,
): Promise<Notice | undefined> {
  const project = settings.hints ? projectAt(folder) : undefined;
  if (!project) return undefined;
  const { main, workTree } = project;
  const left = changedAt(noticeFile(main));
  const notice = claim(noticeFile(main));
  // Since the notice was left, the person may have decided, run `learn` or written the rule down
  // themselves. They may also be in a worktree whose memory is another.
  const changed = projectChangedAt(main);
  if (notice && changed <= left && notice.memory === (await memoryFor(notice, workTree))) {
    noteShown(host, main, notice);
    return notice;
  }
  const looked = changedAt(projectState(main, "looked"));
  if (notice || changed > looked || Date.now() - looked >= LOOK_EVERY_MS) {
    await lookInBackground(host, project, node);
  }
  return undefined;
}

/** All hosts share one pace, so this also drops a notice that waits for another. */
export function noteShown(host: string, main: string, shown: Pick<Notice, "kind" | "id">): void {
  note(main, shown);
  rmSync(noticeFile(main), { force: true });
  log(host, shown.kind === "hint" ? "hint" : "notice");
}

/** A hook loads this only when it has a hint to show. */
async function memoryFor({ kind }: Notice, workTree: string): Promise<string | undefined> {
  if (kind !== "hint") return undefined;
  const { createHash } = await import("node:crypto");
  const { ProjectMemory } = await import("../node/memory/index.js");
  return createHash("sha256")
    .update(new ProjectMemory(workTree, { personal: true }).text())
    .digest("hex");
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

async function lookInBackground(host: string, project: Repository, node: string): Promise<void> {
  mark(project.main, "looked");
  const { spawn } = await import("node:child_process");
  const script = fileURLToPath(new URL("background.js", import.meta.url));
  spawn(node, [script, host, project.workTree], {
    cwd: homedir(),
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", (error) => log(host, "error", `the search for hints: ${error.message}`))
    .unref();
}
