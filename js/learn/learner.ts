/** The steps of learning from past conversations. The core decides; nothing here needs Node. */

import type { Layers } from "../companion/types.js";
import { CORE, type WithCore } from "../companion/with-core.js";
import type { TranscriptWords } from "../transcripts/words.js";
import type { Tap } from "../types.js";
import { type Core, LearnCore } from "../wasm/shouldertap.js";
import type { Listing, Model, Plan } from "./types.js";

/** The agents' models all take this much, with room for their own prompt and the reply. */
export const PROMPT_TOKENS = 80_000;

const coreOf = (tap: Tap) => (tap as Tap & WithCore)[CORE];

/** One run: `read` each transcript, `plan`, `judge` each part of the plan if at all, `suggest`. */
export class Learner {
  readonly #tap: Tap;
  readonly #layers: Layers;
  readonly #core: LearnCore;

  /** `tap` has the project's memory and decisions. `notes` are those of the last run. */
  static async start(tap: Tap, notes?: unknown): Promise<Learner> {
    return new Learner(tap, await coreOf(tap).layers(), notes);
  }

  private constructor(tap: Tap, layers: Layers, notes: unknown) {
    this.#tap = tap;
    this.#layers = layers;
    this.#core = this.#call((core) => new LearnCore(core, layers, notes));
  }

  /** `stamp` is any text that changes when the transcript does. An empty one is never known. */
  hasRead(name: string, stamp: string): boolean {
    return this.#core.hasRead(name, stamp);
  }

  read(name: string, stamp: string, words: TranscriptWords): void {
    this.#call((core) => this.#core.read(core, name, stamp, words));
  }

  /** The agents that wrote the transcripts, the one that wrote the most first. */
  sources(): string[] {
    const all = this.#core.sources() as string[];
    const written = (source: string) => all.filter((other) => other === source).length;
    return [...new Set(all)].sort((a, b) => written(b) - written(a));
  }

  plan(promptTokens = PROMPT_TOKENS): Plan {
    return this.#call((core) => this.#core.plan(core, this.#layers, promptTokens) as Plan);
  }

  /** The prompt for a part of the plan, counted from 0. It holds the rules found so far. */
  prompt(part: number): string {
    return this.#call((core) => this.#core.prompt(core, this.#layers, part));
  }

  /** Resolves to whether the reply could be read. If not, the next run asks again. */
  async judge(part: number, model: Model, signal: AbortSignal): Promise<boolean> {
    const reply = await model(this.prompt(part), signal);
    // The core reads an answer against the latest prompt, and another may have been shown since.
    this.prompt(part);
    return this.#call((core) => this.#core.answer(core, this.#layers, reply));
  }

  /**
   * Makes the best rules pending suggestions of `tap`, which may be a newer tap of the same
   * project. `offline` adds the most repeated instructions, unjudged.
   */
  async suggest(tap: Tap, limit: number, offline: boolean): Promise<Listing> {
    const layers = await coreOf(tap).layers();
    return coreOf(tap).call((core) => this.#core.suggest(core, layers, limit, offline) as Listing);
  }

  /** Plain JSON with a format version, to store after `plan` and after each `judge`. */
  notes(): unknown {
    return this.#core.notes();
  }

  dispose(): void {
    this.#core.free();
  }

  #call<Result>(work: (core: Core) => Result): Result {
    return coreOf(this.#tap).call(work);
  }
}
