/** What one version of the rules sent in sticky mode, set against the stale gaps. */

import { type Gap, holds } from "./gaps.js";

export type RuleVersion = 1 | 2;

export interface VersionTotals {
  /** Stale gaps that had a reminder. */
  staleCaught: number;
  /** Reminders that came in a stale gap, or brought a list back after a compaction. */
  onTarget: number;
  /** An estimate, with each reminder counted once. */
  tokensAdded: number;
  /** An estimate of the earlier reminders in each request, which lie in the cached prefix. */
  tokensResent: number;
}

export interface VersionReport extends VersionTotals {
  reminders: { request: number; reason: string }[];
}

export const byVersion = <Value>(make: (version: RuleVersion) => Value) => ({
  1: make(1),
  2: make(2),
});

export const isAfterCompaction = ({ reason }: { reason: string }) => reason === "compaction";

/** Both lists are in order, so one pass over each is enough. */
export function hitsOf(reminders: VersionReport["reminders"], gaps: Gap[]) {
  const stale = gaps.filter((gap) => gap.stale).reverse();
  const caught = new Set<Gap>();
  let onTarget = 0;
  for (const reminder of reminders) {
    while ((stale.at(-1)?.last ?? Infinity) < reminder.request) stale.pop();
    const gap = stale.at(-1);
    const isHit = gap !== undefined && holds(gap, reminder.request);
    if (isHit) caught.add(gap);
    if (isHit || isAfterCompaction(reminder)) onTarget++;
  }
  return { staleCaught: caught.size, onTarget };
}
