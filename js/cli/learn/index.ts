/** `shouldertap learn`: reads what is new, has it judged, and hands the results to the dialogue. */

import { existsSync } from "node:fs";
import type { Learner } from "../../learn/learner.js";
import type { Plan } from "../../learn/types.js";
import { openProject } from "../../node/index.js";
import { isBackgroundRun } from "../../runtime/consent.js";
import { sessionStamp } from "../../agents/opencode/database.js";
import { NotesFile, stampOf } from "../../node/learn-notes.js";
import { HOST_NAMES } from "../../node/memory/hosts.js";
import { repositoryOf } from "../../node/repository.js";
import { type Found, openTranscript } from "../../node/transcripts.js";
import { readWords } from "../../history/words.js";
import { openAt, requireFolder } from "../changes.js";
import { MAX_LISTED, review } from "../dialogue.js";
import { count } from "../figures.js";
import { noteFoundRules } from "../found-rules.js";
import { HELP, type LearnArguments, readArguments } from "./arguments.js";
import { conversationsFor, MAX_WARNINGS, noneFound } from "../conversations.js";
import { agrees, judgeAll, printPrompts, type Run, sizeOf } from "./judging.js";
import { ofAgent } from "./models.js";
import { printable } from "../printable.js";
import { say, type Terminal, withTerminal } from "../terminal.js";
import { withArguments } from "../usage.js";

/** How the judging ended. `judged` also stands for a run with nothing new to send. */
type JudgingEnd = "judged" | "offline" | "declined" | "failed";

/** Runs `shouldertap learn` and gives its exit code: 1 for a failure, 2 for wrong usage. */
export const learn = (args: string[]) =>
  withArguments(
    { name: "learn", help: HELP },
    () => readArguments(args),
    (given) =>
      withTerminal((terminal) =>
        runLearn(given, terminal).catch((error) => {
          if (terminal.signal.aborted)
            terminal.tell("Stopped. The answers and decisions so far are kept.");
          throw error;
        }),
      ),
  );

export async function runLearn(given: LearnArguments, terminal: Terminal): Promise<number> {
  const { folder, memoryFile, host } = given;
  requireFolder(folder);
  const file = new NotesFile(folder);
  const found = await conversationsFor(given, terminal);
  const folders = found.map(({ folder }) => folder);

  const onWait = () =>
    terminal.tell("Another run of learn is at work here. Waiting for it to end.");
  const mayWrite = !given.dryRun && (found.length > 0 || existsSync(file.path));
  const unlock = mayWrite ? await file.lock(terminal.signal, onWait) : undefined;
  let learner: Learner;
  let outcome: JudgingEnd;
  try {
    const project = openProject(repositoryOf(folder).workTree, {
      memoryFile,
      host,
      // The consent to background runs does not cover the global memory.
      personal: !isBackgroundRun(),
    });
    learner = await file.open(project, {
      fresh: given.fresh,
      folders,
      onWarning: (reason) => terminal.tell(`Left the older notes in ${reason}`),
    });
    const names = found.map(({ name }) => name);
    const run = { given, terminal, learner, names, keep: () => file.keep(learner) };
    const hasNew = await readTranscripts(run, found);
    let plan = learner.plan(given.promptTokens, names);
    if (!given.dryRun && (hasNew || given.fresh || file.hasAbsorbed)) run.keep();
    // The reset is stored only with an answer, so refusing to send leaves the notes as they were.
    if (given.askAgain) {
      learner.askAgain();
      plan = learner.plan(given.promptTokens, names);
    }
    if (given.dryRun) {
      printPrompts(learner, plan);
      terminal.tell(plan.prompts > 0 ? `Would send ${sizeOf(plan)}.` : "Nothing new to send.");
      return 0;
    }
    if (given.offline) outcome = "offline";
    else outcome = plan.prompts > 0 ? await askModel(run, plan, folders) : "judged";
  } finally {
    await unlock?.();
  }
  await show(learner, outcome, given, terminal);
  return outcome === "failed" ? 1 : 0;
}

/** Reads the transcripts that are new or have grown, and tells whether there were any. */
async function readTranscripts({ learner, given, terminal }: Run, found: Found[]) {
  let hasRead = false;
  let skipped = 0;
  for (const [place, { name, folder }] of found.entries()) {
    // The stamp is taken first, as a conversation may go on while it is being read.
    const stamp = sessionStamp(name) ?? stampOf(name);
    if (learner.hasRead(name, stamp)) continue;
    terminal.progress(`Reading transcript ${place + 1} of ${found.length}`);
    const words = await readWords(openTranscript(name), { signal: terminal.signal }).catch(
      (error: NodeJS.ErrnoException) => {
        terminal.signal.throwIfAborted();
        const reason = `${name}: ${error.code === "ENOENT" ? "no such file" : error.message}`;
        // One bad file among several is no reason to learn nothing.
        if (found.length === 1 && given.paths.includes(name)) throw new Error(reason);
        if (++skipped <= MAX_WARNINGS) terminal.tell(`Skipped ${reason}`);
      },
    );
    if (!words) continue;
    learner.read(name, stamp, { ...words, folder });
    hasRead = true;
  }
  terminal.progress("");
  if (skipped > MAX_WARNINGS) terminal.tell(`Skipped ${count(skipped, "file")} in all.`);
  return hasRead;
}

async function askModel(run: Run, plan: Plan, folders: string[]): Promise<JudgingEnd> {
  const { given, learner, terminal } = run;
  let hasAgreed = false;
  try {
    const choice = given.named ?? (await ofAgent(given, learner.sources(), folders));
    if (!choice) {
      terminal.tell(
        "No agent was found to judge your words. To name a model, see shouldertap learn --help.",
      );
      return "offline";
    }
    hasAgreed = await agrees(run, plan, choice);
    if (!hasAgreed) return "declined";
    await judgeAll(run, plan, choice.model);
    return "judged";
  } catch (error) {
    terminal.signal.throwIfAborted();
    terminal.tell(`shouldertap: ${(error as Error).message}`);
    if (hasAgreed) terminal.tell("The next run sends only what is still unanswered.");
    return "failed";
  }
}

async function show(
  learner: Learner,
  outcome: JudgingEnd,
  given: LearnArguments,
  terminal: Terminal,
) {
  const { folder, memoryFile } = given;
  // A rule is saved where the agent that it was said to will load it.
  const host = given.host ?? HOST_NAMES.find((name) => name === learner.sources()[0]);
  const opened = openAt(folder, { memoryFile, host });
  const { project, memory } = opened;
  const enteredAt = (line: string) => memory.enteredAt(line);
  // The dialogue shows the suggestions a page at a time.
  const limit = given.json ? given.limit : MAX_LISTED;
  const listing = await learner.suggest(project, limit, outcome === "offline", enteredAt);
  const isEmpty = listing.suggestions.length === 0;
  if (!isEmpty) project.save();
  noteFoundRules(folder, listing);
  if (given.json) console.log(printable(JSON.stringify(listing)));

  const tell = given.json ? (line: string) => terminal.tell(line) : say;
  const advise = given.json ? tell : (line: string) => terminal.advise(line);
  if (listing.conversations === 0) return terminal.tell(noneFound(given));
  if (isEmpty && outcome === "failed") return;
  if (isEmpty && outcome === "declined") {
    tell("There are no suggestions from an earlier run.");
    return advise("With --offline, no model is needed.");
  }
  if (!given.json) await review({ ...opened, terminal, listing, pageSize: given.limit });
  if (isEmpty && outcome === "judged" && learner.judged() > 0) {
    const none = (await learner.rules(project, enteredAt)).length > 0 ? "no others" : "none";
    const excerpts = count(learner.judged(), "excerpt");
    tell(`Asked for rules that you repeat, the model found ${none} in ${excerpts}.`);
    advise("To ask again, or to ask another model, add --ask-again. Your decisions stay.");
  }
}
