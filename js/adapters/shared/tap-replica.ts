import type { Snapshot, Tap } from "../../types.js";
import type { Replica } from "./store.js";

/** A tap that follows a stored snapshot. */
export class TapReplica implements Replica {
  /** Where the tap has its list from. A snapshot may be behind the history; a request is not. */
  source: "snapshot" | "damaged" | "request" = "snapshot";
  #tap: Tap | undefined;
  /** The values that the tap is known to build on. A write may fail, so there are two. */
  #base: { read?: string | undefined; written?: string | undefined } = {};
  /** The tap's revision when the store last had all of it. */
  #savedRevision: number | undefined;

  constructor(
    private readonly create: (snapshot?: Snapshot) => Tap,
    private readonly onDamage: (error: unknown) => void,
  ) {}

  get tap(): Tap {
    return this.#tap ?? this.#restore(undefined);
  }

  load(stored: string | undefined): void {
    const { read, written } = this.#base;
    if (stored !== undefined && stored !== written && stored !== read) this.#restore(stored);
    // Our last write is missing: it failed, expired, or its step was never committed.
    else if (stored !== written) this.touch();
    this.#base.read = stored;
  }

  /** Notes a change that the tap's revision does not show. */
  touch(): void {
    this.#savedRevision = undefined;
  }

  unsaved(): string | undefined {
    const { revision } = this.tap.status();
    if (revision === this.#savedRevision) return;
    this.#savedRevision = revision;
    const snapshot = JSON.stringify(this.tap.snapshot());
    if (snapshot === this.#base.read && snapshot === this.#base.written) return;
    return (this.#base.written = snapshot);
  }

  dispose(): void {
    this.#tap?.dispose();
    this.#tap = undefined;
    this.#base = {};
  }

  #restore(stored: string | undefined): Tap {
    this.dispose();
    this.#base = { read: stored, written: stored };
    try {
      this.#tap = this.create(stored === undefined ? undefined : JSON.parse(stored));
      this.source = "snapshot";
      this.#savedRevision = this.#tap.status().revision;
    } catch (error) {
      this.onDamage(error);
      this.#tap = this.create();
      this.source = "damaged";
      this.touch();
    }
    return this.#tap;
  }
}
