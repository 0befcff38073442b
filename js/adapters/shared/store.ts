import { includesWrite } from "./versions.js";
import type { Store } from "./types.js";
import type { StoredValue } from "./update.js";

/** A snapshot that the host keeps with its own state: what it has, and what it should have. */
export interface Checkpoint {
  stored: string | undefined;
  update?: string | undefined;
}

export function valueInCheckpoint(checkpoint: Checkpoint): StoredValue {
  return {
    read: async () => checkpoint.stored,
    async write(value) {
      checkpoint.update = value;
      return true;
    },
  };
}

/** `onLateWrite` is called when a write gets through after its time limit. */
export function valueInStore(
  store: Store,
  name: string,
  timeout: number,
  onLateWrite: () => void,
): StoredValue {
  const read = async () => textOf(await within(timeout, "the store", store.get(name)));
  const written = (answer: unknown) =>
    within(timeout, "the store", answer).catch((error) => {
      Promise.resolve(answer).then(onLateWrite, () => {});
      throw error;
    });

  async function compareAndSet(value: string, expected: string | undefined) {
    const answer = await written(store.compareAndSet?.(name, expected, value));
    if (typeof answer !== "boolean") throw new Error("compareAndSet must give true or false");
    // A client that reconnects may send a write twice, and report only the second answer.
    return answer || includesWrite(await read(), value);
  }

  /** Looking before and after the write catches most races, though not all. */
  async function setAndCheck(value: string, expected: string | undefined) {
    const before = store.get(name);
    // With no await between the two calls, a synchronous store has no race at all.
    const isAsync = typeof Object(before).then === "function";
    const found = isAsync ? await within(timeout, "the store", before) : before;
    if (textOf(found) !== expected) return false;
    // Keyv reports a failed write in this way.
    if ((await written(store.set(name, value))) === false) throw new Error("set gave false");
    const after = await read().catch(() => value);
    // A replicated database may still show the old value.
    return after === expected || includesWrite(after, value);
  }

  return { read, write: store.compareAndSet ? compareAndSet : setAndCheck };
}

/** Some clients parse whatever looks like JSON, and some give bytes. */
function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The error of an answer that did not come within `storeTimeout`. */
export class NoAnswer extends Error {}

export function within<Answer>(
  milliseconds: number,
  asked: string,
  answer: Answer | PromiseLike<Answer>,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new NoAnswer(`${asked} gave no answer in ${milliseconds} ms (storeTimeout)`)),
      milliseconds,
    );
    Promise.resolve(answer)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
