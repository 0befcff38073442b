/** The lines that a replay opens with. */

import { withoutCopies } from "../../replay/forks.js";
import { type ReplayReport, type RuleVersion, type Verdict, verdict } from "../../replay/index.js";
import { count, figure } from "../figures.js";

/** More files would push the verdict off the screen. */
const MAX_FILES = 5;

export interface Replayed {
  file: string;
  report: ReplayReport;
}

function answer({ reason, versions, withList }: Verdict): string {
  const { onTarget, reminders } = versions[2];
  const hits = `${figure(onTarget)} of version 2's ${count(reminders, "reminder")}`;
  switch (reason) {
    case "no-lists":
      return "No. There was no task list that shouldertap can read. Most agents keep one only if their task tools are turned on, and Copilot's SQL list is not read.";
    case "stale-lists":
    case "lost-lists":
      return `Yes. ${hits} would have come when a list was stale or lost.`;
    case "too-few-lists":
      return `Too early to say, with a task list in only ${count(withList, "conversation")}.`;
    case "lists-kept-current":
      return "No. The lists were nearly always kept up to date.";
    case "stale-not-caught":
      return reminders === 0
        ? "No. Lists went stale, but version 2 would have sent your agent nothing."
        : `No. ${hits} would have come when a list was stale or lost, which is too few.`;
  }
}

function versionLine(version: RuleVersion, { versions, stale }: Verdict): string {
  const { reminders, staleCaught, tokensAdded, tokensResent } = versions[version];
  const opening = `Timing version ${version} would have sent`;
  if (reminders === 0) return `${opening} no reminder.`;
  const caught = stale === 0 ? "" : ` and caught ${figure(staleCaught)} of the ${figure(stale)}`;
  const tokens = `about ${figure(tokensAdded)} tokens, and ${figure(tokensResent)} resent from cache`;
  return `${opening} ${count(reminders, "reminder")}${caught}: ${tokens}.`;
}

export function verdictLines(reports: ReplayReport[]): string[] {
  const found = verdict(reports);
  const { conversations, withList, gaps, stale, lost } = found;
  const kept = `${figure(withList)} of ${count(conversations, "conversation")} kept a task list.`;
  const worth = `Are reminders worth installing here? ${answer(found)}`;
  if (withList === 0) return [kept, worth];
  const lines = [
    kept,
    `A list went stale in ${figure(stale)} of ${count(gaps, "gap")} between updates, and was lost at ${count(lost, "compaction")}.`,
    versionLine(1, found),
    versionLine(2, found),
    worth,
    "",
    '"Stale" is a proxy: the gap ended with several tasks closed at once, or with the list abandoned.',
  ];
  if (found.hostReminds) {
    lines.push(
      "Only the reminders that your agent would get are counted. Some agents send their own instead.",
    );
  }
  return lines;
}

/** Where to look first, among files whose timelines are not shown. */
export function worstFiles(replayed: Replayed[]): string[] {
  const rows = withoutCopies(replayed.map(({ report }) => report))
    .map((report, place) => ({ file: replayed[place]?.file, ...verdict([report]) }))
    .filter(({ stale, lost }) => stale + lost > 0)
    .sort((one, other) => other.stale + other.lost - one.stale - one.lost)
    .slice(0, MAX_FILES)
    .map(
      ({ file, stale, lost }) => `${figure(stale).padStart(7)}${figure(lost).padStart(6)}  ${file}`,
    );
  if (rows.length === 0) return [];
  return [
    "",
    "Name a transcript to see its timeline. These had the most trouble:",
    "  stale  lost",
    ...rows,
  ];
}
