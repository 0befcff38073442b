// What has to be read from `learn`'s notes, which is too slow for a hook.
import { rmSync } from "node:fs";
import type { HintRecord } from "../../companion/types.js";
import type { Learner } from "../../learn/learner.js";
import { openProject, type Project } from "../../node/index.js";
import { startLearner } from "../../node/learn-notes.js";
import type { Repository } from "../../node/repository.js";
import { projectChangedAt } from "../projects.js";
import { writeState } from "../state-files.js";
import { lastLearnt } from "./learning.js";
import { type Index, indexFile } from "./repeats.js";

/** The undecided hints that a model has judged to be rules and memory lacks, the best first. */
export const judgedHints = (workTree: string): Promise<HintRecord[]> =>
  withNotes(workTree, (learner, project) => learner.waiting(project));

/** Writes the index that the person's messages are matched against. */
export async function indexKnownRules(
  { main, workTree }: Repository,
  mayStore: () => boolean,
): Promise<void> {
  if (projectChangedAt(main) === 0) return rmSync(indexFile(main), { force: true });
  const learntAt = lastLearnt(main);
  const rules = await withNotes(workTree, async (learner) => learner.known());
  if (mayStore()) await writeState(indexFile(main), { rules, workTree, learntAt } satisfies Index);
}

async function withNotes<Result>(
  workTree: string,
  work: (learner: Learner, project: Project) => Promise<Result>,
): Promise<Result> {
  // Nothing is sent from here, so the person's global memory may be read.
  const project = openProject(workTree, { personal: true });
  try {
    const learner = await startLearner(project, workTree);
    return await work(learner, project).finally(() => learner.dispose());
  } finally {
    project.dispose();
  }
}
