/** Asking the person whether their words may be sent, and then asking the model. */

import { setImmediate } from "node:timers/promises";
import { exitIfConsentIsGone } from "../../runtime/consent.js";
import type { Learner } from "../../learn/learner.js";
import { CutPrompt, LEAST_PROMPT_TOKENS } from "../../learn/cut-prompt.js";
import type { Model, Plan } from "../../learn/types.js";
import { count } from "../figures.js";
import type { LearnArguments } from "./arguments.js";
import type { Choice } from "./models.js";
import { printable } from "../printable.js";
import { say, type Terminal } from "../terminal.js";

/** After this many unreadable answers in a row, more prompts would only cost more. */
const MAX_UNREADABLE = 4;

export interface Run {
  given: LearnArguments;
  terminal: Terminal;
  learner: Learner;
  /** The transcripts that this run found or was given. Only words from these are sent. */
  names: string[];
  /** Stores the notes. */
  keep(): void;
}

/** What a command that asks a model needs of its arguments. */
interface Asking {
  given: Pick<LearnArguments, "json" | "yes" | "seconds">;
  terminal: Terminal;
}

export const printPrompt = (prompt: string) =>
  console.log(prompt.split("\n").map(printable).join("\n"));

export function printPrompts(learner: Learner, { prompts }: Plan): void {
  for (let part = 0; part < prompts; part++) printPrompt(learner.prompt(part));
}

export const sizeOf = ({ tokens, prompts }: Pick<Plan, "tokens" | "prompts">) =>
  `about ${count(Number(tokens.toPrecision(2)), "token")} in ${count(prompts, "prompt")}`;

export function agrees(run: Run, plan: Plan, choice: Choice) {
  const excerpts = `${count(plan.passages, "excerpt")} from ${count(plan.conversations, "conversation")}`;
  return agreesToSend(run, choice, {
    command: "learn",
    purpose: "A model can pick out the rules in what you told your agent.",
    sends: [
      `${excerpts}, project memory, your global memory, and`,
      "the rules found or declined so far; likely secrets are masked",
    ],
    size: sizeOf(plan),
    view: () => printPrompts(run.learner, plan),
  });
}

interface Sending {
  command: string;
  purpose: string;
  /** Lines that name all that is sent. */
  sends: string[];
  size: string;
  view(): void;
}

/** Says what would be sent and where, and tells whether the person agrees. */
export async function agreesToSend({ given, terminal }: Asking, choice: Choice, sending: Sending) {
  const { title, adds = [], doubt } = choice;
  const tell = given.json ? (line: string) => terminal.tell(line) : say;
  tell(sending.purpose);
  sending.sends.forEach((line, place) => tell(`  ${place === 0 ? "Sends:" : "      "} ${line}`));
  if (adds.length > 0) tell(`  Also:  ${adds.join(", ")}, which the agent adds unmasked`);
  tell(`  Size:  ${sending.size}`);
  tell(`  To:    ${title}`);
  if (doubt) tell(`  Note:  ${doubt}`);
  if (given.yes && doubt) {
    const remedy = `To agree, run ${sending.command} without --yes and --json`;
    throw new Error(`nothing was sent: ${doubt}. ${remedy}`);
  }
  if (given.yes) return true;
  while (!given.json) {
    const question = "Send it? [y]es, [n]o, or [v]iew it first: ";
    const answer = await terminal.choose(question, ["yes", "no", "view"], "no");
    if (answer === "yes") return true;
    if (answer !== "view") break;
    sending.view();
  }
  const isScript = given.json || !terminal.isInteractive;
  tell(`Nothing was sent.${isScript && !doubt ? " To agree without being asked, add --yes." : ""}`);
  return false;
}

/** Asks the model about each part of the plan. Rejects unless all of them were answered. */
export async function judgeAll(run: Run, plan: Plan, model: Model, size = run.given.promptTokens) {
  const { learner, terminal } = run;
  let [failed, inARow] = [0, 0];
  try {
    for (let part = 0; part < plan.prompts && inARow < MAX_UNREADABLE; part++) {
      const place = `prompt ${part + 1} of ${plan.prompts}`;
      let isRead = await judge(run, part, place, model);
      if (!isRead) {
        terminal.tell(`The answer to ${place} could not be read. Asking once more.`);
        isRead = await judge(run, part, place, model);
      }
      failed += Number(!isRead);
      inARow = isRead ? 0 : inARow + 2;
    }
  } catch (error) {
    if (!(error instanceof CutPrompt) || size === LEAST_PROMPT_TOKENS) throw error;
    const smaller = error.smallerThan(size);
    const rest = learner.plan(smaller, run.names);
    terminal.tell(`The server read only ${count(error.tokens, "token")} of that prompt.`);
    terminal.tell(`Going on with --prompt-size ${smaller}: ${sizeOf(rest)}.`);
    await judgeAll(run, rest, model, smaller);
    return;
  }
  if (failed > 0) {
    throw new Error(
      `the answers to ${count(failed, "prompt")} could not be read as a list of rules`,
    );
  }
}

/** One call. Whatever could be read of its answer is stored at once. */
async function judge(run: Run, part: number, place: string, model: Model) {
  const isRead = await awaitAnswer(run, place, model, (model, signal) =>
    run.learner.judge(part, model, signal),
  );
  run.keep();
  return isRead;
}

/** Runs `ask` with a clock on the screen, until the time is up or the person stops it. */
export async function awaitAnswer<Answer>(
  { terminal, given }: Asking,
  place: string,
  model: Model,
  ask: (model: Model, signal: AbortSignal) => Answer | Promise<Answer>,
): Promise<Answer> {
  terminal.rest();
  const doing = `Waiting for the answer to ${place}`;
  terminal.progress(doing, { isLogged: true });
  let waited = 0;
  const clock = setInterval(() => terminal.progress(`${doing} (${++waited} s)`), 1000);
  const timeout = AbortSignal.timeout(given.seconds * 1000);
  const unlessStopped: Model = async (prompt, signal) => {
    // A signal that came while the core was working is heard only after a whole turn of the loop.
    await setImmediate();
    await setImmediate();
    signal.throwIfAborted();
    exitIfConsentIsGone();
    return model(prompt, signal);
  };
  try {
    return await ask(unlessStopped, AbortSignal.any([terminal.signal, timeout]));
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw new Error("the model did not answer in time; see --timeout", { cause: error });
  } finally {
    clearInterval(clock);
    terminal.progress("");
  }
}
