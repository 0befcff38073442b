// node background.js HOST FOLDER: the work that no turn should wait for.
import lockfile from "proper-lockfile";
import { Consent } from "./consent.js";
import { nextNotice } from "./hints/next-notice.js";
import { logError } from "./log.js";
import { leaveNotice } from "./notices.js";
import { mark, projectAt, projectState } from "./projects.js";
import { makeFolderOf } from "./state-files.js";

async function work(consent: Consent, folder: string): Promise<void> {
  const project = projectAt(folder);
  if (!project || !consent.mayHint) return;
  const file = projectState(project.main, "notice.json");
  makeFolderOf(file);
  // Two hosts may start this at once, and only one should pay for `learn`.
  const release = await lockfile.lock(file, { realpath: false, stale: 60_000 });
  const notice = await nextNotice(consent, project);
  if (consent.mayHint) {
    // What this run wrote in the project is no reason to look again.
    mark(project.main, "looked");
    if (notice) await leaveNotice(project, notice);
  }
  await release();
}

const [host = "", folder = ""] = process.argv.slice(2);
const consent = new Consent(host);
work(consent, folder).catch((error: unknown) => {
  // A log would bring back the folder that `uninstall` has removed.
  if (Object(error).code !== "ELOCKED" && !consent.isUninstalled) logError(host, error);
});
