// node background.js AGENT FOLDER: the work that no turn should wait for.
import lockfile from "proper-lockfile";
import { whatIsDue } from "../learn/pace.js";
import type { Repository } from "../node/repository.js";
import { Consent } from "./consent.js";
import { canLearnThrough, countNewConversations } from "./hints/learning.js";
import { lastLearnt, learnThrough } from "./hints/learning.js";
import { indexKnownRules } from "./hints/pending.js";
import { newConversationsLine } from "./hints/wording.js";
import { log, logError } from "./log.js";
import { leaveNotice, type Notice } from "./notices.js";
import { mark, note, pastOf, projectAt, projectState } from "./projects.js";
import { makeFolderOf } from "./state-files.js";

async function work(consent: Consent, folder: string): Promise<void> {
  const project = projectAt(folder);
  if (!project || !consent.mayHint) return;
  const file = projectState(project.main, "notice.json");
  makeFolderOf(file);
  // Two agents may start this at once, and only one should pay for `learn`.
  const release = await lockfile.lock(file, { realpath: false, stale: 60_000 });
  const notice = await nextNotice(consent, project);
  if (consent.mayHint) {
    // What this run wrote in the project is no reason to look again.
    mark(project.main, "looked");
    if (notice) await leaveNotice(project, notice);
  }
  await release();
}

/** Indexes the known rules, runs `learn` if it is due, and gives the next notice. */
async function nextNotice(consent: Consent, project: Repository): Promise<Notice | undefined> {
  const [{ host }, { main, workTree }] = [consent, project];
  const index = () => indexKnownRules(project, () => consent.mayHint);
  // The index comes first, because the person may be typing already and a model takes minutes.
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
    // The run is noted first, so that one that is killed is not paid for again within the hour.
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

const [host = "", folder = ""] = process.argv.slice(2);
const consent = new Consent(host);
work(consent, folder).catch((error: unknown) => {
  // A log would bring back the folder that `uninstall` has removed.
  if (Object(error).code !== "ELOCKED" && !consent.isUninstalled) logError(host, error);
});
