/** `shouldertap hint`: looks for a rule in one summary, or decides on a rule by its id. */

import type { HintRecord } from "../../companion/types.js";
import type { Project } from "../../node/index.js";
import { command } from "../../runtime/hints/wording.js";
import type { TapEvent } from "../../types.js";
import { folderScope, openAt, type OpenProject, shortPath, showDiff } from "../changes.js";
import { acceptCommand, askAbout, offerOf } from "../dialogue.js";
import { HELP, type HintArguments, type Job, readArguments } from "./arguments.js";
import { readSummary } from "./summary.js";
import { complain, inPlainWords, withArguments } from "../usage.js";
import { say, withTerminal } from "../terminal.js";

const SILENCES: Record<string, string> = {
  none: "the model found no new recurring rule",
  unchanged: "this summary was looked at already, and memory has not changed",
  "no-summary": "the summary is empty",
  cooldown: "there was a hint lately",
  backoff: "the model has had nothing to say lately",
  unreadable: "the model's reply could not be read as a hint",
  "false-quote": "the model quoted words that are not in the summary",
  "one-conversation": "the model's evidence came from one conversation only",
  "own-hint": "the model's only evidence was an earlier hint",
  "in-foundation": "the model's rule is in the foundation already",
  "in-memory": "the model's rule is in memory already",
  repeat: "the model repeated an earlier hint",
  dismissed: "the model repeated a hint that you dismissed",
};

const printJson = (data: object) => say(JSON.stringify(data));

/** Runs `shouldertap hint` and gives its exit code: 1 for a failure, 2 for wrong usage. */
export const hint = (args: string[]) =>
  withArguments(
    { name: "hint", help: HELP },
    () => readArguments(args),
    (given) =>
      run(given).catch((error: Error) => {
        complain(inPlainWords(error));
        return 1;
      }),
  );

async function run({ job, folder, options, json }: HintArguments): Promise<number> {
  const events: TapEvent[] = [];
  const opened = openAt(folder, { ...options, onEvent: (event) => events.push(event) });
  const { project } = opened;
  if (job.action === "ask") {
    const result = await lookForHint(project, await readSummary(job.file), job.paced, events);
    const pending = project.pendingHints();
    const offered = json || (result.reason && job.paced) ? undefined : pending.at(-1);
    if (json) printJson({ ...result, pending, usage: project.usage().total });
    else if (result.reason) say(`No new hint: ${SILENCES[result.reason] ?? result.reason}.`);
    if (!offered) return 0;
    if (result.reason) say("One from before is still open:");
    show(offered);
    if (job.file !== "-") return ask(opened, offered);
  } else if (job.action === "list") {
    const lists = { pending: project.pendingHints(), decisions: project.decisions() };
    const records = [...lists.decisions, ...lists.pending];
    if (json) printJson(lists);
    else if (records.length === 0) say("No hints or decisions yet.");
    else records.forEach(show);
  } else await decide(opened, job, json);
  return 0;
}

function show({ id, status, content, rule, evidence, conflict }: HintRecord): void {
  say(content);
  if (rule) say(`  Rule:      ${rule}`);
  if (evidence) say(`  Evidence:  “${evidence}”`);
  if (conflict) say(`  Against:   ${conflict.line} (${conflict.layer})`);
  say(`  Id:        ${id} (${status})`);
}

const ask = (opened: OpenProject, hint: HintRecord) =>
  withTerminal(async (terminal) => {
    // Disposing ends a call to the model that is wording the rule.
    terminal.signal.addEventListener("abort", () => opened.project.dispose());
    const offer = offerOf(hint);
    const outcome = await askAbout({ ...opened, terminal, isHint: true }, offer);
    if (outcome !== "decided") say(`Kept for later: ${acceptCommand(opened, offer)}`);
    return 0;
  });

/** Carries out a decision that was given as a flag, and asks nothing. */
async function decide(opened: OpenProject, job: Extract<Job, { id: string }>, json: boolean) {
  const { project, folder } = opened;
  const { action, id, rule, scope: named = "project" } = job;
  const record = () =>
    [...project.decisions(), ...project.pendingHints()].find((it) => it.id === id);
  if (action !== "accept") {
    project[action](id);
    const memoryFile = project.memoryFile;
    if (json) return printJson({ decision: record(), memoryFile, files: [], notes: [] });
    const dismissed = `Dismissed, for you alone. To undo: ${command("hint", "--undismiss", id, ...opened.flags)}`;
    return say(action === "dismiss" ? dismissed : "No longer dismissed.");
  }

  const scope = named === "project" || named === "personal" ? named : folderScope(folder, named);
  const { file, changes, notes } = await project.previewAccept(id, { rule, scope });
  // A refusal is told by the error of `accept`.
  if (!json) notes.filter((it) => !it.refuses).forEach(({ message }) => say(`Note: ${message}.`));
  await project.accept(id, { rule, scope });
  const files = changes.map((change) => change.file);
  if (json) return printJson({ decision: record(), memoryFile: file, files, notes });
  if (changes.length === 0) say(`${shortPath(file)} holds that line already.`);
  for (const change of changes) {
    say(`Saved to ${shortPath(change.file)}:`);
    showDiff(change, "  ");
  }
}

async function lookForHint(project: Project, summary: string, paced: boolean, events: TapEvent[]) {
  let hints = await project.onSummaryRefreshed(summary);
  if (!paced && events.at(-1)?.reason === "backoff") hints = await project.refreshHint();
  project.save();
  for (const event of events) {
    if (event.type === "prompt-cut") {
      complain(`${event.chars} characters of ${event.reason} did not fit in the prompt`);
    } else if (event.type === "llm-error" || event.type === "layer-error") {
      throw new Error(event.message ?? "the model did not answer in time; see --timeout");
    }
  }
  return { hints, reason: hints.length > 0 ? undefined : events.at(-1)?.reason };
}
