/** A fork's file repeats its parent's, and the parent's stops where the fork goes on. */

import { type Gap, holds } from "./gaps.js";
import { byVersion, hitsOf, isAfterCompaction, type ReplayReport } from "./report.js";

/** The reports with each gap in one of them only: the one that shows best how it ended. */
export function withoutCopies(reports: readonly ReplayReport[]): ReplayReport[] {
  const best = new Map<string, { place: number; rank: number }>();
  reports.forEach(({ gaps, requests, openTasks }, place) => {
    for (const gap of gaps) {
      const isCutOff = gap.last === requests && openTasks.length > 0;
      // A gap that is cut off and not stale is still under way.
      const rank = isCutOff ? gap.last - gap.first + (gap.stale ? 0 : 2 ** 30) : 2 ** 31;
      if (gap.after && rank > (best.get(gap.after)?.rank ?? -1)) {
        best.set(gap.after, { place, rank });
      }
    }
  });
  return reports.map((report, place) => {
    const copies = report.gaps.filter(({ after }) => after && best.get(after)?.place !== place);
    return copies.length > 0 ? without(new Set(copies), report) : report;
  });
}

function without(copies: Set<Gap>, report: ReplayReport): ReplayReport {
  const gaps = report.gaps.filter((gap) => !copies.has(gap));
  const isCopy = ({ request }: { request: number }) => [...copies].some((it) => holds(it, request));
  const lostInCopies = report.versions[2].reminders.filter(isAfterCompaction).filter(isCopy).length;
  const versions = byVersion((version) => {
    const { reminders: all, tokensAdded, tokensResent } = report.versions[version];
    const reminders = all.filter((it) => !isCopy(it));
    const share = (tokens: number) => Math.round((tokens * reminders.length) / (all.length || 1));
    const tokens = { tokensAdded: share(tokensAdded), tokensResent: share(tokensResent) };
    return { reminders, ...tokens, ...hitsOf(reminders, gaps) };
  });
  return { ...report, gaps, versions, listsLost: Math.max(0, report.listsLost - lostInCopies) };
}
