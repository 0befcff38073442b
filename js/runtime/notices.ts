// What there is to tell the person. Anything slow happens in another process, which leaves its
// result in a file, so that no turn waits for it.
import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import type { Repository } from "../node/repository.js";
import { log, logError } from "./log.js";
import { personalChecksFile, projectChecksFile, statePath } from "./places.js";
import { isDeclined, mark, note, projectAt, projectChangedAt, projectState } from "./projects.js";
import {
  appendLine,
  changedAt,
  parseLines,
  readIfThere,
  readState,
  writeState,
} from "./state-files.js";

/** For the person, never for the model. `text` is one printable line that says what to do next. */
export interface Notice {
  kind: "hint" | "new-conversations";
  text: string;
  /** The hint's id. */
  id?: string | undefined;
}

export type Line = Pick<Notice, "text">;

export const LOOK_EVERY_MS = 60 * 60 * 1000;

const SEEN = "checks-seen.jsonl";

const noticeFile = (main: string) => projectState(main, "notice.json");

export const leaveNotice = ({ main }: Repository, notice: Notice) =>
  writeState(noticeFile(main), notice);

/**
 * Gives the notice that waits for the repository, once and only where there is a screen, and now
 * and then starts the work in the background.
 */
export async function takeNotice(
  turn: { host: string; readonly hasScreen: boolean; node?: string | undefined },
  project: Repository,
): Promise<Notice | undefined> {
  const { main } = project;
  const left = changedAt(noticeFile(main));
  const notice = left > 0 && turn.hasScreen ? claim(noticeFile(main)) : undefined;
  // The notice is stale if `learn` has run since, or if it is a hint that an earlier release left.
  const changed = projectChangedAt(main);
  if (notice && notice.kind !== "hint" && changed <= left) {
    noteShown(turn.host, main, notice);
    return notice;
  }
  const looked = changedAt(projectState(main, "looked"));
  if (notice || changed > looked || Date.now() - looked >= LOOK_EVERY_MS) {
    await lookInBackground(turn.host, project, turn.node ?? process.execPath);
  }
  return undefined;
}

/** Records a notice as shown. All agents share one pace, so any notice that waits is dropped. */
export function noteShown(host: string, main: string, shown: Pick<Notice, "kind" | "id">): void {
  note(main, shown);
  rmSync(noticeFile(main), { force: true });
  log(host, shown.kind === "hint" ? "hint" : "notice");
}

/** The key of a check that needs no more notice, or the times at which the files were last read. */
type Seen = { key: string };

/** Says once that a check is new or changed, and therefore off. The pace of hints does not apply. */
export async function checksNotice(turn: {
  host: string;
  folder: string;
  readonly hasScreen: boolean;
}): Promise<Line | undefined> {
  const project = projectAt(turn.folder);
  if (!project) return undefined;
  const times = [projectChecksFile(project.workTree), personalChecksFile()].map(changedAt);
  if (!times.some(Boolean)) return undefined;
  const [here, everywhere] = [projectState(project.main, SEEN), statePath(SEEN)];
  const records = [here, everywhere].flatMap((file) => parseLines<Seen>(readIfThere(file) ?? ""));
  const [seen, state] = [new Set(records.map(({ key }) => key)), times.join()];
  if (seen.has(state) || !turn.hasScreen) return undefined;
  // This module is loaded only now, because it starts the core.
  const { checksOf } = await import("../node/checks.js");
  let unseen: ReturnType<typeof checksOf> = [];
  try {
    unseen = checksOf(project).filter(({ key }) => !seen.has(key));
  } catch (error) {
    logError(turn.host, error);
  }
  const off = unseen
    .filter((check) => !check.on && !isDeclined(project, check))
    .map(({ check }) => check.rule);
  for (const { key, isPersonal } of unseen) appendLine(isPersonal ? everywhere : here, { key });
  appendLine(here, { key: state });
  if (off.length === 0) return undefined;
  const { checksOffLine } = await import("./hints/wording.js");
  log(turn.host, "notice");
  return { text: checksOffLine(off) };
}

/** Takes the notice in `file`. Of two processes that read it, only one can remove it. */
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
