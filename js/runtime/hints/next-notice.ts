// The work between turns: learning, the index of known rules, and the line about new
// conversations. The core sets the pace.
import { whatIsDue } from "../../learn/pace.js";
import type { Repository } from "../../node/repository.js";
import type { Consent } from "../consent.js";
import { log, logError } from "../log.js";
import type { Notice } from "../notices.js";
import { note, pastOf } from "../projects.js";
import { canLearnThrough, countNewConversations, lastLearnt, learnThrough } from "./learning.js";
import { indexKnownRules } from "./pending.js";
import { newConversationsLine } from "./wording.js";

export async function nextNotice(
  consent: Consent,
  project: Repository,
): Promise<Notice | undefined> {
  const [{ host }, { main, workTree }] = [consent, project];
  const index = () => indexKnownRules(project, () => consent.mayHint);
  // First, because the person may be typing already and a model takes minutes.
  await index();
  const count = await countNewConversations(workTree);
  const due = whatIsDue({
    past: pastOf(main),
    now: Date.now(),
    newConversations: count,
    lastLearnt: lastLearnt(main),
    mayLearn: consent.maySend && canLearnThrough(host),
  });
  if (due.learn) {
    // Noted first, so that a run that is killed is not paid for again within the hour.
    note(main, { kind: "learn" });
    await learnThrough(consent, workTree).then(
      (isDone) => isDone && log(host, "learn"),
      (error: unknown) => {
        note(main, { kind: "learn-failed" });
        logError(host, error);
      },
    );
    if (consent.mayHint) await index();
  }
  if (due.newConversations) return { kind: "new-conversations", text: newConversationsLine(count) };
}
