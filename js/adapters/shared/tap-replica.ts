import { SHARED, type SharedOption } from "../../companion/internals.js";
import { tapError } from "../../errors.js";
import { createTap } from "../../index.js";
import type { Tap, TapOptions } from "../../types.js";
import { Lineage, type Version } from "./lineage.js";
import { TapInstance } from "./tap-instance.js";
import type { Reply } from "./types.js";
import type { Replica } from "./update.js";

/** What the adapter itself stores beside the snapshot. */
export interface Notes {
  /** Replies with task calls that a later request may follow without showing them. */
  replies?: Reply[] | undefined;
  lastReplyId?: string | undefined;
  /** The host has given a text or a list that no request has taken yet. */
  hostInputWaits?: true | undefined;
  /** The key was erased, and its next user has made no request yet. */
  isErased?: true | undefined;
}

export interface TapSetup {
  options: TapOptions;
  hasStore: boolean;
  /** More options, asked for again whenever another worker's snapshot is opened. */
  project: (() => Promise<TapOptions>) | undefined;
  onDamage: (error: unknown) => void;
  /** Called after another worker's snapshot, written at `time`, was opened. */
  onNews: (time: number) => void;
}

/** An instance at one moment. */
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

/** A tap that follows a stored snapshot. */
export class TapReplica implements Replica {
  /** Where the tap has its list from. A snapshot may be behind the history; a request is not. */
  source: "snapshot" | "damaged" | "request" = "snapshot";
  /** Its key was forgotten, or its value has gone from the store. Nothing is written meanwhile. */
  hasEnded = false;
  /** The tap has a change that was left unwritten on purpose. The next request undoes it. */
  isProvisional = false;
  notes: Notes = {};

  #lineage: Lineage;
  #project: (TapOptions & SharedOption) | undefined;
  #instance: TapInstance | undefined;
  /** The instance's counters when it equalled the lineage's current version. */
  #kept = { revision: 0, changes: 0 };
  #writing: Capture | undefined;
  /** Set while the stored snapshot is from a later release, as during a rolling upgrade. */
  #refusal: Error | undefined;

  constructor(private readonly setup: TapSetup) {
    this.#lineage = new Lineage(setup.hasStore);
  }

  get instance(): TapInstance {
    return this.#instance ?? this.#open();
  }

  get tap(): Tap {
    return this.instance.tap;
  }

  /** The same on every worker, and another for the key's next user. Unknown until it is stored. */
  get id(): string | undefined {
    return this.#lineage.confirmed?.id;
  }

  get projectId(): string | undefined {
    return this.#refusal ? undefined : this.#project?.[SHARED]?.id;
  }

  async load(stored: string | undefined): Promise<void> {
    const isNews = this.#lineage.read(stored);
    if (stored !== undefined) this.hasEnded = false;
    else if (this.setup.hasStore && this.#lineage.confirmed) this.hasEnded = true;
    if (isNews) this.#project = undefined;
    await this.loadProject();
    if (this.#refusal && stored === undefined) {
      // The later release's value has expired or was deleted.
      this.#refusal = undefined;
      this.restart();
    }
    if (isNews) {
      this.source = "snapshot";
      this.#open();
      if (!this.#refusal) this.setup.onNews(this.#lineage.current?.time ?? 0);
    }
    // Each request then starts from its history alone, so that all such workers send the same.
    if (this.#refusal) this.isProvisional = true;
  }

  async loadProject(): Promise<void> {
    this.#project ??= await this.setup.project?.();
  }

  /** Notes a change that the tap's revision may not show. */
  touch(): void {
    this.instance.changes += 1;
  }

  unsaved(): string | undefined {
    if (this.hasEnded || this.#refusal || !this.#instance) return undefined;
    this.#writing = this.#capture();
    const { version } = this.#writing;
    return version === this.#lineage.current && this.#lineage.isStored ? undefined : version?.text;
  }

  saved(): void {
    if (!this.#writing) return;
    const { version, instance, counters } = this.#writing;
    this.#lineage.current = this.#lineage.confirmed = version;
    this.#kept = counters;
    this.isProvisional = false;
    instance.savedChanges = counters.changes;
  }

  /** Goes by the tap as it is now, although the store lacks it. `undo` comes back to here. */
  keep(): void {
    if (this.#refusal) return void (this.isProvisional = true);
    ({ version: this.#lineage.current, counters: this.#kept } = this.#capture());
    this.isProvisional = false;
  }

  undo(): void {
    this.#open();
  }

  /** Starts empty, as a new conversation. */
  restart({ isErased = false } = {}): void {
    if (this.#refusal) throw this.#refusal;
    this.#lineage.restart(isErased);
    this.hasEnded = false;
    this.source = "snapshot";
    this.#open();
  }

  /** Frees an instance that has been replaced, unless it is still on loan. */
  release(instance: TapInstance): void {
    if (instance !== this.#instance && instance.loans === 0) instance.tap.dispose();
  }

  dispose(): void {
    this.#instance?.tap.dispose();
    this.#instance = undefined;
  }

  #capture(): Capture {
    const { instance } = this;
    const counters = { revision: instance.tap.status().revision, changes: instance.changes };
    const isSame =
      counters.revision === this.#kept.revision && counters.changes === this.#kept.changes;
    const version = isSame
      ? this.#lineage.current
      : this.#lineage.next(instance.tap.snapshot(), this.notes);
    return { version, instance, counters };
  }

  /** Replaces the tap with one made from the current version. */
  #open(): TapInstance {
    const options = { ...this.setup.options, ...this.#project };
    const text = this.#lineage.current?.text;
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

/** The error for a change to `text`, if it could not be opened because its format is newer. */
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

/** A tap that does only what the history can tell again. */
function unstorable(options: TapOptions, refusal: Error): TapInstance {
  const instance = new TapInstance({ ...options, hints: false });
  const refuse = () => {
    throw refusal;
  };
  const refused = Object.fromEntries(HOST_CHANGES.map((name) => [name, refuse]));
  Object.assign(instance.tap, refused, { onStop: () => null, checkToolCall: () => null });
  return instance;
}
