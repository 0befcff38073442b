import type { Store } from "./types.js";

/** A snapshot that the host keeps with its own state: what it has, and what it should have. */
export interface Checkpoint {
  stored: string | undefined;
  update?: string | undefined;
}

/** The place of one conversation's snapshot in a store. */
export interface Slot {
  read(): Promise<string | undefined>;
  write(snapshot: string): Promise<unknown>;
}

export function storeSlot(store: Store, key: string, timeout: number): Slot {
  const name = `shouldertap:${key}`;
  return {
    async read() {
      const value = (await within(timeout, store.get(name))) ?? undefined;
      // Some clients parse whatever looks like JSON.
      return value === undefined || typeof value === "string" ? value : JSON.stringify(value);
    },
    write: async (snapshot) => within(timeout, store.set(name, snapshot)),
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
