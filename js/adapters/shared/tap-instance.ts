import type { Llm, LlmReply, Purpose } from "../../companion/types.js";
import { createTap } from "../../index.js";
import type { Tap, TapEvent, TapOptions } from "../../types.js";

/** One tap with its model's latest replies, so that repeating its calls costs no model call. */
export class TapInstance {
  readonly tap: Tap;
  /** How many `withTap` calls and hints are using the tap. It is not freed while there are any. */
  recorders = 0;
  /** Counts the changes that the tap's revision may not show. */
  changes = 0;
  /** How many of those changes the store has. */
  savedChanges = 0;
  /** The model's latest reply for each purpose. */
  readonly #replies = new Map<Purpose, LlmReply>();
  #original: TapInstance | undefined;

  constructor({ llm, onEvent, ...options }: TapOptions) {
    const remembering = (model: unknown) =>
      typeof model === "function" ? this.#remembering(model as Llm) : model;
    const each = (models: object) =>
      Object.fromEntries(Object.entries(models).map(([name, one]) => [name, remembering(one)]));
    this.tap = createTap({
      ...options,
      llm: (llm && typeof llm === "object" ? each(llm) : remembering(llm)) as TapOptions["llm"],
      onEvent: onEvent && ((event: TapEvent) => this.#original ?? onEvent(event)),
    });
  }

  /** Runs `work` with the replies that `original` got from the model, and without events. */
  async repeating<Result>(original: TapInstance, work: () => Promise<Result>): Promise<Result> {
    this.#original = original;
    return work().finally(() => (this.#original = undefined));
  }

  #remembering(model: Llm): Llm {
    return async (request) => {
      if (this.#original) {
        const reply = this.#original.#replies.get(request.purpose);
        if (reply === undefined) throw new Error("the model gave no reply");
        return reply;
      }
      this.#replies.delete(request.purpose);
      const reply = await model(request);
      if (!request.signal.aborted) this.#replies.set(request.purpose, reply);
      return reply;
    };
  }
}
