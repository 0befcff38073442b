import assert from "node:assert/strict";
import { test } from "node:test";
import { MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import {
  anthropicPromptCachingMiddleware,
  createAgent,
  initChatModel,
  modelRetryMiddleware,
  summarizationMiddleware,
  todoListMiddleware,
  toolStrategy,
} from "langchain";
import { shouldertap } from "shouldertap/langchain";
import { z } from "zod";
import { assertAppendOnly, assertClean, remindedAt, remindersIn, serve } from "./checks.mjs";
import * as host from "./hosts/langchain.mjs";
import { HINT, prove, proveContinuation, proveHint, proveLongLoop, summaryFor } from "./proof.mjs";
import { EARLY_STOP, planThenWork, subjects, work } from "./server/scripts.mjs";

prove(host);

const thread = { configurable: { thread_id: "a" }, recursionLimit: 200 };

const summariser = (url) =>
  summarizationMiddleware({
    model: host.modelOf(url, "mistral"),
    trigger: { messages: 10 },
    keep: { messages: 2 },
  });
const summarising = (script) => (request) =>
  request.lane === "aside" ? { text: summaryFor("a") } : script(request);

test("beside the caching and retry middleware", (t) => {
  const beside = [anthropicPromptCachingMiddleware(), modelRetryMiddleware()];
  return proveLongLoop(t, host.start, { wire: "anthropic", beside });
});

test("after a restart and a summary, the checkpointer brings back the tasks", async (t) => {
  const script = planThenWork(7);
  const server = await serve(
    t,
    summarising((r) => (r.step === 4 ? { text: "Pausing." } : script(r))),
  );
  const setup = { url: server.url, wire: "mistral", disk: new Map() };
  await host.start(setup).turn("a", "[chat a] Go.");
  const restarted = host.start({ ...setup, beside: [summariser(server.url)] });
  await restarted.turn("a", "Go on.");

  const after = server.lane("a").filter(({ text }) => text.includes("half done"));
  assert.ok(!after[0].text.includes("Updated todo list"), "the plan has left the history");
  assert.deepEqual(remindedAt(server.lane("a")), [after[0].step]);
  for (const subject of subjects("a")) assert.ok(remindersIn(after[0])[0].includes(subject));
  assertAppendOnly(after);
  assert.deepEqual(server.lane("a", "aside").flatMap(remindersIn), []);
  assertClean(await restarted.stored("a"));
});

test("a summary leads to a hint from a chat model", (t) =>
  proveHint(t, summarising(planThenWork(7)), async ({ url }, given) => {
    const options = { ...given, llm: host.modelOf(url, "mistral") };
    const setup = { url, wire: "mistral", disk: new Map(), options, beside: [summariser(url)] };
    const { adapter, turn } = host.start(setup);
    await turn("a", "[chat a] Go.");
    return adapter;
  }));

test("a hint that comes during a run stays out of the agent's stream", async (t) => {
  const script = summarising(planThenWork(7));
  const hints = [];
  const server = await serve(t, async (request) => {
    if (request.text.includes("# Session Summary")) return { text: HINT };
    if (request.step === 7) await agent.adapter.settled();
    return script(request);
  });
  const { url } = server;
  const options = { llm: host.modelOf(url, "mistral"), onHint: (hint) => hints.push(hint.content) };
  const setup = { url, wire: "mistral", stream: true, options, beside: [summariser(url)] };
  const agent = host.start({ ...setup, disk: new Map() });
  const streamed = await agent.turn("a", "[chat a] Go.");
  assert.deepEqual(hints, [HINT]);
  assert.ok(streamed.includes(EARLY_STOP) && !streamed.includes(HINT));
});

for (const stream of [false, true]) {
  test(`continueOnStop${stream ? ", streaming" : ""}`, (t) =>
    proveContinuation(t, host.start, { wire: "anthropic", stream }));
}

test("continueOnStop lets a question through", async (t) => {
  const script = planThenWork(9);
  const server = await serve(t, (r) => (r.step === 2 ? { text: "どちらにしますか？" } : script(r)));
  const options = { continueOnStop: true };
  await host
    .start({ url: server.url, wire: "anthropic", disk: new Map(), options })
    .turn("a", "[chat a]");
  assert.equal(server.lane("a").length, 2);
});

function agentOn(server, middleware, more) {
  const model = host.modelOf(server.url, "mistral");
  const all = [todoListMiddleware(), ...middleware];
  return createAgent({ model, tools: [host.work], middleware: all, ...more });
}

test("a model that is given by name is known for placement", async (t) => {
  const server = await serve(t, planThenWork(9));
  const settings = { apiKey: "test", configuration: { baseURL: `${server.url}/v1` } };
  const model = await initChatModel("openai:anthropic/claude-opus-5-5", settings);
  await agentOn(server, [shouldertap()], { model }).invoke({ messages: "[chat a] Go." }, thread);
  assert.equal(server.requests.at(-1).body.messages.at(-1).role, "user");
});

test("structured output arrives, and the result shows no field of ours", async (t) => {
  const script = planThenWork(20);
  const answer = ({ tools }) => ({ calls: [{ name: tools.at(-1), input: { rows: 3 } }] });
  const server = await serve(t, (r) => (r.step === 9 ? answer(r) : script(r)));
  const agent = agentOn(server, [shouldertap({ continueOnStop: true })], {
    responseFormat: toolStrategy(z.object({ rows: z.number() })),
    checkpointer: new MemorySaver(),
  });
  const result = await agent.invoke({ messages: "[chat a] Go." }, thread);
  assert.deepEqual(result.structuredResponse, { rows: 3 });
  assert.deepEqual(remindedAt(server.lane("a")), [9]);
  assertClean(result);
});

test("outer middleware may call the model twice in a step", async (t) => {
  const script = planThenWork(12);
  const server = await serve(t, (r) => script({ ...r, step: Math.ceil(r.step / 2) }));
  const twice = { name: "twice", wrapModelCall: async (r, next) => (await next(r)) && next(r) };
  const agent = agentOn(server, [twice, shouldertap()], { checkpointer: new MemorySaver() });
  await agent.invoke({ messages: "[chat a] Go." }, thread);
  assert.deepEqual(remindedAt(server.lane("a")), [17]);
});

test("two agents that are nodes of one graph keep their lists apart", async (t) => {
  const script = planThenWork(10);
  const second = ({ step }) => (step < 10 ? work() : { text: "Done." });
  const server = await serve(t, (r) => (r.chat === "a" ? script(r) : second(r)));
  const agent = agentOn(server, [shouldertap()]);
  const node = (chat) => async () => void (await agent.invoke({ messages: `[chat ${chat}] Go.` }));
  const graph = new StateGraph(MessagesAnnotation)
    .addSequence([
      ["planner", node("a")],
      ["reviewer", node("b")],
    ])
    .addEdge(START, "planner")
    .compile({ checkpointer: new MemorySaver() });
  await graph.invoke({ messages: [] }, thread);
  assert.deepEqual(remindedAt(server.lane("a")), [9]);
  assert.equal(server.lane("b").length, 10);
  assert.deepEqual(remindedAt(server.lane("b")), []);
});

test("a text that a new process is given joins what the checkpointer holds", async (t) => {
  const script = planThenWork(5);
  const server = await serve(t, (r) => (r.step === 3 ? { text: "Pausing." } : script(r)));
  const setup = { url: server.url, wire: "anthropic", disk: new Map() };
  await host.start(setup).turn("a", "[chat a] Go.");
  const { adapter, turn } = host.start(setup);
  await adapter.withTap("a", (tap) => tap.remind("The branch is frozen."));
  await turn("a", "Go on.");
  await host.start(setup).turn("a", "And on.");
  assert.deepEqual(remindedAt(server.lane("a")), [4]);
  assert.match(remindersIn(server.requests.at(-1)).join(), /frozen/);
  assertAppendOnly(server.lane("a"));
});
