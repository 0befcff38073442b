import type { HintRecord } from "../companion/types.js";
import { openProject } from "../node/index.js";

/** The project's undecided hints that a model has judged to be rules. */
export function judgedHints(folder: string): (HintRecord & { rule: string })[] {
  const project = openProject(folder);
  try {
    return project
      .pendingHints()
      .filter((hint) => !("judged" in hint) || hint.judged)
      .flatMap((hint) => (hint.kind === "hint" && hint.rule ? [{ ...hint, rule: hint.rule }] : []));
  } finally {
    project.dispose();
  }
}
