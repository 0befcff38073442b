// node background.js HOST PROJECT: the work that no turn should wait for.
import lockfile from "proper-lockfile";
import { nextNotice } from "./hints/next-notice.js";
import { forgetOldConversations } from "./hooks/journal.js";
import { logError } from "./log.js";
import { noteLook, projectState } from "./notices.js";
import { readSettings } from "./settings.js";
import { makeFolderOf, writeState } from "./state-files.js";

async function work(host: string, project: string): Promise<void> {
  forgetOldConversations();
  const file = projectState(project, "notice.json");
  makeFolderOf(file);
  // Two hosts may start this at once, and only one should pay for `learn`.
  const release = await lockfile.lock(file, { realpath: false, stale: 60_000 });
  const notice = await nextNotice(host, project, readSettings());
  // What this run wrote in the project is no reason to look again.
  noteLook(project);
  if (notice) await writeState(file, notice);
  await release();
}

const [host = "", project = ""] = process.argv.slice(2);
work(host, project).catch((error: unknown) => {
  if (Object(error).code !== "ELOCKED") logError(host, error);
});
