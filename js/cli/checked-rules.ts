/** Checks beside the rules of memory that they belong to, for `audit`, `rules` and `doctor`. */

import type { Passage } from "../companion/internals.js";
import { isSameRule } from "../learn/index.js";
import { checksOf, outcomesOf } from "../node/checks.js";
import { editor } from "../node/memory/editor.js";
import type { ProjectMemory } from "../node/memory/index.js";
import type { Repository } from "../node/repository.js";
import { rulesIn } from "./audit/writing.js";
import { count, figure } from "./figures.js";

/** How often a check reminded an agent, and how often the agent broke the rule all the same. */
export interface Outcomes {
  spoke: number;
  wentAhead: number;
}

/** With fewer reminders than this, an agent may have overridden most of them by chance. */
const LEAST_TO_JUDGE = 3;

/** Where a check's rule stands in memory. */
export interface HeldRule {
  /** The rule in memory's words, which may not be the check's. */
  rule: string;
  file: string;
  isPersonal: boolean;
  /** Absent where the words stand in no plain line, as in a heading. */
  passage: Passage | undefined;
}

/** Finds the rule that a check quotes: as a line, as one of its sentences, or reworded. */
export function ruleFinder(memory: ProjectMemory) {
  const files = memory.files().map((it) => ({ ...it, rules: rulesIn([it.text]) }));
  type Way = (file: (typeof files)[number], quoted: string) => string | false | undefined;
  const ways: Way[] = [
    ({ rules }, quoted) => rules.includes(quoted) && quoted,
    ({ text }, quoted) => editor().passages(text, quoted).length > 0 && quoted,
    ({ rules }, quoted) => rules.find((rule) => isSameRule(rule, quoted)),
    ({ text }, quoted) => text.includes(`# ${quoted}`) && quoted,
  ];
  return (quoted: string): HeldRule | undefined => {
    for (const way of ways) {
      for (const it of files) {
        const rule = way(it, quoted);
        if (!rule) continue;
        // An item under "Don't" has that title in front, which its line lacks.
        const wordings = [rule, rule.replace(/^[^:]+: /, "")];
        const [passage] = wordings.flatMap((words) => editor().passages(it.text, words));
        return { rule, file: it.file, isPersonal: it.scope === "personal", passage };
      }
    }
    return undefined;
  };
}

/** The checks in both files. One without `held` is left over. */
export function storedChecks(repository: Repository, memory: ProjectMemory) {
  const stored = checksOf(repository);
  if (stored.length === 0) return [];
  const [find, outcomes] = [ruleFinder(memory), outcomesOf(repository)];
  return stored.map((it) => ({
    ...it,
    held: find(it.check.rule),
    ...(outcomes.get(it.check.rule) ?? { spoke: 0, wentAhead: 0 }),
  }));
}

export const isMostlyOverridden = ({ spoke, wentAhead }: Outcomes) =>
  spoke >= LEAST_TO_JUDGE && wentAhead * 2 > spoke;

export function outcomeLine(it: Outcomes & { on: boolean }): string {
  const state = `Its check is ${it.on ? "on" : "off"}`;
  if (it.spoke === 0) return it.on ? `${state}, and has not had to speak` : state;
  const then = `the agent went ahead after ${figure(it.wentAhead)} and held back after ${figure(it.spoke - it.wentAhead)}`;
  return `${state}. It spoke ${count(it.spoke, "time")}: ${then}`;
}
