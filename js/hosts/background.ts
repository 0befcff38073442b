// node background.js HOST PROJECT: leaves the project's next notice for `takeNotice`.
import { printable } from "../cli/printable.js";
import { logError } from "./log.js";
import { type Notice, projectState } from "./notices.js";
import { judgedHints } from "./pending-hints.js";
import { writeState } from "./state-files.js";

const [host = "", project = ""] = process.argv.slice(2);
try {
  const [hint] = judgedHints(project);
  if (hint) {
    const { id, rule } = hint;
    const notice: Notice = { kind: "hint", text: printable(hint.content), project, id, rule };
    await writeState(projectState(project, "notice.json"), notice);
  }
} catch (error) {
  logError(host, error);
}
