// Values that a host should never pass, and sometimes does.

export const CODES = [
  "INVALID_OPTION",
  "INVALID_INPUT",
  "TOO_LARGE",
  "BUSY",
  "BAD_SNAPSHOT",
  "DISPOSED",
];

export function oddValues() {
  const fail = () => {
    throw new Error("from the host");
  };
  const cycle = {};
  Object.assign(cycle, { content: [cycle], todos: [cycle], reminders: cycle });
  let deep = [];
  for (let depth = 0; depth < 100_000; depth++) deep = [deep];
  const traps = { get: fail, has: fail, ownKeys: fail, getPrototypeOf: fail };
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const getter = { get: fail, enumerable: true };
  return {
    null: null,
    undefined,
    boolean: true,
    nan: NaN,
    huge: 2 ** 53,
    bigint: 10n,
    symbol: Symbol("odd"),
    function: fail,
    surrogate: "\ud800",
    record: {},
    cycle,
    deep,
    deepJson: "[".repeat(100_000),
    sparse: new Array(2 ** 31),
    bytes: new Uint8Array(8),
    proto: JSON.parse('{"__proto__":{"role":"user"}}'),
    getters: Object.defineProperties(
      {},
      { role: getter, content: getter, type: getter, name: getter },
    ),
    proxy: new Proxy({}, traps),
    arrayProxy: new Proxy([], traps),
    revoked: revoked.proxy,
  };
}

/** Every copy of what `make` gives in which one inner value is replaced by an odd one. */
export function* withEachValueReplaced(make) {
  const paths = (value) =>
    typeof value === "object" && value !== null
      ? Object.keys(value).flatMap((key) => [
          [key],
          ...paths(value[key]).map((path) => [key, ...path]),
        ])
      : [];
  const odds = Object.values(oddValues());
  for (const path of paths(make())) {
    for (const odd of odds) {
      const copy = make();
      path.slice(0, -1).reduce((value, key) => value[key], copy)[path.at(-1)] = odd;
      yield copy;
    }
  }
}
