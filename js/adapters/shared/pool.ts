import { internalsOf, SHARED } from "../../companion/internals.js";
import { tapError } from "../../errors.js";
import { createTap } from "../../index.js";
import type { Tap, TapOptions } from "../../types.js";
import { type Attempt, Conversation } from "./conversation.js";
import { TapRecorder } from "./tap-recorder.js";
import type { ProjectAnswer } from "./local-tap.js";
import { Projects } from "./projects.js";
import { Recent } from "./recent.js";
import { type Checkpoint, valueInCheckpoint, NoAnswer, valueInStore, within } from "./store.js";
import type { AdapterEvent, AdapterOptions, FaultEvent } from "./types.js";
import {
  type Failure,
  type UpdateResult,
  type LocalCopy,
  type StoredValue,
  KeyedQueue,
  update,
} from "./update.js";

type PoolOptions = Pick<
  AdapterOptions<never>,
  "store" | "storeTimeout" | "maxConversations" | "project" | "onEvent"
>;

/** A change may run several times, so it must touch nothing but the conversation. */
type Change<Result> = (conversation: Conversation, attempt: Attempt) => Result;

/** The taps of one adapter: bounded, freed when dropped, and in step with the store. */
export class Pool {
  readonly projects: Projects;
  readonly #options: PoolOptions;
  readonly #tapOptions: TapOptions;
  readonly #timeout: number;
  readonly #capacity: number;
  /** Least recently used first. */
  readonly #live = new Map<string, Conversation>();
  /** The latest keys that were forgotten, so that a late tool call does not start them again. */
  readonly #forgotten = new Set<string>();
  /** The last reason that was told for each key whose requests cannot be read. */
  readonly #unreadable = new Recent<string>();
  readonly #queue = new KeyedQueue();
  /** The last time that the store gave no answer for a conversation. */
  readonly #hangs = new WeakMap<Conversation, Failure>();

  constructor(options: PoolOptions, tapOptions: TapOptions) {
    this.#options = options;
    this.#tapOptions = tapOptions;
    this.#timeout = options.storeTimeout ?? 2000;
    this.#capacity = options.maxConversations ?? 1000;
    this.projects = new Projects(options.store ?? new Map(), this.#timeout);
  }

  peek(key: string): Conversation | undefined {
    return this.#live.get(key);
  }

  /** Runs `work` on a tap that nobody else sees. */
  fresh<Result>(work: (tap: Tap) => Result, { isHeard = true, isChecked = true } = {}): Result {
    const options = isHeard ? this.#optionsFor(undefined) : this.#tapOptions;
    const tap = createTap(isChecked ? options : { ...options, checks: undefined });
    try {
      return work(tap);
    } finally {
      tap.dispose();
    }
  }

  /** Makes a change for the agent. If the store fails, it is made in memory and written later. */
  step<Result>(
    key: string,
    change: Change<Result>,
    checkpoint?: Checkpoint,
  ): Result | Promise<Result> {
    const conversation = this.#open(key);
    const { store, project } = this.#options;
    if (!store && !project && !checkpoint) return change(conversation, newAttempt(false));
    const hangBefore = this.#hangs.get(conversation);
    return this.#inQueue(conversation, async () => {
      // A step that stood in line while the store hung has waited for it already.
      const hang = this.#hangs.get(conversation);
      if (hang && hang !== hangBefore) this.fault(key, hang.failure, hang.error);
      else {
        const outcome = await this.#update(conversation, change, checkpoint);
        if ("result" in outcome) return outcome.result;
      }
      await conversation.local.loadProject();
      const attempt = newAttempt(true);
      const result = conversation.during(attempt, () => change(conversation, attempt));
      if (attempt.commits) conversation.local.keep();
      this.#finish(key, attempt);
      return result;
    });
  }

  /** Gives `work` the tap. It may take long, so it runs outside the queue of requests. */
  withTap<Result>(key: string, work: (tap: Tap) => Result): Promise<Awaited<Result>> {
    const conversation = this.#open(key);
    return this.using(conversation, async (): Promise<Awaited<Result>> => {
      const recorder = await this.#commit(conversation, ({ local }, attempt) => {
        attempt.commits = false;
        if (local.hasEnded) conversation.restart();
        return new TapRecorder(local);
      });
      try {
        // `project` is asked again, since another conversation may have added to the memory.
        const isShared = conversation.local.projectId !== undefined;
        const project = isShared ? (await this.#project(key)).options : {};
        const id = project[SHARED]?.id;
        if (id === undefined) return await work(recorder.tap);
        return await this.projects.withTap(
          id,
          { ...this.#optionsFor(key), ...project },
          recorder,
          work,
        );
      } finally {
        await this.#storeRecorded(conversation, recorder).finally(() => recorder.end());
      }
    });
  }

  /** Replaces what is stored with an empty conversation, which every worker then takes up. */
  async erase(key: string): Promise<void> {
    const id = this.#options.project && (await this.#project(key)).options[SHARED]?.id;
    if (!this.#options.store) this.forget(key);
    else {
      await this.#commit(this.#open(key), (conversation) => {
        conversation.restart({ isErased: true });
        conversation.local.notes.isErased = true;
        conversation.local.touch();
      });
    }
    if (id === undefined) return;
    const project = this.fresh((tap) => internalsOf(tap).newProject());
    project.core.forget(key);
    await this.projects.sync(id, project).finally(() => project.dispose());
  }

  forget(key: string): void {
    const conversation = this.#live.get(key);
    if (conversation) conversation.isForgotten = true;
    this.#drop(key);
    this.#forgotten.add(key);
    for (const oldest of this.#forgotten) {
      if (this.#forgotten.size <= this.#capacity) break;
      this.#forgotten.delete(oldest);
    }
  }

  dispose(): void {
    for (const key of this.#live.keys()) this.#drop(key);
  }

  fault(key: string | undefined, reason: FaultEvent["reason"], error: unknown): void {
    this.emit({ type: "fault", reason, error, key });
  }

  emit(event: AdapterEvent): void {
    const cause = unreadableBecause(event);
    if (cause !== undefined) {
      // The conversation's next request will be just as unreadable.
      if (this.#unreadable.get(event.key ?? "") === cause) return;
      this.#unreadable.set(event.key ?? "", cause);
    }
    // A listener that throws or rejects is no reason to stop a request.
    new Promise((resolve) => resolve(this.#options.onEvent?.(event))).catch(() => {});
  }

  async #storeRecorded(conversation: Conversation, recorder: TapRecorder): Promise<void> {
    if (!recorder.hasUnsavedChanges) return;
    const { key, local } = conversation;
    await this.#inQueue(conversation, async () => {
      const outcome = await this.#update(conversation, () => {
        if (this.peek(key) === conversation) return recorder.apply();
        throw tapError("DISPOSED", "the change was not stored: its tap was freed meanwhile");
      });
      if ("error" in outcome) {
        recorder.takeBack();
        throw outcome.error;
      }
      if (this.#options.store) return;
      // The change waits in memory for the host's next checkpoint, which may hold a newer snapshot.
      local.keep();
      conversation.backlog.noteHostCalls(recorder.plainChanges);
    });
  }

  /** Makes a change for the host, who is told if it cannot be stored. */
  #commit<Result>(conversation: Conversation, change: Change<Result>) {
    return this.#inQueue(conversation, async () => {
      const outcome = await this.#update(conversation, change);
      if ("result" in outcome) return outcome.result;
      throw outcome.error;
    });
  }

  async #update<Result>(
    conversation: Conversation,
    change: Change<Result | Promise<Result>>,
    checkpoint?: Checkpoint,
  ): Promise<UpdateResult<Result>> {
    const { key, local } = conversation;
    const storedValue = this.#storedValueOf(conversation, checkpoint);
    let attempt = newAttempt(false);
    const guarded: LocalCopy = {
      load: (stored) => (storedValue ? local.load(stored) : local.loadProject()),
      unsaved: () =>
        storedValue && attempt.commits && !conversation.isForgotten ? local.unsaved() : undefined,
      saved: () => local.saved(),
      undo: () => local.undo(),
    };
    const outcome = await update(storedValue ?? NOWHERE, guarded, () => {
      attempt = newAttempt(false);
      return conversation.during(attempt, () => change(conversation, attempt));
    });
    if ("result" in outcome) this.#finish(key, attempt);
    else {
      if (outcome.error instanceof NoAnswer) this.#hangs.set(conversation, outcome);
      this.fault(key, outcome.failure, outcome.error);
    }
    return outcome;
  }

  #finish(key: string, attempt: Attempt): void {
    attempt.onSuccess?.();
    if (this.#options.onEvent) for (const event of attempt.events) this.emit({ ...event, key });
  }

  /** The `store` option comes before a checkpoint. */
  #storedValueOf(
    conversation: Conversation,
    checkpoint: Checkpoint | undefined,
  ): StoredValue | undefined {
    const { store } = this.#options;
    if (!store) return checkpoint && valueInCheckpoint(checkpoint);
    // A write that lands late may replace a newer value. An update with no change puts that back.
    const repair = () => void this.#commit(conversation, () => {}).catch(() => {});
    return valueInStore(store, `shouldertap:${conversation.key}`, this.#timeout, repair);
  }

  #inQueue<Result>(conversation: Conversation, job: () => Promise<Result>): Promise<Result> {
    return this.using(conversation, () => this.#queue.take(conversation.key, job));
  }

  /** Keeps a conversation from eviction until `job` is done. */
  async using<Result>(conversation: Conversation, job: () => Promise<Result>): Promise<Result> {
    conversation.uses += 1;
    try {
      return await job();
    } finally {
      conversation.uses -= 1;
      const isDropped = this.peek(conversation.key) !== conversation;
      if (isDropped && conversation.uses === 0) conversation.local.dispose();
    }
  }

  #open(key: string): Conversation {
    const conversation = this.#live.get(key) ?? this.#create(key);
    this.#live.delete(key);
    for (const [oldest, { uses }] of this.#live) {
      if (this.#live.size < this.#capacity) break;
      if (uses > 0) continue;
      this.#drop(oldest);
      this.emit({ type: "evicted", key: oldest });
    }
    this.#live.set(key, conversation);
    return conversation;
  }

  #create(key: string): Conversation {
    const conversation = new Conversation(key, {
      options: this.#optionsFor(key),
      hasStore: this.#options.store !== undefined,
      project: this.#options.project && ((isRetry) => this.#project(key, isRetry)),
      onDamage: (error) => this.fault(key, "snapshot", error),
    });
    conversation.local.hasEnded = this.#forgotten.delete(key);
    return conversation;
  }

  #drop(key: string): void {
    this.#live.get(key)?.local.dispose();
    this.#live.delete(key);
  }

  async #project(key: string, isRetry = false): Promise<ProjectAnswer> {
    try {
      const given = await within(this.#timeout, "project", this.#options.project?.(key));
      const { id, ...project } = given ?? {};
      createTap(typeof given === "object" ? project : given).dispose();
      if (id === undefined) return { options: project, hasFailed: false };
      if (typeof id === "string" && id !== "") {
        return { options: { ...project, [SHARED]: { id, key } }, hasFailed: false };
      }
      throw tapError("INVALID_OPTION", "a project's id must be a non-empty string");
    } catch (error) {
      if (!isRetry) this.fault(key, "callback", error);
      // Without the project's memory, a hint would be noise, and `accept` would give a text that
      // lacks every earlier rule.
      const memory = () => {
        throw error;
      };
      return { options: { hints: false, memory }, hasFailed: true };
    }
  }

  #optionsFor(key: string | undefined): TapOptions {
    if (!this.#options.onEvent) return this.#tapOptions;
    return { ...this.#tapOptions, onEvent: (event) => this.emit({ ...event, key }) };
  }
}

function unreadableBecause(event: AdapterEvent): string | undefined {
  if (event.type === "skipped" && event.reason === "no-messages") return event.reason;
  const isRefused = event.type === "fault" && event.reason === "request";
  return isRefused && event.error instanceof Error ? event.error.message : undefined;
}

/** Stands in for the store of a conversation that lives only in memory. */
const NOWHERE: StoredValue = { read: async () => undefined, write: async () => true };

const newAttempt = (isOffline: boolean): Attempt => ({ isOffline, events: [], commits: true });
