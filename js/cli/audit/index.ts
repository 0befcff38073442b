/** `shouldertap audit`: runs checks over past conversations, and offers to turn them on. */

import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Check } from "../../checks/types.js";
import { keyOf } from "../../node/check-files.js";
import { checksOf, outcomesOf, readChecks, turnOn } from "../../node/checks.js";
import { startLearner } from "../../node/learn-notes.js";
import { writtenAt } from "../../node/memory/git.js";
import { type Repository, repositoryOf } from "../../node/repository.js";
import { review } from "./dialogue.js";
import { History } from "./history.js";
import { type Audited, jsonOf, showCheck, showRest, worstFirst } from "./screen.js";
import { rulesIn, type Talk, writeChecks } from "./writing.js";
import { openAt, type OpenProject, shortPath } from "../changes.js";
import { isDeclined } from "../../runtime/projects.js";
import { ruleFinder } from "../checked-rules.js";
import { count } from "../figures.js";
import { type LearnArguments, readArguments } from "../learn/arguments.js";
import { conversationsFor, noneFound } from "../conversations.js";
import { say, type Terminal, withTerminal } from "../terminal.js";
import { withArguments } from "../usage.js";

const HELP = `Usage: shouldertap audit [options] [PATH...]
       shouldertap audit --allow | --allow-declined

Shows which rules in memory your coding agent breaks, and offers to remind it when it is about to.
It looks for this project's transcripts itself; a PATH names a transcript or a folder of them
instead. If you agree, a model writes checks for the rules that have none. Checks run without one.

Options:
  --checks FILE     Run the checks in this file, and no others
  --since DATE      Count from then, as in 2026-02-04 (default: when each rule entered memory)
  --allow           Print the project's checks and your own, and turn them on
  --allow-declined  The same, and also those to which you have answered "never"
  --project DIR     A folder of the repository (default: the current one)
  --memory FILE     The memory file, if it is not the usual one
  --json            Print one JSON object, ask nothing and turn nothing on
  --offline         Ask no model
  --yes             Send without asking. It never turns a check on
  -h, --help        Show this help

The model is chosen as in learn: --agent, --base-url, --model, --llm-command, --prompt-size,
--timeout, --ask-again and --dry-run are explained by shouldertap learn --help.
`;

const OWN_OPTIONS = {
  checks: { type: "string" },
  since: { type: "string" },
  allow: { type: "boolean" },
  "allow-declined": { type: "boolean" },
} as const;

type Given = LearnArguments & {
  allow?: boolean | undefined;
  allowDeclined?: boolean | undefined;
  checks?: string | undefined;
  since?: string | undefined;
};

/** Runs `shouldertap audit` and gives its exit code: 1 for a failure, 2 for wrong usage. */
export const audit = (args: string[]) =>
  withArguments(
    { name: "audit", help: HELP },
    () => argumentsOf(args),
    (given) => withTerminal((terminal) => runAudit(given, terminal)),
  );

/** Takes out `audit`'s own options, and reads the others as `learn` does. */
function argumentsOf(args: string[]): Given | "help" {
  const { tokens } = parseArgs({ args, options: OWN_OPTIONS, strict: false, tokens: true });
  const own = tokens.flatMap((it) => {
    if (it.kind !== "option" || !Object.hasOwn(OWN_OPTIONS, it.name)) return [];
    return it.inlineValue === false ? [it.index, it.index + 1] : [it.index];
  });
  const { values } = parseArgs({
    args: args.filter((_, at) => own.includes(at)),
    options: OWN_OPTIONS,
  });
  const shared = readArguments(args.filter((_, at) => !own.includes(at)));
  if (shared === "help") return shared;
  const { "allow-declined": allowDeclined, checks, since } = values;
  const allow = values.allow ?? allowDeclined;
  if (allow && (checks ?? since ?? (shared.json || shared.dryRun || shared.paths[0]))) {
    throw new Error("--allow goes only with --project");
  }
  return {
    ...shared,
    allow,
    allowDeclined,
    checks,
    since: since === undefined ? undefined : timeOf(since),
  };
}

/** A bare date begins at midnight UTC, so that it counts the same on every machine. */
function timeOf(date: string): string {
  const day = /^\d{4}-\d\d-\d\d(?=$|T)/.exec(date)?.[0] ?? "";
  // JavaScript takes 30 February for a day in March.
  const time = new Date(day).toJSON()?.startsWith(day) && new Date(date).toJSON();
  if (time) return time;
  throw new Error(`--since takes a date such as 2026-02-04, not "${date}"`);
}

/** Turns on the checks in both files. A "never" holds unless `withDeclined` takes it back. */
function allow(repository: Repository, withDeclined: boolean): number {
  const all = checksOf(repository);
  if (all.length === 0) say("There are no checks yet. `shouldertap audit` writes some.");
  const declined = all.filter((it) => isDeclined(repository, it));
  const allowed = withDeclined ? all : all.filter((it) => !declined.includes(it));
  for (const { check, file, line, on, isPersonal } of allowed) {
    say(`${shortPath(file)}:${line}${on ? ", on already" : ""}`, "bold");
    showCheck(check);
    turnOn(repository, [check], isPersonal);
  }
  if (all.length > 0)
    say(`${count(allowed.length, "check")} ${allowed.length === 1 ? "is" : "are"} on.`);
  if (withDeclined || declined.length === 0) return 0;
  for (const { check } of declined) say(`Left off, as you answered “never”: “${check.rule}”`);
  say("To take that back, use --allow-declined in the place of --allow.", "dim");
  return 0;
}

export async function runAudit(given: Given, terminal: Terminal): Promise<number> {
  const { folder, json } = given;
  const opened = openAt(folder, { memoryFile: given.memoryFile, host: given.host });
  const repository = repositoryOf(folder);
  if (given.allow) return allow(repository, given.allowDeclined ?? false);
  if (given.checks !== undefined && !existsSync(given.checks)) {
    throw new Error(`${given.checks}: no such file`);
  }
  const inFiles = checksOf(repository);
  const atHand = (given.checks ? readChecks(given.checks) : inFiles).map(({ check }) => check);

  const found = await conversationsFor(given, terminal);
  const history = new History(found, given, terminal);

  const memory = opened.memory.files().map(({ text }) => text);
  const rules = rulesIn(memory);
  const [find, outcomes] = [ruleFinder(opened.memory), outcomesOf(repository)];
  function dateOf(rule: string) {
    const held = find(rule);
    const lines = held?.passage?.lines;
    const since = given.since ?? (lines && writtenAt(held.file, lines.start, lines.end));
    return { held, since: since ?? null };
  }
  const tried = new Map<string, Audited>();
  let usual: Talk["usual"] | undefined;
  /** Goes through the conversations only if some of the checks have not been tried. */
  async function tryOut(checks: Check[]): Promise<Audited[]> {
    const untried = checks.filter((check) => !tried.has(keyOf(check)));
    if (untried.length > 0 || !usual) {
      const dates = untried.map(({ rule }) => dateOf(rule));
      const ran = await history.run(
        untried,
        dates.map(({ since }) => since),
      );
      usual = ran.usual;
      untried.forEach((check, at) =>
        tried.set(keyOf(check), {
          check,
          stored: inFiles.find((it) => it.key === keyOf(check)),
          report: ran.reports[at]!,
          ...dates[at]!,
          ...(outcomes.get(check.rule) ?? { spoke: 0, wentAhead: 0 }),
        }),
      );
    }
    return checks.map((check) => tried.get(keyOf(check))!);
  }

  const first = await tryOut(atHand);
  const { conversations, sources } = history;
  const talk: Talk = {
    repository,
    memory,
    usual: usual!,
    tryOut: async (checks) => (await tryOut(checks)).map(({ report }) => report),
    model: given,
    sources,
    folders: found.map((it) => it.folder),
    terminal,
  };
  // A check that quotes a whole line covers each of its sentences.
  const checked = new Set(
    first.flatMap(({ held }) => (held ? [held.rule, ...rulesIn([held.rule])] : [])),
  );
  const open = rules.filter((rule) => !checked.has(rule));
  // Without conversations, a model would write blind and nothing could be tested.
  const mayWrite = !given.checks && open.length > 0 && conversations > 0;
  const written = mayWrite ? await writeChecks({ ...talk, rules: open }) : undefined;
  if (given.dryRun) return 0;
  const { checks = [], needJudgement = [] } = written ?? {};
  const all = [...first, ...(await tryOut(checks))];
  const exitCode = written?.outcome === "failed" ? 1 : 0;
  if (json) {
    say(JSON.stringify({ conversations, checks: all.sort(worstFirst).map(jsonOf) }));
    return exitCode;
  }

  if (conversations === 0) terminal.tell(noneFound(given));
  if (all.length === 0 && needJudgement.length === 0) {
    if (rules.length === 0) say("Memory holds no rules. `shouldertap learn` looks for some.");
    else if (conversations > 0) {
      say(
        "There are no checks to run. A model can write some, or you can, in .shouldertap/checks.toml.",
      );
    }
    return exitCode;
  }
  say(`${count(all.length, "check")}, run over ${count(conversations, "conversation")}.`);
  const isAnswered = !written || written.outcome === "written";
  const unasked = isAnswered ? 0 : open.length - checks.length - needJudgement.length;
  await review({
    talk,
    all: all.sort(worstFirst),
    tryOut,
    standings: await standingsOf(opened, terminal),
    showRest: (quiet) => showRest(quiet, needJudgement, unasked),
  });
  return exitCode;
}

/** What `learn` knows of the rules. The counts of breaks are worth showing without it. */
async function standingsOf({ project, memory, folder }: OpenProject, terminal: Terminal) {
  try {
    const learner = await startLearner(project, folder);
    return await learner.rules(project, (line) => memory.enteredAt(line));
  } catch (error) {
    terminal.tell(`Skipped learn's notes: ${(error as Error).message}`);
    return [];
  }
}
