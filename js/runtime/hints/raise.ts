// Turning a rule that was said again into a hint, against memory and the decisions as they are now.
import type { AgentName } from "../../agents/agent.js";
import { Learner } from "../../learn/learner.js";
import { openProject, type Project } from "../../node/index.js";
import type { Repository } from "../../node/repository.js";
import type { Notice } from "../notices.js";
import { writeState } from "../state-files.js";
import type { Raised, Repeat } from "./repeats.js";
import { type Shown, shownFile } from "./shown.js";
import { hintLine } from "./wording.js";

/** Opens the project without a model. Nothing is sent, so global memory may be read too. */
export const openFor = (host: AgentName, workTree: string) =>
  openProject(workTree, { host, reminders: false, personal: true });

/** The first of `repeats` that is still undecided and unwritten, as a pending hint. */
export async function raise(project: Project, repeats: Repeat[]): Promise<Raised | undefined> {
  const learner = await Learner.start(project);
  try {
    for (const repeat of repeats) {
      const hint = learner.raise(repeat.known);
      if (!hint) continue;
      project.save();
      return { ...repeat, hint };
    }
    return undefined;
  } finally {
    learner.dispose();
  }
}

export async function hintNotice(
  host: AgentName,
  { main, workTree }: Repository,
  repeats: Repeat[],
): Promise<Notice | undefined> {
  const project = openFor(host, workTree);
  try {
    const raised = await raise(project, repeats);
    if (!raised) return undefined;
    const [{ id }, { rule, isPersonal }] = [raised.hint, raised.known];
    const scope = isPersonal ? "personal" : "project";
    const { changes, notes } = await project.previewAccept(id, { rule, scope });
    // An offer that cannot be taken up is only noise. `learn` says what stands in the way.
    if (changes.length === 0 || notes.some(({ refuses }) => refuses)) return undefined;
    const files = changes.map(({ file }) => file);
    const shown: Shown = { id, rule, host, workTree, scope, files, time: Date.now() };
    await writeState(shownFile(main), shown);
    return { kind: "hint", id, text: hintLine(raised, shown) };
  } finally {
    project.dispose();
  }
}
