import { tapError } from "./errors.js";
import type { TapEvent, TapOptions } from "./types.js";
import type { Core } from "./wasm/shouldertap.js";

/** Guards the calls into one tap's state in wasm: it delivers their events, and frees the state. */
export class Link {
  #core: Core;
  #onEvent: TapOptions["onEvent"];
  #callsRunning = 0;
  #isDisposed = false;

  constructor(core: Core, onEvent: TapOptions["onEvent"]) {
    this.#core = core;
    this.#onEvent = onEvent;
  }

  /** Runs a call into wasm. Its events are told afterwards, so that a listener may use the tap. */
  call<Result>(work: (core: Core) => Result): Result {
    if (this.#isDisposed) throw tapError("DISPOSED", "the tap has been disposed");
    let events: TapEvent[] | undefined;
    this.#callsRunning++;
    try {
      const result = work(this.#core);
      if (this.#onEvent) events = this.#core.takeEvents() as TapEvent[] | undefined;
      return result;
    } finally {
      this.#callsRunning--;
      this.#freeIfDone();
      events?.forEach((event) => this.emit(event));
    }
  }

  /** A listener's fault must not reach the agent, now or as an unhandled rejection. */
  emit(event: TapEvent): void {
    try {
      const result: unknown = this.#onEvent?.call(undefined, event);
      if (result instanceof Promise) result.catch(() => {});
    } catch {
      // The listener is the only place that such a fault could be reported to.
    }
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#freeIfDone();
  }

  /** A getter in the host's messages may dispose of the tap that is reading it. */
  #freeIfDone(): void {
    if (this.#isDisposed && this.#callsRunning === 0) this.#core.free();
  }
}
