import { createTap } from "../../index.js";
import type { Tap, TapOptions } from "../../types.js";
import { Conversation } from "./conversation.js";
import { type Checkpoint, type Slot, storeSlot, Turns } from "./store.js";
import type { AdapterEvent, AdapterOptions, FaultEvent } from "./types.js";

type PoolOptions = Pick<
  AdapterOptions<never>,
  "store" | "storeTimeout" | "maxConversations" | "project" | "onEvent"
>;

/** The taps of one adapter: bounded, freed when dropped, and in step with the store. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #tapOptions: TapOptions;
  /** Least recently used first. */
  readonly #live = new Map<string, Conversation>();
  readonly #turns = new Turns();

  constructor(options: PoolOptions, tapOptions: TapOptions) {
    this.#options = options;
    this.#tapOptions = tapOptions;
  }

  peek(key: string): Conversation | undefined {
    return this.#live.get(key);
  }

  /** Runs `work` on a tap that nobody else sees. */
  fresh<Result>(work: (tap: Tap) => Result): Result {
    const tap = createTap(this.#optionsFor(undefined));
    try {
      return work(tap);
    } finally {
      tap.dispose();
    }
  }

  /** Runs `work` between a read and a write. The `store` option comes before a checkpoint. */
  visit<Result>(
    key: string,
    work: (conversation: Conversation) => Result,
    checkpoint?: Checkpoint,
  ): Result | Promise<Result> {
    const { store, storeTimeout = 2000 } = this.#options;
    if (store) {
      return this.#turns.take(key, () =>
        this.#visitStored(key, work, storeSlot(store, key, storeTimeout)),
      );
    }
    const conversation = this.#open(key, checkpoint?.stored);
    const result = work(conversation);
    if (checkpoint) checkpoint.update = conversation.takeSnapshot();
    return result;
  }

  async #visitStored<Result>(
    key: string,
    work: (conversation: Conversation) => Result,
    slot: Slot,
  ) {
    let stored, storeFailure;
    try {
      stored = await slot.read();
    } catch (error) {
      storeFailure = { error };
      this.fault(key, "store-read", error);
    }
    // No await from here to the snapshot, so the tap cannot be evicted in between.
    const conversation = this.#open(key, stored);
    conversation.storeFailure = storeFailure;
    const result = work(conversation);
    const snapshot = conversation.takeSnapshot();
    if (snapshot)
      await slot.write(snapshot).catch((error) => this.fault(key, "store-write", error));
    return result;
  }

  forget(key: string): void {
    this.#live.get(key)?.tap.dispose();
    this.#live.delete(key);
  }

  dispose(): void {
    for (const key of this.#live.keys()) this.forget(key);
  }

  fault(key: string | undefined, reason: FaultEvent["reason"], error: unknown): void {
    this.emit({ type: "fault", reason, error, key });
  }

  emit(event: AdapterEvent): void {
    // A listener that throws or rejects is no reason to stop a request.
    new Promise((resolve) => resolve(this.#options.onEvent?.(event))).catch(() => {});
  }

  #open(key: string, stored: string | undefined): Conversation {
    let conversation = this.#live.get(key);
    if (!conversation?.recognises(stored)) {
      const former = conversation;
      conversation = this.#restore(key, stored, former);
      former?.tap.dispose();
    }
    this.#live.delete(key);
    this.#makeRoom();
    this.#live.set(key, conversation);
    return conversation;
  }

  #restore(key: string, stored: string | undefined, former?: Conversation): Conversation {
    const options = this.#optionsFor(key);
    try {
      const snapshot = stored === undefined ? undefined : JSON.parse(stored);
      return new Conversation({ ...options, ...this.#project(key), snapshot }, stored, former);
    } catch (error) {
      this.fault(key, "snapshot", error);
      const conversation = new Conversation({ ...options, ...this.#project(key) }, stored, former);
      conversation.holdNext = true;
      conversation.markChanged();
      return conversation;
    }
  }

  #project(key: string): TapOptions {
    if (!this.#options.project) return {};
    try {
      const project = this.#options.project(key);
      createTap(project).dispose();
      return project;
    } catch (error) {
      this.fault(key, "callback", error);
      // Hints against the wrong memory would be noise.
      return { hints: false };
    }
  }

  #optionsFor(key: string | undefined): TapOptions {
    if (!this.#options.onEvent) return this.#tapOptions;
    return { ...this.#tapOptions, onEvent: (event) => this.emit({ ...event, key }) };
  }

  #makeRoom(): void {
    const { maxConversations = 1000 } = this.#options;
    for (const [key, { borrowers }] of this.#live) {
      if (this.#live.size < maxConversations) return;
      if (borrowers > 0) continue;
      this.forget(key);
      this.emit({ type: "evicted", key });
    }
  }
}
