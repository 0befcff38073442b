/** The rules that `learn` found in each repository. One found in several is the person's habit. */

import { existsSync } from "node:fs";
import { statePath } from "../runtime/places.js";
import { isSameRule } from "../learn/index.js";
import type { Listing } from "../learn/types.js";
import { readJson, writeJson } from "../node/files.js";
import { withLock } from "../node/lock.js";
import { repositoryOf } from "../node/repository.js";

const MAX_REPOSITORIES = 30;
const MAX_RULES = 100;

interface Found {
  repository: string;
  rules: string[];
}

const file = () => statePath("found-rules.json");

/** Newest first. A repository that is gone may be this very one under its old name. */
function read(): Found[] {
  try {
    const found = readJson(file()) as Found[];
    const isWhole = ({ rules }: Found) => rules.every((rule) => typeof rule === "string");
    return found.filter((it) => isWhole(it) && existsSync(it.repository));
  } catch {
    // The record only picks the place to suggest, and later runs fill it again.
    return [];
  }
}

/** Keeps the rules that a model named. The unjudged ones are the person's own sentences. */
export function noteFoundRules(folder: string, { suggestions, conversations }: Listing): void {
  const judged = suggestions.filter((it) => it.judged).map((it) => it.rule);
  if (conversations === 0) return;
  // A repository with no rule is recorded too, so that `uninstall` finds its notes.
  const repository = repositoryOf(folder).main;
  try {
    withLock(file(), () => {
      const all = read();
      const own = all.find((it) => it.repository === repository);
      const rules = [...new Set([...judged, ...(own?.rules ?? [])])].slice(0, MAX_RULES);
      const kept = [{ repository, rules }, ...all.filter((it) => it !== own)];
      writeJson(file(), kept.slice(0, MAX_REPOSITORIES), { isPrivate: true });
    });
  } catch {
    // A home folder that cannot be written, as in a sandbox, must not cost the person the listing.
  }
}

export function wasFoundElsewhere(folder: string, rule: string): boolean {
  const { main } = repositoryOf(folder);
  const others = read().filter(({ repository }) => repository !== main);
  return others.some(({ rules }) => rules.some((other) => isSameRule(rule, other)));
}
