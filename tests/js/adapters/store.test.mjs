import assert from "node:assert/strict";
import { test } from "node:test";
import { historyAt, open, reminded } from "./chat.mjs";

/** A store whose reads or writes can be made to fail. */
function flaky() {
  const values = new Map();
  const store = {
    values,
    writes: 0,
    failing: [],
    async get(key) {
      if (store.failing.includes("get")) throw new Error("read failed");
      return values.get(key);
    },
    async set(key, value) {
      if (store.failing.includes("set")) throw new Error("write failed");
      store.writes += 1;
      values.set(key, value);
    },
  };
  return store;
}

test("two workers that take turns send what one would", async () => {
  const store = flaky();
  const workers = [open({ store }), open({ store })];
  const alone = open();
  for (let number = 2; number <= 20; number++) {
    const worker = workers[number % 2];
    for (const { adapter } of number === 5 ? [worker, alone] : []) {
      await adapter.withTap("a", (tap) => tap.remind("The build is red."));
    }
    const history = historyAt(number);
    assert.deepEqual(await worker.send("a", history), await alone.send("a", history));
  }
  assert.ok(reminded(await alone.send("a", historyAt(20))).includes(5));
  assert.ok(store.writes < 10, `${store.writes} writes: an idle step needs none`);
});

test("while reads fail, old reminders stay and none is added, then or afterwards", async () => {
  const store = flaky();
  await open({ store }).send("a", historyAt(16));
  const stored = store.values.get("shouldertap:a");

  const { adapter, send, faults } = open({ store });
  store.failing = ["get"];
  assert.deepEqual(reminded(await send("a", historyAt(17))), [9]);
  assert.deepEqual(reminded(await send("a", historyAt(18))), [9]);
  assert.deepEqual(faults(), ["store-read", "store-read"]);
  await assert.rejects(adapter.withTap("a", assert.fail), /read failed/);
  assert.equal(store.values.get("shouldertap:a"), stored, "what was not read is not overwritten");

  store.failing = [];
  assert.deepEqual(reminded(await send("a", historyAt(19))), [9, 19]);
  assert.deepEqual(reminded(await open({ store }).send("a", historyAt(20))), [9, 19]);
});

test("a write that failed is made at the next request", async () => {
  const store = flaky();
  const { adapter, send, faults } = open({ store });
  await send("a", historyAt(2));
  store.failing = ["set"];
  await adapter.withTap("a", (tap) => tap.remind("The build is red."));
  assert.deepEqual(reminded(await send("a", historyAt(3))), [3]);
  assert.deepEqual(faults(), ["store-write", "store-write"]);
  store.failing = [];
  await send("a", historyAt(4));
  assert.deepEqual(reminded(await open({ store }).send("a", historyAt(5))), [3]);
});

test("a store that never answers costs only its time limit", async () => {
  const never = () => new Promise(() => {});
  const { send, events } = open({ store: { get: never, set: never }, storeTimeout: 5 });
  assert.deepEqual(reminded(await send("a", historyAt(10))), [9]);
  assert.match(events.find(({ type }) => type === "fault").error.message, /storeTimeout/);
});

for (const damaged of ['{"version":1,"rem', '{"version":999}', "[]"]) {
  test(`the snapshot ${damaged} gives way to the history`, async () => {
    const store = new Map([["shouldertap:a", damaged]]);
    const { send, faults } = open({ store });
    assert.deepEqual(reminded(await send("a", historyAt(17))), [9]);
    assert.deepEqual(faults(), ["snapshot"]);
    assert.deepEqual(reminded(await open({ store }).send("a", historyAt(18))), [9, 18]);
  });
}

test("a client that parses JSON on its own works too", async () => {
  const values = new Map();
  const store = { get: (key) => values.get(key), set: (key, v) => values.set(key, JSON.parse(v)) };
  await open({ store }).send("a", historyAt(3));
  const [sent] = await open({ store }).send("a", [{ role: "user", content: "Summary." }]);
  assert.match(sent.content, /Write the parser/);
});
