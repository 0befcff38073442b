import assert from "node:assert/strict";
import { test } from "node:test";
import { shouldertap } from "shouldertap/pi";
import { assertAppendOnly, assertClean, remindedAt, remindersIn, serve } from "./checks.mjs";
import * as host from "./hosts/pi.mjs";
import { prove, proveContinuation, proveHint, summaryFor } from "./proof.mjs";
import { planThenWork } from "./server/scripts.mjs";
import { newest } from "./sets.mjs";

prove(host);

const state = { tools: [host.piTool("work"), host.piTool("write_todos")] };

test("as a plain transformContext", async (t) => {
  const server = await serve(t, planThenWork(18));
  const agent = host.agentOf(server.url, "anthropic", { state, transformContext: shouldertap() });
  await agent.prompt("[chat a] Go.");
  assert.deepEqual(remindedAt(server.lane("a")), [9, 17]);
  assertAppendOnly(server.lane("a"));
  assertClean(agent.state.messages);
});

test("a reply that failed, and stays in pi's history, moves no reminder", async (t) => {
  const script = planThenWork(18);
  const server = await serve(t, (r) =>
    r.step === 9 && r.attempt === 1 ? { status: 400 } : script(r),
  );
  const agent = shouldertap().attach(host.agentOf(server.url, "anthropic", { state }));
  await agent.prompt("[chat a] Go.");
  assert.match(agent.state.errorMessage, /scripted failure/);
  await agent.prompt("Try again.");
  assert.equal(agent.state.errorMessage, undefined);
  assertAppendOnly(server.lane("a"));
  assert.equal(remindersIn(server.lane("a").at(-1)).length, 2);
});

test("a compaction by the agent's own transform brings the tasks and a hint", async (t) => {
  const compacted = { role: "compactionSummary", summary: summaryFor("a"), timestamp: 1 };
  const agentOptions = {
    async transformContext(messages) {
      const replies = messages.filter(({ role }) => role === "assistant");
      if (replies.length < 3) return messages;
      const system = messages.filter(({ role }) => role === "system");
      return [...system, compacted, ...messages.slice(messages.indexOf(replies[2]))];
    },
    convertToLlm: (messages) =>
      messages.map((m) => (m === compacted ? { role: "user", content: m.summary } : m)),
  };
  const server = await proveHint(t, planThenWork(6), async ({ url }, given) => {
    const options = { ...given, llm: host.agentOf(url, "mistral") };
    const setup = { url, wire: "mistral", disk: new Map(), options, agentOptions };
    const { adapter, turn } = host.start(setup);
    await turn("a", "[chat a] Go.");
    return adapter;
  });
  assert.deepEqual(remindedAt(server.lane("a")), [4]);
});

test("continueOnStop", { skip: !newest && "pi has finishTurn from 1.0" }, (t) =>
  proveContinuation(t, host.start, { wire: "anthropic", options: { store: new Map() } }),
);

for (const [where, makeStore] of [
  ["without a store", () => undefined],
  ["with a store", () => new Map()],
]) {
  async function afterPlan(t) {
    const script = (r) => (r.chat === "a" ? planThenWork(3)(r) : { text: "Hello." });
    const server = await serve(t, script);
    const taps = shouldertap({ store: makeStore() });
    const agent = taps.attach(host.agentOf(server.url, "mistral", { state, sessionId: "one" }));
    await agent.prompt("[chat a] Go.");
    return { server, agent, open: () => taps.withTap("one", (tap) => tap.tasks().length) };
  }

  test(`after reset, the same session id shows none of the old tasks, ${where}`, async (t) => {
    const { server, agent } = await afterPlan(t);
    agent.reset();
    await agent.prompt("[chat b] Hi.");
    assert.doesNotMatch(server.lane("b")[0].text, /system-reminder/);
  });

  test(`reset and a new session id leave the old session whole, ${where}`, async (t) => {
    const { agent, open } = await afterPlan(t);
    agent.reset();
    agent.sessionId = "two";
    await agent.prompt("[chat b] Hi.");
    assert.equal(await open(), 3);
  });
}
