/** What a replay reports: its timeline, totals, and what each timing version would have sent. */

import type { SourceName } from "../history/reader.js";
import type { Task } from "../types.js";
import { type Gap, holds } from "./gaps.js";

export type Mode = "sticky" | "ephemeral";

/** Sizes are characters of JSON. */
export interface ModeCost {
  reminders: number;
  /** The reminders, each counted once. */
  charsAdded: number;
  /** Earlier reminders sent again, summed over all requests. They lie in the cached prefix. */
  charsResent: number;
  /**
   * What each request could have reused from the one before, had we changed nothing, summed. It is
   * counted in whole messages, and leaves out what a compaction or a change of model loses.
   */
  prefixLost: number;
}

/** `request` counts from 1. A write belongs to the request whose reply made it. */
export type Moment = { request: number } & (
  | { type: "task-write"; tools: string[]; open: number }
  | { type: "reminder"; mode: Mode; reason: string; idle: number; open: number; chars: number }
  | { type: "compaction" }
);

export interface ReplayReport {
  source: SourceName;
  requests: number;
  taskWrites: number;
  compactions: number;
  skippedLines: number;
  openTasks: Task[];
  /** The timing version that `modes` and the timeline follow. */
  rules: RuleVersion;
  modes: Record<Mode, ModeCost>;
  gaps: Gap[];
  /** Compactions that took an open list out of the history. */
  listsLost: number;
  versions: Record<RuleVersion, VersionReport>;
}

/** A version of the reminder's timing. */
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

/** Sets the reminders against the stale gaps. Both are in order, so one pass is enough. */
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
