// Chooses what to tell the person next about a project. The core sets the pace.
import type { HintRecord } from "../../companion/types.js";
import { whatIsDue } from "../../learn/pace.js";
import type { Repository } from "../../node/repository.js";
import type { Consent } from "../consent.js";
import { log, logError } from "../log.js";
import type { Notice } from "../notices.js";
import { note, pastOf } from "../projects.js";
import { canLearnThrough, countNewConversations, lastLearnt, learnThrough } from "./learning.js";
import { judgedHints } from "./pending.js";
import { hintLine, newConversationsLine } from "./wording.js";

const dueIn = (main: string, newConversations = 0, mayLearn = false) =>
  whatIsDue({
    past: pastOf(main),
    now: Date.now(),
    newConversations,
    lastLearnt: lastLearnt(main),
    mayLearn,
  });

/** The best hint that was never shown in the repository, if the pace allows one now. */
export async function dueHint({ main, workTree }: Repository): Promise<HintRecord | undefined> {
  if (!dueIn(main).hint) return undefined;
  const shown = pastOf(main).map(({ id }) => id);
  return (await judgedHints(workTree)).find(({ id }) => !shown.includes(id));
}

export async function nextNotice(
  consent: Consent,
  project: Repository,
): Promise<Notice | undefined> {
  const [{ host }, { main, workTree }] = [consent, project];
  const count = await countNewConversations(workTree);
  const due = dueIn(main, count, consent.maySend && canLearnThrough(host));
  if (due.learn) {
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
  if (due.newConversations) return { kind: "new-conversations", text: newConversationsLine(count) };
}
