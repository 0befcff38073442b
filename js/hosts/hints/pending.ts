import type { HintRecord } from "../../companion/types.js";
import { openProject } from "../../node/index.js";
import { startLearner } from "../../node/learn-notes.js";

/** How `learn` words its suggestions. Their records do not say whether a model judged them. */
const FROM_LEARN = /^(This keeps coming up: |繰り返し出ています：)/;
const BEST = 5;

const isFromLearn = ({ content, rule }: HintRecord) =>
  FROM_LEARN.test(content) && content.replace(FROM_LEARN, "") === rule;

/** The project's undecided hints that a model has judged to be rules, the best first. */
export async function judgedHints(folder: string): Promise<HintRecord[]> {
  const project = openProject(folder);
  try {
    const learner = await startLearner(project, folder);
    const { suggestions } = await learner.suggest(project, BEST, false);
    learner.dispose();
    const pending = project.pendingHints().filter(({ kind }) => kind === "hint");
    const learnt = suggestions
      .filter(({ judged, kind }) => judged && kind !== "repeated-despite-memory")
      .flatMap(({ id }) => pending.filter((hint) => hint.id === id));
    return [...learnt, ...pending.filter((hint) => !isFromLearn(hint))];
  } finally {
    project.dispose();
  }
}
