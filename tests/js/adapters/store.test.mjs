import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { historyAt, open, reminded } from "./chat.mjs";
import { flaky } from "./stores.mjs";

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

test("a request's write that failed is made at the next request", async () => {
  const store = flaky();
  const { send, faults } = open({ store });
  store.failing = ["set"];
  await send("a", historyAt(3));
  assert.deepEqual(faults(), ["store-write"]);
  store.failing = [];
  await send("a", historyAt(4));
  const [sent] = await open({ store }).send("a", [{ role: "user", content: "Summary." }]);
  assert.match(sent.content, /Write the parser/);
});

test("a value that release 0.1 stored opens whole, and is written on", async () => {
  const { stored, sent } = JSON.parse(readFileSync(new URL("stored-by-0.1.json", import.meta.url)));
  const store = flaky({ atomic: true });
  store.values.set("shouldertap:a", stored);
  for (const number of [11, 12]) {
    const { adapter, send, faults } = open({ store });
    const next = await send("a", historyAt(number));
    assert.deepEqual(next.slice(0, sent.length), sent);
    assert.deepEqual(reminded(next), [5, 9, 11]);
    assert.equal((await adapter.withTap("a", (tap) => tap.pendingHints())).length, 1);
    assert.deepEqual(faults(), []);
  }
});

test("a memory that is a string follows each accept", async () => {
  const replies = ["Cents keep coming up; worth keeping?", "UTC dates recur; save that?"];
  const options = { llm: () => replies.shift(), memory: "", hints: { cooldown: 0 } };
  const { adapter } = open({ store: flaky(), ...options });
  let memory;
  for (const rule of ["Use cents.", "Use UTC."]) {
    const [{ hint }] = await adapter.withTap("a", (tap) => tap.onSummaryRefreshed(`Said: ${rule}`));
    memory = await adapter.withTap("a", (tap) => tap.accept(hint.id, { rule }));
  }
  assert.match(memory, /Use cents[^]*Use UTC/);
});

test("a store that never answers costs only its time limit", async () => {
  const never = () => new Promise(() => {});
  const { send, events } = open({ store: { get: never, set: never }, storeTimeout: 5 });
  assert.deepEqual(reminded(await send("a", historyAt(10))), [9]);
  assert.match(events.find(({ type }) => type === "fault").error.message, /storeTimeout/);
});

test("ten requests on one key share one wait for a store that hangs", async () => {
  const values = new Map();
  let [hangs, waits] = [true, 0];
  const get = (name) => (hangs ? new Promise(() => waits++) : values.get(name));
  const { send } = open({ store: { get, set: values.set.bind(values) }, storeTimeout: 5 });
  const sent = await Promise.all(Array.from({ length: 10 }, () => send("a", historyAt(10))));
  assert.deepEqual([waits, sent.map(reminded)], [1, Array(10).fill([9])]);

  hangs = false;
  assert.deepEqual(reminded(await send("a", historyAt(11))), [9]);
  assert.ok(values.has("shouldertap:a"));
});

for (const damaged of ['{"version":1,"rem', "[]"]) {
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
