import { SHARED, type SharedOption } from "../../companion/internals.js";
import { tapError } from "../../errors.js";
import { createTap } from "../../index.js";
import type { Tap, TapOptions } from "../../types.js";
import { Versions, type Version } from "./versions.js";
import { TapInstance } from "./tap-instance.js";
import type { Reply } from "./types.js";
import type { LocalCopy } from "./update.js";

/** What is stored of a history that the provider holds, so that any worker can go on with it. */
interface HeldNotes {
  /** Replies with task calls that a later request may follow without showing them. */
  replies?: Pick<Reply, "id" | "calls">[] | undefined;
  lastReplyId?: string | undefined;
  /** The latest replies that ask something of the request which follows them. */
  terms?: Terms[] | undefined;
  /** The host's texts that went out in an Anthropic thread, each with the call that it followed. */
  threadReminders?: { callId: string; block: Block }[] | undefined;
}

export interface Terms {
  replyId: string;
  /** Items of the history have added these tools, so they are on offer without being listed. */
  addedTools: readonly string[];
  takesOnlyResults: boolean;
}

/** A block in the content of an Anthropic message. */
export interface Block {
  type: string;
  tool_use_id?: string;
}

/** What the adapter itself stores beside the snapshot. */
export interface Notes extends HeldNotes {
  /** A hash of the reply that ended the last turn, until the next turn begins. */
  closingReply?: number | undefined;
  /** The host has given a text or a list that no request has taken yet. */
  hostInputWaits?: true | undefined;
  /** The key was erased, and its next user has made no request yet. */
  isErased?: true | undefined;
}

/** The options that the host's `project` gave, or those that stand in for them if it failed. */
export interface ProjectAnswer {
  options: TapOptions & SharedOption;
  hasFailed: boolean;
}

export interface TapSetup {
  options: TapOptions;
  hasStore: boolean;
  /** More options, asked for again whenever another worker's snapshot is opened. */
  project: ((isRetry: boolean) => Promise<ProjectAnswer>) | undefined;
  onDamage: (error: unknown) => void;
  /** Called after another worker's snapshot, written at `time`, was opened. */
  onNews: (time: number) => void;
}

/** The state of a tap at the moment when a write began. */
interface Capture {
  version: Version | undefined;
  instance: TapInstance;
  counters: { revision: number; changes: number };
}

/** What a host can do to a tap that no history would show to another worker. */
const HOST_CHANGES = [
  "remind",
  "setTasks",
  "compacted",
  "accept",
  "dismiss",
  "undismiss",
  "refreshSummary",
];

/** This process's tap for one conversation, kept in step with the stored snapshot. */
export class LocalTap implements LocalCopy {
  /** Where the tap has its list from. A snapshot may be behind the history; a request is not. */
  source: "snapshot" | "damaged" | "request" = "snapshot";
  /** The key was forgotten, or its value has gone from the store. Nothing is written meanwhile. */
  hasEnded = false;
  /** The tap has a change that was left unwritten on purpose. The next request undoes it. */
  isProvisional = false;
  notes: Notes = {};

  #versions: Versions;
  #project: ProjectAnswer | undefined;
  /** A further call of a `project` that failed. It has the answer once that has come. */
  #retry: { answer?: ProjectAnswer } | undefined;
  #instance: TapInstance | undefined;
  /** The instance's counters when it equalled `Versions.current`. */
  #kept = { revision: 0, changes: 0 };
  #writing: Capture | undefined;
  /** Set while the stored snapshot is from a later release, as during a rolling upgrade. */
  #refusal: Error | undefined;

  constructor(private readonly setup: TapSetup) {
    this.#versions = new Versions(setup.hasStore);
  }

  get instance(): TapInstance {
    return this.#instance ?? this.#open();
  }

  get tap(): Tap {
    return this.instance.tap;
  }

  /** Tells this conversation from later ones under the key. Unknown until it is stored. */
  get id(): string | undefined {
    return this.#versions.confirmed?.id;
  }

  get projectId(): string | undefined {
    return this.#refusal ? undefined : this.#project?.options[SHARED]?.id;
  }

  async load(stored: string | undefined): Promise<void> {
    const isNews = this.#versions.read(stored);
    if (stored !== undefined) this.hasEnded = false;
    else if (this.setup.hasStore && this.#versions.confirmed) this.hasEnded = true;
    if (isNews) this.#project = this.#retry = undefined;
    await this.loadProject();
    if (this.#refusal && stored === undefined) {
      // The later release's value has expired or was deleted.
      this.#refusal = undefined;
      this.restart();
    }
    if (isNews) {
      this.source = "snapshot";
      this.#open();
      if (!this.#refusal) this.setup.onNews(this.#versions.current?.time ?? 0);
    }
    // Each request then starts from its history alone, so that all such workers send the same.
    if (this.#refusal) this.isProvisional = true;
  }

  async loadProject(): Promise<void> {
    if (this.#project?.hasFailed) this.#retryProject();
    this.#project ??= await this.setup.project?.(false);
  }

  /** Notes a change that the tap's revision may not show. */
  touch(): void {
    this.instance.changes += 1;
  }

  unsaved(): string | undefined {
    if (this.hasEnded || this.#refusal || !this.#instance) return undefined;
    this.#writing = this.#capture();
    const { version } = this.#writing;
    return version === this.#versions.current && this.#versions.isStored
      ? undefined
      : version?.text;
  }

  saved(): void {
    if (!this.#writing) return;
    const { version, instance, counters } = this.#writing;
    this.#versions.current = this.#versions.confirmed = version;
    this.#kept = counters;
    this.isProvisional = false;
    instance.savedChanges = counters.changes;
  }

  /** Makes the tap's present state the one that `undo` returns to, although the store lacks it. */
  keep(): void {
    if (this.#refusal) return void (this.isProvisional = true);
    ({ version: this.#versions.current, counters: this.#kept } = this.#capture());
    this.isProvisional = false;
  }

  undo(): void {
    this.#open();
  }

  /** Starts empty, as a new conversation. */
  restart({ isErased = false } = {}): void {
    if (this.#refusal) throw this.#refusal;
    this.#versions.restart(isErased);
    this.hasEnded = false;
    this.source = "snapshot";
    this.#open();
  }

  /** Frees an instance that has been replaced, unless a `withTap` call is still using it. */
  release(instance: TapInstance): void {
    if (instance !== this.#instance && instance.recorders === 0) instance.tap.dispose();
  }

  dispose(): void {
    this.#instance?.tap.dispose();
    this.#instance = undefined;
  }

  /** Asks in the background, so that a `project` that hangs delays only the first request. */
  #retryProject(): void {
    const answer = this.#retry?.answer;
    if (!this.#retry || answer?.hasFailed) {
      const retry: { answer?: ProjectAnswer } = (this.#retry = {});
      void this.setup.project?.(true).then((given) => (retry.answer = given));
    } else if (answer && this.instance.recorders === 0) {
      // A tap takes its project when it is made, so a new one carries the state on.
      if (!this.isProvisional) this.keep();
      [this.#project, this.#retry, this.source] = [answer, undefined, "snapshot"];
      this.#open();
    }
  }

  #capture(): Capture {
    const { instance } = this;
    const counters = { revision: instance.tap.status().revision, changes: instance.changes };
    const isSame =
      counters.revision === this.#kept.revision && counters.changes === this.#kept.changes;
    const version = isSame
      ? this.#versions.current
      : this.#versions.next(instance.tap.snapshot(), this.notes);
    return { version, instance, counters };
  }

  /** Replaces the tap with one made from the current version. */
  #open(): TapInstance {
    const options = { ...this.setup.options, ...this.#project?.options };
    const text = this.#versions.current?.text;
    const former = this.#instance;
    let isDamaged = false;
    try {
      const { adapter, ...snapshot } = JSON.parse(text ?? "{}");
      this.#instance = new TapInstance(text === undefined ? options : { ...options, snapshot });
      this.notes = { ...adapter?.notes };
      this.#refusal = undefined;
    } catch (error) {
      const refusal = refusalOf(text, error);
      if (refusal ? !this.#refusal : this.source !== "damaged") this.setup.onDamage(error);
      this.#instance = refusal ? unstorable(this.setup.options, refusal) : new TapInstance(options);
      this.notes = {};
      this.#refusal = refusal;
      isDamaged = !refusal;
      if (isDamaged) this.source = "damaged";
    }
    this.#kept = { revision: this.tap.status().revision, changes: isDamaged ? -1 : 0 };
    this.isProvisional = false;
    if (former) this.release(former);
    return this.#instance;
  }
}

/** The error with which changes are refused, if `text` is a snapshot in a newer format. */
function refusalOf(text: string | undefined, cause: unknown): Error | undefined {
  const tap = createTap();
  try {
    const { version } = JSON.parse(text ?? "{}");
    if (!Number.isInteger(version) || version <= tap.snapshot().version) return undefined;
    const reason = `the stored snapshot has version ${version}, from a later release`;
    return tapError("BAD_SNAPSHOT", `the change was not stored: ${reason}`, cause);
  } catch {
    return undefined;
  } finally {
    tap.dispose();
  }
}

/** A tap for a key whose snapshot is too new. It refuses what only a store could keep. */
function unstorable(options: TapOptions, refusal: Error): TapInstance {
  const instance = new TapInstance({ ...options, hints: false });
  const refuse = () => {
    throw refusal;
  };
  const refused = Object.fromEntries(HOST_CHANGES.map((name) => [name, refuse]));
  Object.assign(instance.tap, refused, { onStop: () => null, checkToolCall: () => null });
  return instance;
}
