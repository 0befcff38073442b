/** The steps of learning from past conversations. The core decides; nothing here needs Node. */

import { internalsOf } from "../companion/internals.js";
import type { HintRecord, Layers } from "../companion/types.js";
import { load } from "../load.js";
import type { TranscriptWords } from "../history/words.js";
import type { Tap } from "../types.js";
import { type Core, isSameRule as areSame, LearnCore } from "../wasm/shouldertap.js";
import type { Known } from "./known.js";
import type { EnteredAt, Listing, Model, Plan, Standing, Suggestion } from "./types.js";

/** The default size of a prompt. It leaves room for an agent's own prompt and the reply. */
export const PROMPT_TOKENS = 80_000;

/** Whether each rule only rewords the other. */
export function isSameRule(one: string, other: string): boolean {
  load();
  return areSame(one, other);
}

/** One run: `read` each transcript, `plan`, `judge` each part of the plan if at all, `suggest`. */
export class Learner {
  readonly #tap: Tap;
  readonly #layers: Layers;
  readonly #core: LearnCore;

  /** Starts a run with `tap`'s decisions and present memory. `notes` are the last run's. */
  static async start(tap: Tap, notes?: unknown): Promise<Learner> {
    return new Learner(tap, await internalsOf(tap).layers(), notes);
  }

  private constructor(tap: Tap, layers: Layers, notes: unknown) {
    this.#tap = tap;
    this.#layers = layers;
    this.#core = this.#call((core) => new LearnCore(core, notes));
  }

  /** Takes in other notes of the same project, with the answers that were paid for. */
  absorb(notes: unknown): void {
    this.#core.absorb(notes);
  }

  /** Whether the transcript can be skipped. An empty `stamp` is never known. */
  hasRead(name: string, stamp: string): boolean {
    return this.#core.hasRead(name, stamp);
  }

  /**
   * Adds a transcript. `stamp` is any text that changes when the transcript does. Throws
   * `TOO_LARGE` when the notes hold 60,000 excerpts that are all unjudged or cited by a rule.
   */
  read(name: string, stamp: string, words: TranscriptWords): void {
    this.#call((core) => this.#core.read(core, name, stamp, words));
  }

  /** The agents that wrote the transcripts, the one that wrote the most first. */
  sources(): string[] {
    const all = this.#core.sources() as string[];
    const written = (source: string) => all.filter((other) => other === source).length;
    return [...new Set(all)].sort((a, b) => written(b) - written(a));
  }

  /**
   * Cuts the unjudged excerpts into prompts. Call it after `read`, and before `prompt`, `judge` and
   * `suggest`. A token counts as 3.5 bytes. Memory gets at most a quarter of a prompt, and loses
   * its middle if it is longer. `only` names the transcripts whose words may be sent.
   */
  plan(promptTokens = PROMPT_TOKENS, only?: string[]): Plan {
    return this.#call((core) => this.#core.plan(core, this.#layers, promptTokens, only) as Plan);
  }

  /** The prompt for a part of the plan, counted from 0. It holds the rules found so far. */
  prompt(part: number): string {
    return this.#call((core) => this.#core.prompt(core, this.#layers, part) as string);
  }

  /**
   * Sends one prompt to `model`; no other call sends anything. Resolves to whether all of the reply
   * could be read. If not, the next plan asks again. `Model` describes the reply.
   */
  async judge(part: number, model: Model, signal: AbortSignal): Promise<boolean> {
    const reply = await model(this.prompt(part), signal);
    // The core reads an answer against the latest prompt, and another may have been shown since.
    this.prompt(part);
    return this.#call((core) => this.#core.answer(core, this.#layers, reply) as boolean);
  }

  /** How many excerpts a model has answered about. */
  judged(): number {
    return this.#core.countJudged();
  }

  /** Makes the next plan cover all excerpts. What was found and decided stays. */
  askAgain(): void {
    this.#core.askAgain();
  }

  /**
   * Makes the best rules pending suggestions of `tap`, which may be a newer tap of the same
   * project. Their ids are for its `previewAccept`, `accept` and `dismiss`. `offline` adds the most
   * repeated instructions, unjudged.
   */
  suggest(tap: Tap, limit: number, offline: boolean, enteredAt?: EnteredAt): Promise<Listing> {
    return this.#dated(tap, enteredAt, offline, (...args) =>
      this.#core.suggest(...args, limit, offline),
    );
  }

  /** The hints that a model has judged to be rules and that memory lacks, the best first. */
  waiting(tap: Tap, enteredAt?: EnteredAt): Promise<HintRecord[]> {
    return this.#dated(tap, enteredAt, false, (...args) => this.#core.waiting(...args));
  }

  /** The undecided rules, for `saidAgain`. It changes nothing. */
  known(): Known[] {
    return this.#call((core) => this.#core.known(core, this.#layers) as Known[]);
  }

  /** Makes a known rule a pending hint, unless it has been decided on or memory holds it. */
  raise(known: Known): HintRecord | undefined {
    return this.#call((core) => this.#core.raise(core, this.#layers, known) ?? undefined);
  }

  /** The rules that are saved, wait or were declined. It changes nothing. */
  async rules(tap: Tap, enteredAt?: EnteredAt): Promise<Standing[]> {
    type Listed = Suggestion & Pick<Standing, "status">;
    const all = await this.#dated<Listed[]>(tap, enteredAt, false, (...args) =>
      this.#core.standings(...args),
    );
    return all.map(({ kind, memory, ...standing }) =>
      memory && kind === "repeated-despite-memory" ? { ...standing, line: memory } : standing,
    );
  }

  /** Plain JSON with a format version, to store after `plan` and after each `judge`. */
  notes(): unknown {
    return this.#core.notes();
  }

  /** Frees the run. */
  dispose(): void {
    this.#core.free();
  }

  /** The core calls nobody back, so it first names the lines whose dates it needs. */
  async #dated<Result>(
    tap: Tap,
    enteredAt: EnteredAt | undefined,
    offline: boolean,
    work: (core: Core, layers: Layers, dates: object) => unknown,
  ): Promise<Result> {
    const { call, layers: read } = internalsOf(tap);
    const layers = await read();
    const lines = enteredAt
      ? call((core) => this.#core.linesToDate(core, layers, offline) as string[])
      : [];
    const dates = lines.flatMap((line) => {
      const date = enteredAt?.(line);
      return date ? [[line, new Date(date).toISOString()]] : [];
    });
    return call((core) => work(core, layers, Object.fromEntries(dates)) as Result);
  }

  #call<Result>(work: (core: Core) => Result): Result {
    return internalsOf(this.#tap).call(work);
  }
}
