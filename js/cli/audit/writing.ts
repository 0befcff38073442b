/** Has the person's model write checks for their rules, and keeps the answers that were paid for. */

import { type Audit, type CheckReport, validateChecks } from "../../checks/core.js";
import type { Check } from "../../checks/types.js";
import { PROMPT_TOKENS } from "../../learn/learner.js";
import type { Model } from "../../learn/types.js";
import { load } from "../../load.js";
import { readJson, writeJson } from "../../node/files.js";
import { Folder } from "../../node/folder.js";
import { withLock } from "../../node/lock.js";
import type { Repository } from "../../node/repository.js";
import * as core from "../../wasm/shouldertap.js";
import { count } from "../figures.js";
import { ANSWER_SECONDS, type LearnArguments } from "../learn/arguments.js";
import { agreesToSend, awaitAnswer, printPrompt, sizeOf } from "../learn/judging.js";
import { ofAgent } from "../learn/models.js";
import type { Terminal } from "../terminal.js";

/** All that asking a model about checks needs. */
export interface Talk {
  repository: Repository;
  /** The texts of the memory files. A rule is sent with its heading and the lines around it. */
  memory: string[];
  usual: ReturnType<Audit["usual"]>;
  /** Runs checks over the project's transcripts. */
  tryOut: (checks: Check[]) => Promise<CheckReport[]>;
  model: Pick<LearnArguments, "named" | "agent" | "model" | "offline" | "yes" | "json"> &
    Partial<Pick<LearnArguments, "seconds" | "promptTokens" | "askAgain" | "dryRun">>;
  /** The agents that wrote the transcripts, the one that wrote the most first. */
  sources: string[];
  /** Where the conversations ran, from the top of their work trees. */
  folders?: string[];
  terminal: Terminal;
}

export interface Written {
  /** Each check has one of the rules word for word. A rule has one check at most. */
  checks: Check[];
  /** A sentence that only describes the project is in neither list. */
  needJudgement: string[];
  outcome: "written" | "declined" | "no-model" | "failed";
}

/** A check's fields as the model wrote them, and why they cannot be used if so. */
interface Draft {
  is: "check";
  written: string;
  fault?: string | null;
}
type Answer = Draft | { is: "noRule" | "judgement" | "keep" };
/** A check `isFinal` once the model has seen its alarms, or it had none. */
type Kept = (Draft & { isFinal?: boolean }) | { is: "noRule" | "judgement" | "declined" };
type Trial = Draft & Partial<CheckReport> & { rule: string; overridden?: [number, number] };

interface Question<Item> {
  items: Item[];
  prompt: string;
  read(reply: string, count: number): unknown;
}

const FILE = "written-checks.json";

/** The sentences of these memory files that could be rules, each once. */
export function rulesIn(memory: string[]): string[] {
  load();
  return [...new Set(memory.flatMap((text) => core.rulesIn(text)))];
}

/** `rules` are those of memory that have no check. Only those never answered are sent. */
export async function writeChecks(talk: Talk & { rules: string[] }): Promise<Written> {
  load();
  const rules = [...new Set(talk.rules)];
  const before = readKept(talk.repository);
  const outcome = await orFailed(talk, () => askForChecks(talk, rules, before));
  const kept = readKept(talk.repository);
  const checks = rules.flatMap((rule) => {
    const it = kept.get(rule);
    if (it?.is !== "check" || !it.isFinal) return [];
    return usable(talk, rule, it) ?? [];
  });
  const needJudgement = rules.filter((rule) => kept.get(rule)?.is === "judgement");
  return { checks, needJudgement, outcome };
}

/** The rule's check is not offered again. */
export function declineCheck(repository: Repository, rule: string): void {
  keep(repository, [[rule, { is: "declined" }]]);
}

/** Asks about a check that agents mostly override. Gives none if the model drops it or is not asked. */
export async function mendCheck(
  talk: Talk & { check: Check; spoke: number; wentAhead: number },
): Promise<{ check: Check | undefined; outcome: Written["outcome"] }> {
  load();
  const { rule, ...fields } = talk.check;
  let check: Check | undefined;
  const outcome = await orFailed(talk, async () => {
    if (talk.model.offline) return "no-model";
    const trials = await trialsOf(talk, [[rule, { is: "check", written: JSON.stringify(fields) }]]);
    trials.forEach((it) => (it.overridden = [talk.spoke, talk.wentAhead]));
    const questions = mending(talk, trials);
    const model = await agreedModel(talk, "mend or drop this check", 1, questions);
    if (typeof model === "string") return model;
    const [answer] = await ask(talk, model, questions[0]!, "the prompt");
    if (answer?.is === "keep") check = talk.check;
    if (answer?.is !== "check") return "written";
    check = usable(talk, rule, answer);
    return check ? "written" : "failed";
  });
  return { check, outcome };
}

async function askForChecks(
  talk: Talk,
  rules: string[],
  kept: Map<string, Kept>,
): Promise<Written["outcome"]> {
  const { repository, model: flags } = talk;
  const isNew = (rule: string) =>
    flags.askAgain ? kept.get(rule)?.is !== "declined" : !kept.has(rule);
  const fresh = rules.filter(isNew);
  const hasDrafts = draftsOf(kept, rules).length > 0;
  if (fresh.length === 0 && !hasDrafts) return "written";
  if (flags.offline && !flags.dryRun) return "no-model";

  const writing = inParts(talk, fresh, core.readWriting, (rules) =>
    core.writingPrompt(projectOf(talk), rules),
  );
  // An earlier run may have ended between the two questions.
  const left = fresh.length > 0 ? [] : await doubtful(talk, rules);
  const first = [...writing, ...mending(talk, left)];
  if (first.length === 0) return "written";
  const purpose = "write checks for the rules that your agent's actions can show";
  const model = await agreedModel(talk, purpose, fresh.length || left.length, first, !left.length);
  if (typeof model === "string") return model;

  for (const [part, question] of writing.entries()) {
    const answers = await ask(talk, model, question, `prompt ${part + 1} of ${writing.length}`);
    keep(
      repository,
      question.items.map((rule, place) => [rule, answers[place] as Kept]),
    );
  }
  for (const question of mending(talk, fresh.length > 0 ? await doubtful(talk, rules) : left)) {
    const place = `the review of ${count(question.items.length, "check")}`;
    const answers = await ask(talk, model, question, place);
    keep(
      repository,
      question.items.map(({ rule, written }, place) => {
        const answer = answers[place]!;
        const settled = answer.is === "keep" ? { is: "check", written } : answer;
        return [rule, { ...settled, isFinal: true } as Kept];
      }),
    );
  }
  return "written";
}

const draftsOf = (kept: Map<string, Kept>, rules: string[]) =>
  rules.flatMap((rule): [string, Draft][] => {
    const it = kept.get(rule);
    return it?.is === "check" && !it.isFinal ? [[rule, it]] : [];
  });

/** The drafts that are invalid or give alarms. The others need no second question, and are final. */
async function doubtful(talk: Talk, rules: string[]): Promise<Trial[]> {
  const trials = await trialsOf(talk, draftsOf(readKept(talk.repository), rules));
  const isQuiet = ({ fault, alarms }: Trial) => !fault && !alarms?.length;
  const quiet = talk.model.dryRun ? [] : trials.filter(isQuiet);
  keep(
    talk.repository,
    quiet.map(({ rule, written }) => [rule, { is: "check", written, isFinal: true }]),
  );
  return trials.filter((it) => !isQuiet(it));
}

async function trialsOf(talk: Talk, drafts: [string, Draft][]): Promise<Trial[]> {
  const parsed = drafts.map(([rule, draft]) => ({ rule, ...draft, ...parse(rule, draft) }));
  const checks = parsed.flatMap(({ check }) => check ?? []);
  const reports = checks.length > 0 ? await talk.tryOut(checks) : [];
  return parsed.map(({ check, ...draft }) => ({
    ...draft,
    ...(check && reports[checks.indexOf(check)]),
  }));
}

function parse(rule: string, { written, fault }: Draft): { check?: Check; fault?: string } {
  if (fault) return { fault };
  try {
    const check = { rule, ...JSON.parse(written) } as Check;
    validateChecks([check]);
    return { check };
  } catch (error) {
    return { fault: (error as Error).message.replace(/^checks\.0\./, "") };
  }
}

function usable({ terminal }: Talk, rule: string, draft: Draft): Check | undefined {
  const { check, fault } = parse(rule, draft);
  if (!check) terminal.tell(`The model's check for "${rule}" cannot be used: ${fault}`);
  return check;
}

const projectOf = ({ memory, usual }: Talk) => ({ memory, usual });

/** Estimates tokens as `learn` does. A Japanese character has three bytes and is about one. */
const tokensOf = (prompt: string) => Math.floor((Buffer.byteLength(prompt) * 2) / 7);

const mending = (talk: Talk, trials: Trial[]) =>
  inParts(talk, trials, core.readMending, (trials) =>
    core.mendingPrompt(projectOf(talk), { trials }),
  );

/** Halves the items until each prompt fits, or until the task itself is nearly all of it. */
function inParts<Item>(
  talk: Talk,
  items: Item[],
  read: Question<Item>["read"],
  promptOf: (items: Item[]) => string,
): Question<Item>[] {
  if (items.length === 0) return [];
  const prompt = promptOf(items);
  const room = Math.max(talk.model.promptTokens ?? PROMPT_TOKENS, tokensOf(promptOf([])) * 1.25);
  if (items.length === 1 || tokensOf(prompt) <= room) return [{ items, prompt, read }];
  const half = Math.ceil(items.length / 2);
  return [items.slice(0, half), items.slice(half)].flatMap((it) =>
    inParts(talk, it, read, promptOf),
  );
}

const askingOf = ({ terminal, model }: Talk) => ({
  terminal,
  given: { ...model, seconds: model.seconds ?? ANSWER_SECONDS },
});

async function agreedModel(
  talk: Talk,
  purpose: string,
  rules: number,
  questions: Question<unknown>[],
  hasSequel = false,
): Promise<Model | "declined" | "no-model"> {
  const { model: flags, terminal } = talk;
  const view = () => questions.forEach(({ prompt }) => printPrompt(prompt));
  const tokens = questions.reduce((sum, { prompt }) => sum + tokensOf(prompt), 0);
  const sequel = hasSequel ? ", and one more to review the checks" : "";
  const size = `${sizeOf({ tokens, prompts: questions.length })}${sequel}`;
  if (flags.dryRun) {
    view();
    terminal.tell(`Would send ${size}.`);
    return "declined";
  }
  const wanted = { ...flags, folder: talk.repository.workTree };
  const choice = flags.named ?? (await ofAgent(wanted, talk.sources, talk.folders ?? []));
  if (!choice) return "no-model";
  const hasAgreed = await agreesToSend(askingOf(talk), choice, {
    command: "audit",
    purpose: `A model can ${purpose}.`,
    sends: [
      `${count(rules, "sentence")} of project and global memory, with the lines around them;`,
      "counts of the agent's usual commands, folders and tools; the checks, and",
      "a few breaks that each finds (the command, or the path and the matching line).",
      "Likely secrets are masked. No other file and no tool output is sent",
    ],
    size,
    view,
  });
  return hasAgreed ? choice.model : "declined";
}

/** One answer for each item of the question. */
async function ask(talk: Talk, model: Model, question: Question<unknown>, place: string) {
  async function once() {
    const reply = await awaitAnswer(askingOf(talk), place, model, (model, signal) =>
      model(question.prompt, signal),
    );
    return question.read(reply, question.items.length) as Answer[] | null;
  }
  let answers = await once();
  if (!answers) talk.terminal.tell(`The answer to ${place} could not be read. Asking once more.`);
  answers ??= await once();
  if (!answers) throw new Error(`the answer to ${place} could not be read as checks`);
  return answers;
}

async function orFailed({ terminal }: Talk, work: () => Promise<Written["outcome"]>) {
  try {
    return await work();
  } catch (error) {
    terminal.signal.throwIfAborted();
    terminal.tell(`shouldertap: ${(error as Error).message}`);
    return "failed";
  }
}

function readKept({ workTree }: Repository): Map<string, Kept> {
  const path = new Folder(workTree).file(FILE);
  const { version, answers } = Object(readJson(path) ?? { version: 1, answers: [] });
  if (version === 1 && Array.isArray(answers) && answers.every(Array.isArray)) {
    return new Map(answers as [string, Kept][]);
  }
  throw new Error(`${path} is not in a form that this version reads; update, or remove the file`);
}

function keep(repository: Repository, news: [string, Kept][]): void {
  if (news.length === 0) return;
  const folder = new Folder(repository.workTree);
  const path = folder.file(FILE);
  withLock(path, () => {
    folder.keepPrivate();
    const answers = [...new Map([...readKept(repository), ...news])];
    writeJson(path, { version: 1, answers }, { isPrivate: true });
  });
}
