// The one way in which stored state changes: load, apply, commit. It knows nothing of taps.

import { tapError } from "../../errors.js";

/** The place of one value in a store. */
export interface Slot {
  read(): Promise<string | undefined>;
  /** `false` if somebody else has changed the value from `expected`. */
  write(value: string, expected: string | undefined): Promise<boolean>;
}

/** The copy in memory of one stored value. */
export interface Replica {
  /** Catches up with what the store holds. */
  load(stored: string | undefined): Promise<void>;
  /** The value to write, if the store lacks something. */
  unsaved(): string | undefined;
  /** That value was written. */
  saved(): void;
  /** It was not, so the change is taken back. */
  undo(): void;
}

export interface Failure {
  failure: "store-read" | "store-write";
  error: unknown;
}

export type UpdateResult<Result> = { result: Result } | Failure;

const ATTEMPTS = 10;

/**
 * Stores what `apply` does to the replica, or else leaves the replica as it was. If another worker
 * writes first, `apply` runs again on what that one wrote, so it must change nothing else.
 */
export async function update<Result>(
  slot: Slot,
  replica: Replica,
  apply: () => Result | Promise<Result>,
): Promise<UpdateResult<Result>> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    // A pause of random length keeps two workers from colliding again and again.
    if (attempt > 1) await new Promise((go) => setTimeout(go, Math.random() * 2 ** attempt));
    let stored;
    try {
      stored = await slot.read();
    } catch (error) {
      return { failure: "store-read", error };
    }
    await replica.load(stored);
    const result = await apply();
    const value = replica.unsaved();
    if (value === undefined) return { result };
    try {
      if (await slot.write(value, stored)) {
        replica.saved();
        return { result };
      }
    } catch (error) {
      replica.undo();
      return { failure: "store-write", error };
    }
    replica.undo();
  }
  return { failure: "store-write", error: conflict(`others wrote first ${ATTEMPTS} times`) };
}

export function conflict(cause: string): Error {
  return tapError("CONFLICT", `the change was not stored: ${cause}`);
}

/** Runs the jobs of one key in order, so that a read never overtakes a write. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  async take<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const turn = this.#last.get(key)?.then(job, job) ?? job();
    this.#last.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(key) === turn) this.#last.delete(key);
    }
  }
}
