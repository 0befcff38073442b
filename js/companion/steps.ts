import type { Core } from "../wasm/shouldertap.js";
import { copyOf } from "./arguments.js";
import type { Sharing } from "./internals.js";
import type {
  CompanionEvent,
  CompanionOptions,
  DiffLine,
  HintRecord,
  Layers,
  LayerSource,
  LlmRequest,
  Purpose,
} from "./types.js";
import { Waiting } from "./waiting.js";

/** What the companion needs of a tap's link to wasm. */
export interface Link {
  call<Result>(work: (core: Core) => Result): Result;
  emit(event: CompanionEvent): void;
}

export type Step = (core: Core, texts: Layers) => unknown;

/** What one step of the core gives. */
export interface StepResult {
  events: CompanionEvent[];
  ask?: { ticket: number; purpose: Purpose; system: string; user: string } | null;
  shown?: HintRecord | null;
  summary?: string | null;
}

export interface Change {
  splices: { start: number; end: number; text: string }[];
  diff: DiffLine[];
}

/** A `foundation` or `memory` function threw or ran out of time. */
export class LayerFailure extends Error {
  readonly code = "INVALID_OPTION";
}

/** Takes the core's steps, and awaits what it needs from the host between them. */
export class Steps {
  readonly #link: Link;
  readonly #llm: CompanionOptions["llm"];
  readonly #sharing: Sharing | undefined;
  readonly #waiting = new Waiting();

  constructor(link: Link, llm: CompanionOptions["llm"], sharing?: Sharing) {
    this.#link = link;
    this.#sharing = sharing;
    this.#llm = typeof llm === "object" ? copyOf(llm, "llm") : llm;
  }

  get<Result>(step: (core: Core) => unknown): Result {
    return this.#link.call(step) as Result;
  }

  /** Takes one step, and emits its events. */
  take(step: (core: Core) => unknown): StepResult {
    return this.#emitEventsOf(this.get<StepResult>(step));
  }

  /** Takes a step on the texts of `layers`, and makes the model call that it asks for, if any. */
  async run(layers: Layers, step: Step): Promise<StepResult> {
    // With nothing to await, the tap is busy as soon as the method returns.
    const isReady = typeof layers.foundation !== "function" && typeof layers.memory !== "function";
    const texts = isReady ? layers : await this.read(layers);
    if (this.#sharing) await this.#catchUp();
    if ((!isReady || this.#sharing) && this.#waiting.closed) return { events: [] };
    const result = this.get<StepResult>((core) => step(core, texts));
    if (this.#sharing) await this.#share();
    if (!result.ask) return this.#emitEventsOf(result);
    if (this.#waiting.closed) return { events: [] };

    const { ticket, purpose, system, user } = result.ask;
    const models = this.#llm;
    const llm = typeof models === "function" ? models : (models?.[purpose] ?? models?.default);
    if (!llm) return this.take((core) => core.answer(ticket, "no-model", undefined));
    const messages: LlmRequest["messages"] = [
      { role: "system", content: system },
      { role: "user", content: user },
    ];
    const call = this.#wait((signal) => llm({ purpose, messages, signal }));
    this.#emitEventsOf(result);
    const { how, value } = await call;
    // The person may have said Never in another chat while the model was thinking.
    if (this.#sharing) await this.#catchUp();
    if (this.#waiting.closed) return { events: [] };
    const answered = this.get<StepResult>((core) => core.answer(ticket, how, value));
    if (!this.#sharing) return this.#emitEventsOf(answered);
    await this.#share();
    if (this.#waiting.closed) return { events: [] };
    const id = answered.shown?.id ?? "";
    return this.#emitEventsOf(
      this.get<StepResult | null>((core) => core.withdrawal(id)) ?? answered,
    );
  }

  /** The layers with each function replaced by what it gives. */
  async read(layers: Layers): Promise<Layers> {
    const [foundation, memory] = await Promise.all([
      this.#text("foundation", layers.foundation),
      this.#text("memory", layers.memory),
    ]);
    return { ...layers, foundation, memory };
  }

  close(): void {
    this.#waiting.close();
  }

  async #catchUp(): Promise<void> {
    if (!this.#waiting.closed) await this.#sharing?.sync();
  }

  async #share(): Promise<void> {
    if (this.#sharing?.project.hasUnsaved) await this.#catchUp();
  }

  async #text(name: string, source: LayerSource | undefined): Promise<string | undefined> {
    if (typeof source !== "function") return source;
    const ending = await this.#wait(() => source());
    // The core refuses what is not a string.
    if (ending.how === "returned") return (ending.value ?? "") as string;
    // After `dispose` the text is of no use.
    if (this.#waiting.closed) return "";
    const { events } = this.take((core) => core.layerFailed(ending.how, ending.value));
    const why = events[0]?.message ?? "it did not answer in time";
    throw new LayerFailure(
      `${name} could not be read: ${why}`,
      ending.how === "threw" ? { cause: ending.cause } : {},
    );
  }

  #wait(work: (signal: AbortSignal) => unknown) {
    return this.#waiting.for(
      this.#link.call((core) => core.timeout()),
      work,
    );
  }

  #emitEventsOf(result: StepResult): StepResult {
    result.events.forEach((event) => this.#link.emit(event));
    return result;
  }
}
