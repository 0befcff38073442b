// Chooses what to tell the person next about a project, and how rarely.
import { log, logError } from "../log.js";
import { note, type Notice, type Past, pastOf } from "../notices.js";
import type { Settings } from "../settings.js";
import { canLearnThrough, countNewConversations, lastLearnt, learnThrough } from "./learning.js";
import { judgedHints } from "./pending.js";
import { hintLine, newConversationsLine } from "./wording.js";

const DAY_MS = 24 * 60 * 60 * 1000;
/** A rule has to recur, so fewer would seldom be worth a model's time or the person's. */
const WORTH_LEARNING = 3;
const WORTH_TELLING = 10;

export async function nextNotice(
  host: string,
  project: string,
  { learnInBackground }: Settings,
): Promise<Notice | undefined> {
  const past = pastOf(project);
  const daysSince = (...kinds: Past["kind"][]) =>
    (Date.now() - (past.findLast(({ kind }) => kinds.includes(kind))?.time ?? 0)) / DAY_MS;

  const count = await countNewConversations(project);
  const learnsItself = learnInBackground && canLearnThrough(host);
  if (learnsItself && count >= WORTH_LEARNING && daysSince("learn") >= 1) {
    // Noted first, so that a failing model is not paid again within the hour.
    note(project, { kind: "learn" });
    await learnThrough(host, project).then(
      () => log(host, "learn"),
      (error: unknown) => logError(host, error),
    );
  }

  if (daysSince("hint", "new-conversations") < 1) return undefined;
  const hint = (await judgedHints(project)).find(({ id }) => !past.some((it) => it.id === id));
  if (hint) return { kind: "hint", id: hint.id, text: hintLine(hint, host) };

  // Each time that the line goes unheeded, the next waits twice as long.
  const told = past.filter(({ kind }) => kind === "new-conversations");
  const unheeded = told.filter(({ time }) => time > lastLearnt(project)).length;
  const hasWaited = daysSince("new-conversations") >= 7 * 2 ** Math.max(0, unheeded - 1);
  if (learnsItself || count < WORTH_TELLING || !hasWaited) return undefined;
  return { kind: "new-conversations", text: newConversationsLine(count) };
}
