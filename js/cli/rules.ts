/** `shouldertap rules`: what became of each rule, and changing that. It calls no model. */

import { parseArgs } from "node:util";
import { isSameRule, type Learner } from "../learn/index.js";
import { startLearner } from "../node/learn-notes.js";
import { HOST_NAMES, type HostName, hostsIn, titlesOf } from "../node/memory/hosts.js";
import type { Scope } from "../node/memory/index.js";
import { repositoryOf } from "../node/repository.js";
import { command } from "../runtime/hints/wording.js";
import { agentToSaveFor, attempt, folderScope, openAt } from "./changes.js";
import { shortPath, writeAgreed } from "./changes.js";
import { isMostlyOverridden, outcomeLine, storedChecks } from "./checked-rules.js";
import { askAbout, dayOf, type Dialogue, offerOf, rewrite } from "./dialogue.js";
import { MAX_LISTED, recordSaved, showQuotes, showSuggestion } from "./dialogue.js";
import { count } from "./figures.js";
import { keyword, say, withTerminal } from "./terminal.js";
import { withArguments } from "./usage.js";

const HELP = `Usage: shouldertap rules [options]

Lists the saved, waiting and declined rules: the file of each, which agents load it, and how often
you said it again since. Pick one to reword, move or remove it, to decide on it, or to take a
"never" back. You see each change before it is written, and nothing is sent anywhere. The rules that
have a check follow, with how often it reminded the agent and whether the agent went ahead.

Options:
  --project DIR     The project folder (default: the current one)
  --host AGENT      Save where this agent will load it:
                    ${HOST_NAMES.join(", ")}
  --memory FILE     Read and write this memory file only
  --json            Print one JSON object, and ask and write nothing
  -h, --help        Show this help
`;

const OPTIONS = {
  project: { type: "string" },
  host: { type: "string" },
  memory: { type: "string" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

const HEADINGS = { saved: "Saved", waiting: "Waiting", declined: "Declined, for you alone" };

type Session = Dialogue & { learner: Learner };
type Rule = Awaited<ReturnType<typeof rulesOf>>[number];

/** Runs `shouldertap rules` and gives its exit code: 1 for a failure, 2 for wrong usage. */
export const rules = (args: string[]) =>
  withArguments({ name: "rules", help: HELP }, () => readArguments(args), run);

function readArguments(args: string[]) {
  const { values } = parseArgs({ args, options: OPTIONS });
  return values.help ? "help" : { ...values, host: agentToSaveFor(values) };
}

function run(values: Exclude<ReturnType<typeof readArguments>, "help">): Promise<number> {
  return withTerminal(async (terminal) => {
    const opened = openAt(values.project ?? ".", { host: values.host, memoryFile: values.memory });
    const learner = await startLearner(opened.project, opened.folder);
    const session = { ...opened, learner, terminal };
    if (values.json) {
      const checks = checksIn(session).map(({ check: { rule }, on, spoke, wentAhead }) => ({
        rule,
        on,
        spoke,
        wentAhead,
      }));
      say(JSON.stringify({ rules: await rulesOf(session), ...(checks.length > 0 && { checks }) }));
    } else await browse(session);
    return 0;
  });
}

/** The saved rules, then the waiting and the declined ones, each with the files that hold it. */
async function rulesOf({ project, memory, learner }: Session) {
  const all = await learner.rules(project, (line) => memory.enteredAt(line));
  return Object.keys(HEADINGS)
    .flatMap((status) => all.filter((rule) => rule.status === status))
    .map(({ id, rule, status, line, since, conversations, quotes }) => {
      const files = line ? memory.find(line) : [];
      return { id, rule, status, line, files, since, conversations, quotes };
    });
}

/** A mistake in a file of checks must not keep the person from their rules. */
function checksIn({ folder, memory, terminal }: Session) {
  try {
    return storedChecks(repositoryOf(folder), memory);
  } catch (error) {
    terminal.tell(`Skipped the checks: ${(error as Error).message}`);
    return [];
  }
}

function showChecks({ flags }: Session, checks: ReturnType<typeof checksIn>): void {
  const audit = command("audit", ...flags);
  if (checks.length > 0) say("Checked", "bold");
  for (const it of checks) {
    say(`     ${it.check.rule}`);
    say(`     ${outcomeLine(it)}`, "dim");
    if (!it.held) say(`     Left over: memory does not hold it. To remove it: ${audit}`, "yellow");
    else if (it.on && isMostlyOverridden(it))
      say(`     Mostly overridden. To mend or remove it: ${audit}`, "yellow");
  }
}

async function browse(session: Session): Promise<void> {
  for (;;) {
    const all = await rulesOf(session);
    const checks = checksIn(session);
    if (all.length + checks.length === 0)
      return say("No rules yet. `shouldertap learn` looks for some.");
    all.forEach((rule, index) => {
      if (rule.status !== all[index - 1]?.status) say(HEADINGS[rule.status], "bold");
      say(`${String(index + 1).padStart(3)}  ${wordsOf(rule)}`);
      factsOf(session, rule).forEach((fact) => say(`     ${fact}`, "dim"));
    });
    showChecks(session, checks);
    if (all.length === 0) return;
    say();
    const picked = await pick(session, all);
    if (!picked || !(await change(session, picked, String(all.indexOf(picked) + 1)))) return;
    say();
  }
}

const wordsOf = ({ rule, line, status }: Rule) => (status === "saved" && line) || rule;

function factsOf({ folder }: Session, { status, files, since, conversations }: Rule): string[] {
  const said = count(conversations, "conversation");
  if (status !== "saved") return conversations > 0 ? [`Said in ${said}`] : [];
  if (files.length === 0) return ["No memory file here holds it now"];
  const hosts = hostsIn(folder);
  const titles = (names: HostName[]) => titlesOf(hosts.filter(({ name }) => names.includes(name)));
  const missers = files.flatMap(({ missedBy }) => missedBy);
  const again = conversations > 0 ? `Said again in ${said}` : "Not said again";
  const undated = `Said in ${said}; the date of its line is unknown`;
  return [
    ...files.map(({ file, loadedBy }) => {
      return `${shortPath(file)}, loaded by ${titles(loadedBy) || "none of your agents"}`;
    }),
    ...(missers.length > 0 ? [`Not loaded by ${titles(missers)}`] : []),
    since ? `${again} since ${dayOf(since)}` : conversations > 0 ? undated : again,
  ];
}

async function pick({ terminal }: Session, all: Rule[]): Promise<Rule | undefined> {
  for (;;) {
    const answer = keyword((await terminal.ask("A rule's number, or [q]uit: ")) ?? "");
    if ("quit".startsWith(answer)) return undefined;
    const rule = all[Number(answer) - 1];
    if (rule) return rule;
    say(`Type a number from 1 to ${all.length} to change that rule or to see its quotes.`);
  }
}

/** Resolves to whether the person wants the list again. */
async function change(session: Session, rule: Rule, number: string): Promise<boolean> {
  const { project, terminal } = session;
  const { id, status, quotes } = rule;
  const line = rule.files.length > 0 && rule.line;
  const suggestion = status === "waiting" && (await suggested(session)).find((it) => it.id === id);
  if (suggestion) showSuggestion(suggestion, number);
  else {
    say();
    say(`${number}  ${wordsOf(rule)}`, "bold");
    showQuotes(quotes);
  }

  if (status === "declined" && id) {
    const question = "  Take your “never” back, so that it waits again? [y/N] ";
    const answer = await terminal.choose(question, ["yes", "no", "quit"], "no");
    if (answer === "yes") project.undismiss(id);
    return answer === "yes" || answer === "no";
  }
  if (status === "saved" && line) {
    // Where the rule is one sentence of its line, the other sentences are left alone.
    const isSentence = session.memory.find(rule.rule).some((it) => it.line === line);
    return changeSaved(session, rule, isSentence && line.includes(rule.rule) ? rule.rule : line);
  }
  const hint = [...project.pendingHints(), ...project.decisions()].find((it) => it.id === id);
  const offer = suggestion || (hint && offerOf(hint));
  return !offer || ["decided", "later"].includes(await askAbout(session, offer));
}

async function changeSaved(session: Session, rule: Rule, line: string): Promise<boolean> {
  const words = ["reword", "edit", "move", "delete", "remove", "back", "quit"] as const;
  for (;;) {
    const question = "  [r]eword, [m]ove, [d]elete, [b]ack or [q]uit: ";
    const answer = await session.terminal.choose(question, words, "back");
    if (answer === undefined || answer === "quit") return false;
    if (answer === "back") return true;
    const step = { reword, edit: reword, move, delete: remove, remove }[answer];
    if (await attempt(() => step(session, rule, line))) return true;
  }
}

async function reword(session: Session, rule: Rule, line: string) {
  const wording = await session.terminal.ask("  Line: ", line);
  if (!wording || wording === line) return false;
  if (!(await rewrite(session, rule.id, line, wording))) return false;
  const id = rule.id ? undefined : await idOfFound(session, rule);
  if (id) await recordSaved(session, id, wording);
  return true;
}

async function move({ memory, folder, terminal }: Session, _: Rule, line: string) {
  const question = "  To this [p]roject, a [f]older of it, or all your projects ([g]lobal)? ";
  const answer = await terminal.choose(question, ["project", "folder", "global", "back"], "back");
  if (answer === undefined || answer === "back") return false;
  let scope: Scope = answer === "global" ? "personal" : "project";
  if (answer === "folder") {
    const name = await terminal.ask("  Folder: ");
    if (!name) return false;
    scope = folderScope(folder, name);
  }
  const edits = memory.planMove(line, scope);
  if (edits.changes.length === 0 && edits.notes.length === 0) say("  It is there already.");
  return writeAgreed(memory, edits, terminal);
}

/** The rule is declined as well, or the next `learn` would offer it back. */
async function remove(session: Session, rule: Rule, line: string) {
  const { project, memory, terminal } = session;
  if (!(await writeAgreed(memory, memory.planRemove(line), terminal))) return false;
  const id = rule.id ?? (await idOfFound(session, rule));
  if (id) project.dismiss(id);
  say("  It will not be suggested to you again.", "dim");
  return true;
}

async function suggested({ project, memory, learner }: Session) {
  const enteredAt = (line: string) => memory.enteredAt(line);
  return (await learner.suggest(project, MAX_LISTED, false, enteredAt)).suggestions;
}

/** A line that somebody wrote by hand has no id, until memory lacks the rule that matched it. */
async function idOfFound(session: Session, { rule }: Rule): Promise<string | undefined> {
  const found = (await suggested(session)).find((it) => isSameRule(it.rule, rule));
  if (found) session.project.save();
  return found?.id;
}
