// Stores that the tests can break, delay and race.

export function deferred() {
  let resolve;
  const promise = new Promise((given) => (resolve = given));
  return { promise, resolve };
}

/** An asynchronous store. `failing` lists "get" and "set"; "set" covers `compareAndSet` too. */
export function flaky({ atomic = false } = {}) {
  const values = new Map();
  let delay;
  async function write(change) {
    if (store.failing.includes("set")) throw new Error("write failed");
    const mine = delay;
    delay = undefined;
    mine?.started.resolve();
    await mine?.released.promise;
    store.writes += 1;
    return change();
  }
  const store = {
    values,
    writes: 0,
    failing: [],
    async get(key) {
      if (store.failing.includes("get")) throw new Error("read failed");
      return values.get(key);
    },
    set: (key, value) => write(() => void values.set(key, value)),
    /** Holds the next write back. `land` lets it through, and waits for what follows from it. */
    delayNextWrite() {
      const mine = (delay = { started: deferred(), released: deferred() });
      const land = () => (mine.released.resolve(), new Promise(setImmediate));
      return { started: mine.started.promise, land };
    },
  };
  if (atomic) {
    store.compareAndSet = (key, expected, value) =>
      write(() => values.get(key) === expected && Boolean(values.set(key, value)));
  }
  return store;
}

/** Each kind of store by name, with a function that makes one. */
export const KINDS = [
  ["get and set", () => flaky()],
  ["compare-and-set", () => flaky({ atomic: true })],
];
