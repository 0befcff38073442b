import { type MemoryNote, openProject, type Project } from "../node/index.js";
import type { TapEvent } from "../types.js";
import { HELP, type HintArguments, readArguments } from "./hint-arguments.js";
import { askAbout, decide, say, show, showNotes } from "./hint-dialogue.js";
import { readSummary } from "./hint-summary.js";
import { printable } from "./printable.js";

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

const complain = (text: string) => console.error(`shouldertap: ${printable(text)}`);
const printJson = (data: object) => say(JSON.stringify(data));

/** Runs `shouldertap hint` and gives its exit code: 1 for a failure, 2 for wrong usage. */
export async function hint(args: string[]): Promise<number> {
  let given: HintArguments | "help";
  try {
    given = readArguments(args);
  } catch (error) {
    complain(`${(error as Error).message}; see shouldertap hint --help`);
    return 2;
  }
  try {
    if (given === "help") process.stdout.write(HELP);
    else await run(given);
    return 0;
  } catch (error) {
    complain((error as Error).message);
    return 1;
  }
}

async function run({ job, folder, options, json }: HintArguments): Promise<void> {
  const events: TapEvent[] = [];
  const project = openProject(folder, { ...options, onEvent: (event) => events.push(event) });
  if (job.action === "ask") {
    const result = await lookForHint(project, await readSummary(job.file), job.paced, events);
    const pending = project.pendingHints();
    if (json) return printJson({ ...result, pending, usage: project.usage().total });
    if (result.reason) say(`No new hint: ${SILENCES[result.reason] ?? result.reason}.`);
    const offered = result.reason && job.paced ? undefined : pending.at(-1);
    if (!offered) return;
    if (result.reason) say("One from before is still open:");
    show(offered);
    if (job.file !== "-") await askAbout(project, offered);
  } else if (job.action === "list") {
    const lists = { pending: project.pendingHints(), decisions: project.decisions() };
    if (json) return printJson(lists);
    const records = [...lists.decisions, ...lists.pending];
    if (records.length === 0) say("No hints or decisions yet.");
    records.forEach(show);
  } else {
    const notes: MemoryNote[] = [];
    const collect = (found: MemoryNote[]) => (notes.push(...found), true);
    const lines = await decide(project, job, json ? collect : showNotes);
    const records = [...project.decisions(), ...project.pendingHints()];
    const decision = records.find(({ id }) => id === job.id);
    if (json) printJson({ decision, memoryFile: project.memoryFile, notes });
    else lines.forEach((line) => say(line));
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
