/** The questions of `audit`: whether to turn a check on, mend it or remove it. */

import type { Check } from "../../checks/types.js";
import type { Standing } from "../../learn/types.js";
import { keyOf } from "../../node/check-files.js";
import { addCheck, parseChecks, personalChecksFile } from "../../node/checks.js";
import { projectChecksFile, replaceCheck, tomlOf, turnOff, turnOn } from "../../node/checks.js";
import { isLocal } from "../../node/memory/hosts.js";
import { type Audited, showAudited, showCheck } from "./screen.js";
import { declineCheck, mendCheck, type Talk } from "./writing.js";
import { shortPath } from "../changes.js";
import { declineStored, isDeclined } from "../../runtime/projects.js";
import { isMostlyOverridden } from "../checked-rules.js";
import { count } from "../figures.js";
import { say } from "../terminal.js";

interface Review {
  talk: Talk;
  /** Every check, the most broken first. */
  all: Audited[];
  standings: Standing[];
  tryOut(checks: Check[]): Promise<Audited[]>;
  /** Prints what is said of the checks that found no break. */
  showRest(quiet: Audited[]): void;
}

const FIELDS = ["when", "unless", "after", "needs"] as const;

const isFaulty = (it: Audited) =>
  !!it.stored && (!it.held || (it.stored.on && isMostlyOverridden(it)));

/** Once the person has quit, or the input has ended, the rest is only shown. */
export async function review(given: Review): Promise<void> {
  const { all, standings, talk } = given;
  const needsAttention = (it: Audited) => it.report.breaks > 0 || it.spoke > 0 || isFaulty(it);
  let isAsking = true;
  for (const it of all.filter(needsAttention)) {
    showAudited(it, standings);
    isAsking &&= await askAbout(given, it);
  }
  const quiet = all.filter((it) => !needsAttention(it));
  given.showRest(quiet);
  const off = quiet.filter((it) => !it.stored?.on && !isSettled(talk, it));
  if (!isAsking || off.length === 0) return;
  const checks = off.length === 1 ? "check" : count(off.length, "check");
  const question = `Go through the ${checks} that found no break? [y/N] `;
  if ((await talk.terminal.choose(question, ["yes", "no", "quit"], "no")) !== "yes") return;
  for (const it of off) {
    showAudited(it, standings);
    if (!(await askAbout(given, it))) return;
  }
}

function questionFor(it: Audited) {
  const remind = "Remind the agent when it is about to break this? [y]es, [e]dit";
  if (!it.stored || (!it.stored.on && it.held))
    return [`${remind}, [n]ever`, "yes", "edit", "never"] as const;
  if (!it.stored.on) return [`${remind}, [r]emove`, "yes", "edit", "remove"] as const;
  if (isMostlyOverridden(it)) {
    return [
      "It is mostly overridden. [m]end it with a model, [e]dit, [r]emove",
      "mend",
      "edit",
      "remove",
    ] as const;
  }
  return it.held ? undefined : (["[r]emove its check", "remove"] as const);
}

/** Resolves to whether the person wants more questions. */
async function askAbout(given: Review, original: Audited): Promise<boolean> {
  const { talk } = given;
  if (isSettled(talk, original)) return true;
  for (let it = original; ;) {
    const [offers, ...words] = questionFor(it) ?? [];
    if (!offers) return true;
    const question = `  ${offers}, [l]ater or [q]uit: `;
    const answer = await talk.terminal.choose(question, [...words, "later", "quit"], "later");
    if (answer === undefined || answer === "quit") return false;
    if (answer === "edit" || answer === "mend") {
      const check = await (answer === "edit" ? edit(talk, it.check) : mend(talk, it));
      if (!check) continue;
      talk.terminal.rest();
      const [tried = it] = await given.tryOut([check]);
      it = { ...tried, stored: undefined };
      showAudited(it, given.standings);
      continue;
    }
    if (answer === "yes") await accept(talk, it, original);
    else if (answer === "remove") remove(talk, original);
    else if (answer === "never") await decline(talk, original);
    return true;
  }
}

async function accept(talk: Talk, { check, held }: Audited, { stored: old }: Audited) {
  const { repository } = talk;
  const isPersonal = old?.isPersonal ?? held?.isPersonal ?? false;
  const file = isPersonal ? personalChecksFile() : projectChecksFile(repository.workTree);
  showCheck(check);
  if (!old && !isPersonal && held && isLocal(held.file)) {
    const question = `  This quotes your private ${shortPath(held.file)} in ${shortPath(file)}, which gets committed. Write it? [y/N] `;
    if ((await talk.terminal.choose(question, ["yes", "no"], "no")) !== "yes") return;
  }
  if (!old) addCheck(file, check);
  else if (old.key !== keyOf(check)) {
    replaceCheck(old, check);
    turnOff(repository, [old.check], isPersonal);
  }
  turnOn(repository, [check], isPersonal);
  say(`  It is on, and is kept in ${shortPath(file)}.`);
}

/** A declined check whose rule has left memory is still asked about, so that it can be removed. */
const isSettled = ({ repository }: Talk, { stored, held }: Audited) =>
  !!stored && !!held && isDeclined(repository, stored);

async function decline(talk: Talk, { check, stored }: Audited): Promise<void> {
  if (stored) await declineStored(talk.repository, stored);
  else declineCheck(talk.repository, check.rule);
  const left = stored ? ` It stays in ${shortPath(stored.file)}.` : "";
  say(`  It will not be offered to you again.${left}`, "dim");
}

function remove(talk: Talk, it: Audited): void {
  const { stored } = it;
  if (!stored) return;
  replaceCheck(stored, undefined);
  turnOff(talk.repository, [stored.check], stored.isPersonal);
  // Otherwise the next run would offer the model's first answer again.
  if (it.held) declineCheck(talk.repository, it.check.rule);
  say(`  Removed from ${shortPath(stored.file)}.`);
}

async function mend(talk: Talk, { check, spoke, wentAhead }: Audited) {
  const { check: mended, outcome } = await mendCheck({ ...talk, check, spoke, wentAhead });
  talk.terminal.rest();
  if (mended && keyOf(mended) !== keyOf(check)) {
    showCheck(mended);
    return mended;
  }
  if (outcome === "written") say(`  The model would ${mended ? "keep it as it is" : "remove it"}.`);
  if (outcome === "no-model")
    say("  No model was found. To name one, see shouldertap audit --help.");
  return undefined;
}

/** Asks for each field as it stands in the file. A mistake keeps what was typed. */
async function edit({ terminal }: Talk, check: Check): Promise<Check | undefined> {
  showCheck(check);
  const lines = tomlOf(check).split("\n");
  const valueOf = (key: string) =>
    lines.find((it) => it.startsWith(`${key} = `))?.slice(key.length + 3) ?? "";
  const values = new Map<string, string>(["rule", ...FIELDS].map((key) => [key, valueOf(key)]));
  say("  Enter keeps a line, a lone - removes it, and Esc goes back.", "dim");
  for (;;) {
    for (const key of FIELDS) {
      const typed = await terminal.ask(`    ${key} = `, values.get(key));
      if (typed === undefined) return undefined;
      // A pipe has no draft, so its empty line is a bare Enter.
      if (typed || terminal.isInteractive) values.set(key, typed === "-" ? "" : typed);
    }
    const text = [...values].flatMap(([key, value]) => (value ? `${key} = ${value}` : []));
    try {
      return parseChecks(["[[check]]", ...text].join("\n"), "the check")[0]?.check;
    } catch (error) {
      say(`  ${(error as Error).message}`, "yellow");
    }
  }
}
