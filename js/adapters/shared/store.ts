import type { Store } from "./types.js";

/** A snapshot that the host keeps with its own state: what it has, and what it should have. */
export interface Checkpoint {
  stored: string | undefined;
  update?: string | undefined;
}

/** The place of one value in a store. */
export interface Slot {
  read(): Promise<string | undefined>;
  write(value: string): Promise<unknown>;
}

/** The copy in memory of one stored value. */
export interface Replica {
  /** Catches up with what the store holds. */
  load(stored: string | undefined): void;
  /** The value to write, if the store lacks something. */
  unsaved(): string | undefined;
}

export interface StoreFailure {
  reason: "store-read" | "store-write";
  error: unknown;
}

/**
 * The one way in which stored state changes: load, apply, commit. `apply` runs even if the store
 * cannot be read, and is told so. Nothing is written then, because the store may know more.
 */
export async function update<Result>(
  slot: Slot,
  replica: Replica,
  apply: (unread?: StoreFailure) => Result,
  onFailure: (failure: StoreFailure) => void,
): Promise<Result> {
  let stored;
  try {
    stored = await slot.read();
  } catch (error) {
    onFailure({ reason: "store-read", error });
    return apply({ reason: "store-read", error });
  }
  replica.load(stored);
  const result = apply();
  const value = replica.unsaved();
  if (value) await slot.write(value).catch((error) => onFailure({ reason: "store-write", error }));
  return result;
}

export function storeSlot(store: Store, key: string, timeout: number): Slot {
  const name = `shouldertap:${key}`;
  return {
    async read() {
      const value = (await within(timeout, store.get(name))) ?? undefined;
      // Some clients parse whatever looks like JSON.
      return value === undefined || typeof value === "string" ? value : JSON.stringify(value);
    },
    write: async (value) => within(timeout, store.set(name, value)),
  };
}

function within(milliseconds: number, answer: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`the store gave no answer in ${milliseconds} ms (storeTimeout)`)),
      milliseconds,
    );
    Promise.resolve(answer)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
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
