/** What `audit` prints, for a person and as JSON. */

import type { CheckReport } from "../../checks/core.js";
import type { Check } from "../../checks/types.js";
import { isSameRule } from "../../learn/index.js";
import type { Standing } from "../../learn/types.js";
import { maskSecrets } from "../../mask.js";
import { type checksOf, tomlOf } from "../../node/checks.js";
import { shortPath } from "../changes.js";
import { type HeldRule, type Outcomes, outcomeLine } from "../checked-rules.js";
import { dayOf } from "../dialogue.js";
import { count, figure } from "../figures.js";
import { say } from "../terminal.js";

/** A check, and what the transcripts say about it. */
export interface Audited extends Outcomes {
  check: Check;
  /** Absent while the check is in neither file. */
  stored: ReturnType<typeof checksOf>[number] | undefined;
  /** Absent if memory does not hold the rule. */
  held: HeldRule | undefined;
  since: string | null;
  report: CheckReport;
}

const EXAMPLES = { shown: 3, json: 10 };
const ACTION_SHOWN = 70;
const RULES_NAMED = 5;
const BARS = "▁▂▃▄▅▆▇█";
const WEEKS_SHOWN = 12;
const WEEK_MS = 7 * 24 * 3600 * 1000;
const A_MONDAY = Date.UTC(1970, 0, 5);

export const worstFirst = ({ report: a }: Audited, { report: b }: Audited) =>
  b.breaks - a.breaks || a.occasions - b.occasions;

export const jsonOf = ({ check, stored, since, report }: Audited) => ({
  rule: check.rule,
  on: stored?.on ?? false,
  since,
  occasions: report.occasions,
  breaks: report.breaks,
  before: report.before,
  examples: report.alarms
    .slice(-EXAMPLES.json)
    .map(({ file, time, action }) => ({ file, time: time ?? null, action: maskSecrets(action) })),
});

/** Without `needs` or `unless`, each occasion is a break, and a share would say nothing. */
const isBan = ({ needs, unless }: Check) => !needs && !unless;

/** Whether any action was an occasion to keep or break the check's rule. */
const isTested = ({ occasions, before }: CheckReport) => occasions + before.occasions > 0;

function tally(check: Check, { breaks, occasions }: CheckReport["before"]): string {
  return isBan(check) ? count(breaks, "time") : `${figure(breaks)} of ${count(occasions, "time")}`;
}

function cut(text: string, length: number): string {
  const chars = [...text.replace(/\s+/g, " ")];
  return chars.length > length ? `${chars.slice(0, length - 1).join("")}…` : chars.join("");
}

/** One bar a week: the share of breaks, or for a ban their number. A dot had no occasion. */
function byWeek({ check, report }: Audited): string {
  const weeks = new Map<number, CheckReport["before"]>();
  for (const [time, isBreak] of report.times) {
    const week = Math.floor((Date.parse(time) - A_MONDAY) / WEEK_MS);
    const { breaks, occasions } = weeks.get(week) ?? { breaks: 0, occasions: 0 };
    if (week) weeks.set(week, { breaks: breaks + Number(isBreak), occasions: occasions + 1 });
  }
  if (weeks.size < 2) return "";
  const last = Math.max(...weeks.keys());
  const first = Math.max(Math.min(...weeks.keys()), last - WEEKS_SHOWN + 1);
  const shown = Array.from({ length: last - first + 1 }, (_, at) => weeks.get(first + at));
  const most = Math.max(...shown.map((it) => it?.breaks ?? 0), 1);
  const bars = shown.map((it) => {
    const share = it && it.breaks / (isBan(check) ? most : it.occasions);
    return share === undefined ? "·" : BARS[Math.ceil(share * (BARS.length - 1))];
  });
  const monday = new Date(A_MONDAY + first * WEEK_MS).toISOString().slice(0, 10);
  return `   ${bars.join("")} by week from ${monday}`;
}

/** `learn` keeps a quote from at most ten of the conversations in which a rule was said. */
function saidAgain({ check, held, report }: Audited, standings: Standing[]): string | undefined {
  const isIts = ({ line, rule }: Standing) =>
    (line !== undefined && line === held?.passage?.words) || isSameRule(rule, check.rule);
  const { conversations = 0, quotes = [] } = standings.find(isIts) ?? {};
  if (conversations === 0) return undefined;
  const first = quotes.filter(({ file, time = "" }) =>
    report.alarms.some((it) => it.file === file && Date.parse(it.time ?? "") < Date.parse(time)),
  );
  const among = quotes.length < conversations ? ` of the ${quotes.length} that are on record` : "";
  const said = `You had to say it again in ${count(conversations, "conversation")}`;
  return `${said}; a reminder would have come first in ${first.length || "none"}${among}`;
}

export function showAudited(it: Audited, standings: Standing[]): void {
  const { check, stored, held, since, report } = it;
  const where = [held && shortPath(held.file), since && `since ${dayOf(since)}`].filter(Boolean);
  say();
  say(check.rule, "bold");
  if (where.length > 0) say(`  ${where.join(", ")}`, "dim");
  const before = report.before.occasions > 0 ? ` (before: ${tally(check, report.before)})` : "";
  if (isTested(report)) say(`  Broken ${tally(check, report)}${before}${byWeek(it)}`);
  else say("  Untested: no action in these conversations matches its check");
  const again = saidAgain(it, standings);
  if (again) say(`  ${again}`);
  for (const { time, action, missing } of report.alarms.slice(-EXAMPLES.shown)) {
    const lacks = missing.length > 0 ? `   missing: ${missing.join("; ")}` : "";
    say(`    ${time ? `${dayOf(time)}  ` : ""}${cut(maskSecrets(action), ACTION_SHOWN)}${lacks}`);
  }
  if (stored) say(`  ${outcomeLine({ ...it, on: stored.on })}`);
  if (stored && !held) say("  Left over: memory does not hold this rule", "yellow");
}

export function showCheck(check: Check): void {
  for (const line of tomlOf(check).trim().split("\n")) say(`    ${line}`, "green");
}

function sayTogether(title: string, names: string[]): void {
  if (names.length === 0) return;
  const more = names.length > RULES_NAMED ? `, and ${figure(names.length - RULES_NAMED)} more` : "";
  say(`${title} (${figure(names.length)}): ${names.slice(0, RULES_NAMED).join(", ")}${more}`);
}

/** The checks that found no break, and the rules that have no check. */
export function showRest(quiet: Audited[], needJudgement: string[], unasked: number): void {
  const named = (rule: string) => `“${cut(rule, 50)}”`;
  const withCounts = ({ check, report }: Audited) =>
    report.before.breaks > 0
      ? `${named(check.rule)} (broken ${tally(check, report.before)} before)`
      : named(check.rule);
  const namesOf = (tested: boolean) =>
    quiet.filter((it) => isTested(it.report) === tested).map(withCounts);
  say();
  sayTogether("Kept", namesOf(true));
  sayTogether("Untested, as no action matches", namesOf(false));
  sayTogether("Need judgement", needJudgement.map(named));
  if (unasked > 0)
    say(`No check for the other ${count(unasked, "sentence")} in memory. A model can write some.`);
  say(
    "Most rules cannot be checked: a check sees commands and edits, and cannot judge them.",
    "dim",
  );
}
