// The one way in which stored state changes: load, apply, commit. It knows nothing of taps.

import { tapError } from "../../errors.js";

/** One value in a store, or in a checkpoint. */
export interface StoredValue {
  read(): Promise<string | undefined>;
  /** `false` if somebody else has changed the value from `expected`. */
  write(value: string, expected: string | undefined): Promise<boolean>;
}

/** The copy in memory of one stored value. */
export interface LocalCopy {
  /** Catches up with what the store holds. */
  load(stored: string | undefined): Promise<void>;
  /** The value to write, if the store lacks something. */
  unsaved(): string | undefined;
  /** Called when the value from `unsaved` was written. */
  saved(): void;
  /** Called when that write failed. It takes the change back. */
  undo(): void;
}

export interface Failure {
  failure: "store-read" | "store-write";
  error: unknown;
}

export type UpdateResult<Result> = { result: Result } | Failure;

const ATTEMPTS = 10;

/**
 * Stores what `apply` does to the local copy, or else leaves that as it was. If another worker
 * writes first, `apply` runs again on what that one wrote, so it must change nothing else.
 */
export async function update<Result>(
  storedValue: StoredValue,
  local: LocalCopy,
  apply: () => Result | Promise<Result>,
): Promise<UpdateResult<Result>> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    // A pause of random length keeps two workers from colliding again and again.
    if (attempt > 1) await new Promise((go) => setTimeout(go, Math.random() * 2 ** attempt));
    let stored;
    try {
      stored = await storedValue.read();
    } catch (error) {
      return { failure: "store-read", error };
    }
    await local.load(stored);
    const result = await apply();
    const value = local.unsaved();
    if (value === undefined) return { result };
    try {
      if (await storedValue.write(value, stored)) {
        local.saved();
        return { result };
      }
    } catch (error) {
      local.undo();
      return { failure: "store-write", error };
    }
    local.undo();
  }
  return { failure: "store-write", error: conflict(`others wrote first ${ATTEMPTS} times`) };
}

export function conflict(cause: string): Error {
  return tapError("CONFLICT", `the change was not stored: ${cause}`);
}

/** Runs the jobs of one key in order, so that a read never overtakes a write. */
export class KeyedQueue {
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
