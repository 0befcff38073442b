import { createTap } from "../../index.js";
import type { Snapshot, Tap, TapOptions } from "../../types.js";
import { Conversation } from "./conversation.js";
import { type Checkpoint, type StoreFailure, storeSlot, Turns, update } from "./store.js";
import { TapReplica } from "./tap-replica.js";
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

  /** Loads a conversation, applies `work` and commits. A `store` comes before a checkpoint. */
  update<Result>(
    key: string,
    work: (conversation: Conversation, unread?: StoreFailure) => Result,
    checkpoint?: Checkpoint,
  ): Result | Promise<Result> {
    const { store, storeTimeout = 2000 } = this.#options;
    if (store) {
      const slot = storeSlot(store, key, storeTimeout);
      const report = ({ reason, error }: StoreFailure) => this.fault(key, reason, error);
      const step = (conversation: Conversation) =>
        update(slot, conversation.replica, (unread) => work(conversation, unread), report);
      return this.#turns.take(key, () => this.keep(key, step));
    }
    const conversation = this.#open(key);
    conversation.replica.load(checkpoint?.stored);
    const result = work(conversation);
    if (checkpoint) checkpoint.update = conversation.replica.unsaved();
    return result;
  }

  /** Keeps a conversation from eviction until `job` is done. */
  keep<Result>(key: string, job: (conversation: Conversation) => Promise<Result>) {
    const conversation = this.#open(key);
    conversation.uses += 1;
    return job(conversation).finally(() => (conversation.uses -= 1));
  }

  forget(key: string): void {
    this.#live.get(key)?.replica.dispose();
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

  #open(key: string): Conversation {
    const create = (snapshot?: Snapshot) =>
      createTap({ ...this.#optionsFor(key), ...this.#project(key), snapshot });
    const onDamage = (error: unknown) => this.fault(key, "snapshot", error);
    const conversation = this.#live.get(key) ?? new Conversation(new TapReplica(create, onDamage));
    this.#live.delete(key);
    this.#makeRoom();
    this.#live.set(key, conversation);
    return conversation;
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
    for (const [key, conversation] of this.#live) {
      if (this.#live.size < maxConversations) return;
      if (conversation.uses > 0) continue;
      this.forget(key);
      this.emit({ type: "evicted", key });
    }
  }
}
