// Chooses what to tell the person next about a project, and how rarely.
import type { HintRecord } from "../../companion/types.js";
import type { Repository } from "../../node/repository.js";
import type { Consent } from "../consent.js";
import { log, logError } from "../log.js";
import type { Notice } from "../notices.js";
import { note, type Past, pastOf } from "../projects.js";
import { canLearnThrough, countNewConversations, lastLearnt, learnThrough } from "./learning.js";
import { judgedHints } from "./pending.js";
import { hintLine, newConversationsLine } from "./wording.js";

const DAY_MS = 24 * 60 * 60 * 1000;
/** A rule has to recur, so fewer would seldom be worth a model's time or the person's. */
const WORTH_LEARNING = 3;
const WORTH_TELLING = 10;

const daysSince = (past: Past[], ...kinds: Past["kind"][]) =>
  (Date.now() - (past.findLast(({ kind }) => kinds.includes(kind))?.time ?? 0)) / DAY_MS;

/** The best hint that was never shown in the repository, if the pace allows one now. */
export async function dueHint({ main, workTree }: Repository): Promise<HintRecord | undefined> {
  const past = pastOf(main);
  if (daysSince(past, "hint", "new-conversations") < 1) return undefined;
  return (await judgedHints(workTree)).find(({ id }) => !past.some((it) => it.id === id));
}

export async function nextNotice(
  consent: Consent,
  project: Repository,
): Promise<Notice | undefined> {
  const [{ host }, { main, workTree }] = [consent, project];
  const count = await countNewConversations(workTree);
  const learnsItself = consent.maySend && canLearnThrough(host);
  if (learnsItself && count >= WORTH_LEARNING && daysSince(pastOf(main), "learn") >= 1) {
    // Noted first, so that a failing model is not paid again within the hour.
    note(main, { kind: "learn" });
    await learnThrough(consent, workTree).then(
      (isDone) => isDone && log(host, "learn"),
      (error: unknown) => logError(host, error),
    );
  }
  if (!consent.mayHint) return undefined;

  const hint = await dueHint(project);
  if (hint) return { kind: "hint", id: hint.id, text: hintLine(hint, host) };

  const past = pastOf(main);
  if (daysSince(past, "hint", "new-conversations") < 1) return undefined;
  // Each time that the line goes unheeded, the next waits twice as long.
  const told = past.filter(({ kind }) => kind === "new-conversations");
  const unheeded = told.filter(({ time }) => time > lastLearnt(workTree)).length;
  const hasWaited = daysSince(past, "new-conversations") >= 7 * 2 ** Math.max(0, unheeded - 1);
  if (learnsItself || count < WORTH_TELLING || !hasWaited) return undefined;
  return { kind: "new-conversations", text: newConversationsLine(count) };
}
