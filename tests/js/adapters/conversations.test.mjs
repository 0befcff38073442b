import assert from "node:assert/strict";
import { test } from "node:test";
import { shouldertap } from "shouldertap/fetch";
import { historyAt, open, reminded } from "./chat.mjs";

const summary = [{ role: "user", content: "Summary of the work so far." }];

test("without a key, nothing of one request reaches the next", async () => {
  const { send } = open();
  assert.deepEqual(reminded(await send(undefined, historyAt(17))), [9, 17]);
  assert.deepEqual(await send(undefined, summary), summary);
});

test("tasks outlive a compaction under their own key only", async () => {
  const { send } = open();
  await send("a", historyAt(3, "Secret plan"));
  assert.deepEqual(await send("b", summary), summary);
  assert.match((await send("a", summary))[0].content, /Secret plan/);
});

test("a history that cannot be read is told of once for each conversation", async () => {
  const { send, events } = open();
  const odd = [{ speaker: "person", words: "Hi" }];
  for (const key of ["a", "a", "b", "a"]) assert.deepEqual(await send(key, odd), odd);
  assert.deepEqual(
    events.map(({ reason, key }) => [reason, key]),
    [
      ["no-messages", "a"],
      ["no-messages", "b"],
    ],
  );
});

test("a fixed key does not merge conversations that have their own", async () => {
  const { send } = open({ key: "default" });
  await send("a", historyAt(3, "Secret plan"));
  assert.deepEqual(await send("b", summary), summary);
  await send(undefined, historyAt(3, "Own plan"));
  assert.match((await send(undefined, summary))[0].content, /Own plan/);
});

test("a key that is not text is refused, and never shared", async () => {
  const { send, faults } = open({ key: () => Promise.resolve("a") });
  await send(undefined, historyAt(3));
  assert.deepEqual(await send(undefined, summary), summary);
  assert.deepEqual(faults(), ["callback", "callback"]);
});

test("enabled rolls it out to some conversations only", async () => {
  const { send } = open({ enabled: async (key) => key.startsWith("new") });
  assert.deepEqual(await send("old-1", historyAt(9)), historyAt(9));
  assert.deepEqual(reminded(await send("new-1", historyAt(9))), [9]);
});

test("when enabled throws, a known conversation keeps its reminders and gets no new one", async () => {
  let enabled = () => true;
  const { send, faults } = open({ enabled: () => enabled() });
  await send("a", historyAt(16));
  enabled = () => assert.fail("the flag service is down");
  assert.deepEqual(reminded(await send("a", historyAt(17))), [9]);
  assert.deepEqual(await send("unknown", historyAt(9)), historyAt(9));
  assert.deepEqual(faults(), ["callback", "callback"]);
  enabled = () => true;
  assert.deepEqual(reminded(await send("a", historyAt(18))), [9, 18]);
});

test("the least recently used tap is freed, and its reminders are rebuilt", async () => {
  const { adapter, send, events } = open({ maxConversations: 2 });
  const before = await send("a", historyAt(9));
  await send("b", historyAt(9));
  const tapOfB = await adapter.withTap("b", (tap) => tap);
  await send("a", historyAt(9));
  await send("c", historyAt(9));
  const evicted = events.filter(({ type }) => type === "evicted");
  assert.deepEqual(evicted, [{ type: "evicted", key: "b" }]);
  assert.throws(tapOfB.tasks, { code: "DISPOSED" });
  assert.deepEqual(await send("b", historyAt(9)), before);
});

test("a tap that withTap is using is not evicted", async () => {
  const { adapter, send } = open({ maxConversations: 1 });
  await send("a", historyAt(3));
  const tasks = await adapter.withTap("a", async (tap) => {
    await send("b", historyAt(3));
    return tap.tasks();
  });
  assert.equal(tasks.length, 1);
});

test("forget ends a conversation, so that its key can start another", async () => {
  const { adapter, send } = open();
  await send("a", historyAt(3));
  adapter.forget("a");
  assert.deepEqual(await send("a", summary), summary);
});

test("project gives each conversation its own memory", async () => {
  const { adapter } = open({ project: (key) => ({ memory: `Rules of ${key}` }) });
  const background = await adapter.withTap("b", (tap) => tap.background());
  assert.match(background, /Rules of b/);
});

test("showOpenTasks ends a result with the open tasks", async () => {
  const { adapter, send } = open({ showOpenTasks: true });
  await send("a", summary);
  const create = (subject) =>
    adapter.runTaskTool({ name: "TaskCreate", input: { subject, description: "" } }, { key: "a" });
  await create("First");
  assert.match(await create("Second"), /First/);
});

test("a task tool never numbers from 1 because its tap was evicted", async () => {
  const { adapter } = open();
  const call = { name: "TaskCreate", input: { subject: "Next", description: "" } };
  assert.match(await adapter.runTaskTool(call, { key: "a" }), /^Error: .* not loaded/);
});

test("a mistake in the options shows at once, by name", () => {
  for (const options of [
    { maxConversations: 0 },
    { store: {} },
    { key: "" },
    { onHnit() {} },
    { snapshot: { version: 1 } },
    { continueOnStop: true },
  ]) {
    const message = new RegExp(Object.keys(options)[0]);
    assert.throws(() => shouldertap(options), { code: "INVALID_OPTION", message });
  }
});

test("a listener that throws stops nothing", async () => {
  const { send } = open({ onEvent: () => assert.fail("listener") });
  assert.deepEqual(reminded(await send("a", historyAt(9))), [9]);
});
