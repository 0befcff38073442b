import type { HintRecord } from "../../companion/types.js";
import { openProject } from "../../node/index.js";
import { startLearner } from "../../node/learn-notes.js";

/** The undecided hints that a model has judged to be rules and memory lacks, the best first. */
export async function judgedHints(workTree: string): Promise<HintRecord[]> {
  // Nothing is sent from here, so the person's global memory may be read.
  const project = openProject(workTree, { personal: true });
  try {
    const learner = await startLearner(project, workTree);
    return await learner.waiting(project).finally(() => learner.dispose());
  } finally {
    project.dispose();
  }
}
