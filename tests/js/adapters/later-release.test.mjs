// A rolling upgrade: this release meets a snapshot that a later one has stored.
import assert from "node:assert/strict";
import { test } from "node:test";
import { historyAt, open, reminded } from "./chat.mjs";

const KEY = "shouldertap:a";
const later = (step) => JSON.stringify({ version: 99, step });
const REFUSED = { code: "BAD_SNAPSHOT", message: /not stored.*version 99, from a later release/ };

test("requests go on from the history, nothing is written, and one fault is told", async () => {
  const store = new Map();
  const { send, faults } = open({ store });
  await send("a", historyAt(3));
  for (const number of [8, 9, 10, 18]) {
    store.set(KEY, later(number < 10));
    assert.deepEqual(await send("a", historyAt(number)), await open().send("", historyAt(number)));
    assert.equal(store.get(KEY), later(number < 10));
  }
  assert.deepEqual(reminded(await send("a", historyAt(19))), [9, 17]);
  assert.deepEqual(faults(), ["snapshot"]);
});

test("no reminder goes out that another worker could not rebuild", async () => {
  const { send } = open({ store: new Map([[KEY, later()]]) });
  await send("a", historyAt(3));
  const compacted = [{ role: "user", content: "Summary of the work so far." }];
  assert.deepEqual(await send("a", compacted), compacted);
});

test("the host's changes are refused, and do not turn up later", async () => {
  const store = new Map([[KEY, later()]]);
  const { adapter, send } = open({ store });
  for (const change of [(tap) => tap.remind("Frozen."), (tap) => tap.setTasks([])]) {
    await assert.rejects(adapter.withTap("a", change), REFUSED);
  }
  await assert.rejects(adapter.forget("a", { erase: true }), REFUSED);
  assert.deepEqual(await send("a", historyAt(3)), historyAt(3));
  assert.equal(store.get(KEY), later());
});

test("a change is refused if the later release writes while it is being made", async () => {
  const store = new Map();
  const { adapter, send } = open({ store });
  await send("a", historyAt(3));
  const change = (tap) => (tap.remind("Frozen."), store.set(KEY, later()));
  await assert.rejects(adapter.withTap("a", change), { code: "CONFLICT" });
  assert.equal(store.get(KEY), later());
});

test("the key works again once that snapshot is gone", async () => {
  const store = new Map([[KEY, later()]]);
  const { adapter, send } = open({ store });
  await send("a", historyAt(3));
  store.delete(KEY);
  await adapter.withTap("a", (tap) => tap.remind("Frozen."));
  assert.match((await open({ store }).send("a", historyAt(4))).at(-1).content, /Frozen/);
});
