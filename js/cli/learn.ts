import { openProject } from "../node/index.js";
import { NotesFile } from "../node/learn-notes.js";
import { HOST_NAMES } from "../node/memory/hosts.js";
import { HELP, type LearnArguments, readArguments } from "./learn-arguments.js";
import { review } from "./learn-dialogue.js";
import { agrees, judgeAll, printPrompts, sizeOf } from "./learn-judging.js";
import { installedAgent } from "./learn-models.js";
import { readTranscripts } from "./learn-reading.js";
import { Terminal } from "./terminal.js";
import { printable } from "./printable.js";

const NO_AGENT =
  "No agent was found to judge your words. To name a model, see shouldertap learn --help.";

/** Runs `shouldertap learn` and gives its exit code: 1 for a failure, 2 for wrong usage. */
export async function learn(args: string[]): Promise<number> {
  const terminal = new Terminal();
  let given: LearnArguments | "help" | undefined;
  try {
    given = readArguments(args);
    if (given !== "help") return await run(given, terminal);
    process.stdout.write(HELP);
    return 0;
  } catch (error) {
    if (terminal.signal.aborted) {
      terminal.tell("Stopped. The answers and decisions so far are kept.");
      return 130;
    }
    const advice = given ? "" : "; see shouldertap learn --help";
    terminal.tell(`shouldertap: ${(error as Error).message}${advice}`);
    return given ? 1 : 2;
  } finally {
    terminal.close();
  }
}

async function run(given: LearnArguments, terminal: Terminal): Promise<number> {
  const { folder, memoryFile } = given;
  const before = openProject(folder, { memoryFile, host: given.host });
  const file = new NotesFile(folder);
  const learner = await file.open(before, { fresh: given.fresh });
  const keep = () => file.keep(learner);

  const hasNew = await readTranscripts(learner, given, terminal);
  const plan = learner.plan(given.promptTokens);
  if (given.dryRun) {
    printPrompts(learner, plan);
    terminal.tell(plan.prompts > 0 ? `Would send ${sizeOf(plan)}.` : "Nothing new to send.");
    return 0;
  }
  if (hasNew || given.fresh) keep();

  let { offline } = given;
  let exitCode = 0;
  if (!offline && plan.prompts > 0) {
    const choice = given.named ?? installedAgent(learner.sources());
    if (!choice) terminal.tell(NO_AGENT);
    if (choice && (await agrees(learner, plan, choice, given, terminal))) {
      await judgeAll(learner, plan, choice, { ...given, keep }, terminal).catch((error: Error) => {
        terminal.signal.throwIfAborted();
        terminal.tell(`shouldertap: ${error.message}`);
        terminal.tell("The next run sends only what is still unanswered.");
        exitCode = 1;
      });
    } else offline = true;
  }

  // A rule is saved where the agent that it was said to will load it.
  const host = given.host ?? HOST_NAMES.find((name) => name === learner.sources()[0]);
  const project = openProject(folder, { memoryFile, host });
  const listing = await learner.suggest(project, given.limit, offline);
  if (listing.suggestions.length > 0) project.save();
  if (listing.conversations === 0) {
    const where =
      given.paths.length > 0
        ? "there"
        : "for this project. If they are elsewhere, name their folder";
    terminal.tell(`No conversations were found ${where}.`);
  }
  if (given.json) console.log(printable(JSON.stringify(listing)));
  else if (listing.conversations > 0 && (exitCode === 0 || listing.suggestions.length > 0)) {
    const opened = { project: folder === "." ? undefined : folder, memory: memoryFile, host };
    const flags = Object.entries(opened).flatMap(([name, it]) => (it ? [`--${name}`, it] : []));
    await review(project, listing, flags, terminal);
  }
  return exitCode;
}
