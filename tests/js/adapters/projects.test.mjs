// Conversations and workers that share a project through the store. Every model here is scripted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { HINT, noticing, REPEATED, requestsOf, RULE, SUMMARY } from "../memory/scripted.mjs";
import { open } from "./chat.mjs";

const project = (key) => ({ id: key.split("/")[0] });

/** Answers a moment later, so that workers overlap. */
function slowStore() {
  const values = new Map();
  return {
    values,
    get: async (key) => (await turn(), values.get(key)),
    set: () => assert.fail("compareAndSet comes first"),
    async compareAndSet(key, expected, value) {
      await turn();
      return values.get(key) === expected && Boolean(values.set(key, value));
    },
  };
}

/** A conversation whose every request goes to the worker that `next` gives. */
async function converse(next, key, ...said) {
  for (const messages of requestsOf(...said)) {
    const { send, adapter, faults } = next();
    await send(key, messages);
    await adapter.settled();
    assert.deepEqual(faults(), []);
  }
}

for (const [language, script] of Object.entries(REPEATED)) {
  for (const hasStore of [true, false]) {
    const where = hasStore ? "a new worker for each request" : "one worker with no store";
    test(`${language}: three short conversations give one hint, with ${where}`, async () => {
      const hints = [];
      const store = hasStore ? slowStore() : undefined;
      const onHint = ({ hint }, key) => hints.push([key, hint.rule]);
      const options = { store, project, onHint, llm: noticing(script).llm };
      const only = open(options);
      const next = () => (hasStore ? open(options) : only);
      for (const key of ["shop/0", "shop/1", "blog/2", "shop/2"]) {
        await converse(next, key, script.tasks[key.at(-1)], script.said[key.at(-1)]);
      }
      assert.deepEqual(hints, [["shop/2", script.rule]]);

      const { withTap } = next().adapter;
      const [{ id }] = await withTap("shop/0", (tap) => tap.pendingHints());
      await next().adapter.withTap("shop/1", (tap) => tap.dismiss(id));
      assert.deepEqual(await withTap("shop/0", (tap) => tap.pendingHints()), []);
      assert.equal((await withTap("shop/2", (tap) => tap.usage())).hint.calls, 1);
      for (const [key, value] of store?.values ?? []) {
        assert.equal(value.includes(script.said[0]), key === "shouldertap-project:shop", key);
      }
    });
  }
}

test("a project without an id keeps no words and makes no call", async () => {
  const store = new Map();
  const { llm, prompts } = noticing(REPEATED.English);
  const worker = open({ store, llm, project: () => ({ memory: "" }), onHint() {} });
  for (const words of REPEATED.English.said) await converse(() => worker, words.at(0), words);
  assert.deepEqual(prompts, []);
  assert.doesNotMatch([...store.values()].join(), /draft/);
});

test("workers that find the same hint at the same moment show it once", async () => {
  const options = { store: slowStore(), project, llm: () => HINT };
  const ask = (key) => open(options).adapter.withTap(key, (tap) => tap.onSummaryRefreshed(SUMMARY));
  const hints = await Promise.all(["shop/a", "shop/b", "shop/c"].map(ask));
  assert.equal(hints.flat().length, 1);
  const pending = await open(options).adapter.withTap("shop/d", (tap) => tap.pendingHints());
  assert.deepEqual(
    pending.map(({ id }) => id),
    [hints.flat()[0].hint.id],
  );
});

test("what a conversation decided before it had a project comes along", async () => {
  const options = { store: new Map(), llm: () => HINT };
  await open(options).adapter.withTap("shop/a", async (tap) => {
    tap.dismiss((await tap.onSummaryRefreshed(SUMMARY))[0].hint.id);
  });
  const { withTap } = open({ ...options, project }).adapter;
  const [{ id }] = await withTap("shop/a", (tap) => tap.decisions());
  await withTap("shop/b", (tap) => tap.undismiss(id));
  assert.deepEqual(await withTap("shop/a", (tap) => tap.decisions()), []);
});

test("an accept adds to the memory that the project has now", async () => {
  let memory = "- Old.\n";
  const { withTap } = open({ llm: () => HINT, project: () => ({ id: "shop", memory }) }).adapter;
  const [{ hint }] = await withTap("a", (tap) => tap.onSummaryRefreshed(SUMMARY));
  memory += "- Newer.\n";
  assert.equal(await withTap("a", (tap) => tap.accept(hint.id)), `${memory}- ${RULE}\n`);
});

test("a damaged project is reported, stays as it is, and holds up no request", async () => {
  const store = new Map([["shouldertap-project:shop", "{"]]);
  const { send, adapter, faults } = open({ store, project, llm: () => HINT });
  const [messages] = requestsOf(REPEATED.English.said[0]);
  assert.deepEqual(await send("shop/a", messages), messages);
  await adapter.settled();
  assert.deepEqual([faults(), store.get("shouldertap-project:shop")], [["hint"], "{"]);
});

test("erasing a conversation takes its words out of the project, and leaves the others'", async () => {
  const store = new Map();
  const script = REPEATED.English;
  const worker = open({ store, project, llm: noticing(script).llm, onHint() {} });
  for (const at of [0, 1, 2])
    await converse(() => worker, `shop/${at}`, script.tasks[at], script.said[at]);
  await open({ store, project }).adapter.forget("shop/0", { erase: true });
  const stored = [...store.values()].join();
  assert.deepEqual(
    script.said.map((words) => stored.includes(words)),
    [false, true, true],
  );
  assert.equal((await worker.adapter.withTap("shop/1", (tap) => tap.pendingHints())).length, 1);
});

test("messages that follow a previous_response_id are one conversation, on any worker", async () => {
  const { tasks, said, rule } = REPEATED.English;
  const { llm, prompts } = noticing(REPEATED.English);
  const hints = [];
  const options = { store: slowStore(), project, llm, onHint: ({ hint }) => hints.push(hint.rule) };
  async function converseHeld(key, ...words) {
    for (const [at, content] of words.entries()) {
      const { adapter, faults } = open(options);
      const follows = at > 0 && { previous_response_id: `${key}-${at}` };
      await adapter("http://127.0.0.1/v1/responses", {
        method: "POST",
        headers: { "x-shouldertap-key": key },
        body: JSON.stringify({ model: "gpt-4.1", input: [{ role: "user", content }], ...follows }),
      });
      await adapter.settled();
      assert.deepEqual(faults(), []);
    }
  }
  await converseHeld("shop/0", ...said);
  await converseHeld("shop/1", tasks[1], said[1]);
  assert.deepEqual(prompts, []);
  await converseHeld("shop/2", tasks[2], said[2]);
  assert.deepEqual(hints, [rule]);
  assert.equal(prompts[0].match(/^Conversation \d+:/gm).length, 3);
});
