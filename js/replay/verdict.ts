/** Whether reminders are worth installing, going by a project's replayed conversations. */

import { HOSTS } from "../history/readers.js";
import { withoutCopies } from "./forks.js";
import { byVersion, type ReplayReport, type RuleVersion, type VersionTotals } from "./report.js";

const ANSWERS = {
  "no-lists": "no",
  "stale-lists": "yes",
  "lost-lists": "yes",
  "too-few-lists": "unsure",
  "lists-kept-current": "no",
  "stale-not-caught": "no",
} as const;

export interface Verdict {
  conversations: number;
  /** The conversations in which a task list was written. */
  withList: number;
  gaps: number;
  stale: number;
  /** Compactions that took an open list out of the history. */
  lost: number;
  versions: Record<RuleVersion, VersionTotals & { reminders: number }>;
  /** Whether a conversation is from an agent that gets only some reminders, or none. */
  hostReminds: boolean;
  /** Judged by timing version 2, which an installed agent gets. */
  worthIt: (typeof ANSWERS)[keyof typeof ANSWERS];
  /** Which case led to `worthIt`. */
  reason: keyof typeof ANSWERS;
}

// These limits are judgements, not findings. docs/coding-agents/replay.md states them.
/** Fewer reminders on target than this may be luck. */
const MIN_ON_TARGET = 3;
/** Below this share, the reminders are mostly noise. */
const MIN_SHARE_ON_TARGET = 1 / 5;
/** Fewer conversations with a list cannot show that all is well. */
const MIN_LISTS = 5;
/** Up to this share of gaps, going stale is rare. */
const RARE = 1 / 10;

export function verdict(all: readonly ReplayReport[]): Verdict {
  const reports = withoutCopies(all);
  const sum = (pick: (report: ReplayReport) => number) =>
    reports.reduce((total, report) => total + pick(report), 0);
  const counts = {
    conversations: reports.length,
    withList: sum(({ taskWrites }) => Math.sign(taskWrites)),
    gaps: sum(({ gaps }) => gaps.length),
    stale: sum(({ gaps }) => gaps.filter((gap) => gap.stale).length),
    hostReminds: reports.some(({ source }) =>
      HOSTS.some((it) => it.name === source && it.getsReminder),
    ),
    lost: sum(({ listsLost }) => listsLost),
    versions: byVersion((version) => ({
      reminders: sum(({ versions }) => versions[version].reminders.length),
      staleCaught: sum(({ versions }) => versions[version].staleCaught),
      onTarget: sum(({ versions }) => versions[version].onTarget),
      tokensAdded: sum(({ versions }) => versions[version].tokensAdded),
      tokensResent: sum(({ versions }) => versions[version].tokensResent),
    })),
  };
  const reason = reasonOf(counts);
  return { ...counts, worthIt: ANSWERS[reason], reason };
}

function reasonOf(counts: Omit<Verdict, "worthIt" | "reason">): Verdict["reason"] {
  const { withList, gaps, stale, lost } = counts;
  const { reminders, onTarget, staleCaught } = counts.versions[2];
  if (withList === 0) return "no-lists";
  if (onTarget >= Math.max(MIN_ON_TARGET, reminders * MIN_SHARE_ON_TARGET)) {
    return lost > staleCaught ? "lost-lists" : "stale-lists";
  }
  if (withList < MIN_LISTS) return "too-few-lists";
  return stale <= gaps * RARE ? "lists-kept-current" : "stale-not-caught";
}
