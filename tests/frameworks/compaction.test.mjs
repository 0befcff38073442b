// The open tasks outlive each framework's own way to shorten a history.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as agents from "@openai/agents";
import { generateText, pruneMessages, stepCountIs, streamText, wrapLanguageModel } from "ai";
import { createMiddleware } from "langchain";
import OpenAI from "openai";
import { shouldertap as forAiSdk } from "shouldertap/ai-sdk";
import { shouldertap as forAgents } from "shouldertap/openai-agents";
import { assertNoRefusal, remindedAt, remindersIn, serve } from "./checks.mjs";
import * as aiSdk from "./hosts/ai-sdk.mjs";
import * as anthropic from "./hosts/anthropic.mjs";
import { MODELS, results, schemas } from "./hosts/common.mjs";
import * as google from "./hosts/google.mjs";
import * as langchain from "./hosts/langchain.mjs";
import * as openai from "./hosts/openai.mjs";
import { modelOf } from "./hosts/openai-agents.mjs";
import { summaryFor } from "./proof.mjs";
import { planThenWork, subjects, work } from "./server/scripts.mjs";

const first = { role: "user", content: "[chat a] Go." };
const second = { role: "user", content: "[chat a] Go on." };

/** The first turn ends at step 4, and the second at step 7. */
const twoTurns = (request) =>
  request.step === 4 ? { text: "Pausing." } : planThenWork(7)(request);

/** The first reminder is at `step` and has every task, and none is added for a while after it. */
function assertListedOnce(server, step) {
  const requests = server.lane("a");
  assertNoRefusal(server);
  assert.deepEqual(remindedAt(requests), [step]);
  const [reminder] = remindersIn(requests.find((request) => request.step === step));
  for (const subject of subjects("a")) assert.ok(reminder.includes(subject));
  const endsInOne = ({ units }) => units.at(-1).includes("<system-reminder>");
  assert.deepEqual(
    requests.filter((it) => it.step > step && endsInOne(it)),
    [],
  );
}

async function aiSdkTurns(t, script, call = generateText) {
  const server = await serve(t, script);
  const store = new Map();
  const tools = { work: aiSdk.plainTool("work"), write_todos: aiSdk.plainTool("write_todos") };
  let middleware;
  const restart = () => (middleware = forAiSdk({ key: "a", store }));
  restart();
  async function turn(messages, settings) {
    const model = wrapLanguageModel({
      model: aiSdk.modelOf(server.url, "openai-chat"),
      middleware,
    });
    const result = await call({ model, tools, messages, stopWhen: stepCountIs(20), ...settings });
    return [...messages, ...(await aiSdk.addedBy(result))];
  }
  const open = () => middleware.withTap("a", (tap) => tap.tasks().length);
  return { server, turn, restart, open, store };
}

for (const [name, call] of Object.entries({ generateText, streamText })) {
  for (const [toolCalls, step] of [
    ["before-last-message", 3],
    ["before-last-4-messages", 4],
  ]) {
    test(`pruneMessages ${toolCalls} in prepareStep: ${name}`, async (t) => {
      const { server, turn, open } = await aiSdkTurns(t, planThenWork(8), call);
      const prepareStep = ({ messages }) => ({ messages: pruneMessages({ messages, toolCalls }) });
      await turn([first], { prepareStep });
      assertListedOnce(server, step);
      assert.equal(await open(), 3);
    });
  }

  test(`pruneMessages between two turns: ${name}`, async (t) => {
    const { server, turn } = await aiSdkTurns(t, twoTurns, call);
    const messages = [...(await turn([first])), second];
    await turn(pruneMessages({ messages, toolCalls: "all" }));
    assertListedOnce(server, 5);
  });
}

test("a worker that did not see the last reply knows it from the store", async (t) => {
  const { server, turn, restart, store } = await aiSdkTurns(t, twoTurns);
  const messages = [...(await turn([first])), second];
  assert.doesNotMatch(store.get("shouldertap:a"), /Pausing/);
  restart();
  await turn(pruneMessages({ messages, toolCalls: "all" }));
  assertListedOnce(server, 5);
});

test("the option compacted marks a history that has lost the last reply too", async (t) => {
  const { server, turn } = await aiSdkTurns(t, twoTurns);
  await turn([first]);
  await turn([first], { providerOptions: { shouldertap: { compacted: true } } });
  assertListedOnce(server, 5);
});

for (const [host, wires] of [
  [openai, ["openai-chat", "openai-responses"]],
  [anthropic, ["anthropic"]],
  [google, google.wires],
]) {
  for (const [wire, stream] of wires.flatMap((wire) => [false, true].map((it) => [wire, it]))) {
    const how = `${wire}${stream ? ", streaming" : ""}`;
    test(`a client that keeps only the first message and the last reply: ${how}`, async (t) => {
      const server = await serve(t, twoTurns);
      const setup = {
        url: server.url,
        wire,
        stream,
        disk: new Map(),
        options: { store: new Map() },
      };
      const { turn, stored } = host.start(setup);
      await turn("a", first.content);
      const [head, last] = [stored("a")[0], stored("a").at(-1)];
      // Claude's thinking is bound to the messages that are cut.
      if (wire === "anthropic") last.content = last.content.filter(({ type }) => type === "text");
      setup.disk.set("a", JSON.stringify([head, last]));
      await host.start(setup).turn("a", second.content);
      assertListedOnce(server, 5);
    });
  }
}

test("going back to before the plan is a rewind, although the last reply said the same", async (t) => {
  const script = (r) => (r.step === 2 ? planThenWork(9)({ ...r, step: 1 }) : { text: "Done." });
  const { server, turn, open } = await aiSdkTurns(t, script);
  const opening = await turn([first]);
  await turn([...opening, second]);
  assert.equal(await open(), 3);
  await turn([...opening, { role: "user", content: "Something else." }]);
  assert.equal(await open(), 0);
  assert.deepEqual(server.requests.flatMap(remindersIn), []);
});

test("LangChain middleware that keeps the first message and the newest step", async (t) => {
  const server = await serve(t, planThenWork(8));
  const trim = createMiddleware({
    name: "trim",
    wrapModelCall(request, handler) {
      const [head, ...rest] = request.messages;
      return handler({ ...request, messages: [head, ...rest.slice(-2)] });
    },
  });
  const setup = { url: server.url, wire: "mistral", disk: new Map(), beside: [trim] };
  await langchain.start(setup).turn("a", first.content);
  assertListedOnce(server, 3);
});

/** As `responses.compact` answers: the person's messages, then one encrypted item. */
const compacting = (script) => (request) => {
  if (!request.path.endsWith("/compact")) return script(request);
  const said = request.body.input.filter(({ role }) => role === "user");
  const output = [
    ...said.map(({ content }, at) => ({
      type: "message",
      id: `msg_kept_${at}`,
      role: "user",
      content: typeof content === "string" ? [{ type: "input_text", text: content }] : content,
    })),
    { type: "compaction", id: "cmp_1", encrypted_content: "c3VtbWFyeQ==" },
  ];
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
  return { whole: { id: "compacted", object: "response.compaction", output, usage } };
};

test("responses.compact with the openai client", async (t) => {
  const server = await serve(t, compacting(twoTurns));
  const disk = new Map();
  const { adapter, turn, stored } = openai.start({
    url: server.url,
    wire: "openai-responses",
    disk,
  });
  await turn("a", first.content);
  const client = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "test", fetch: adapter });
  const { output } = await client.responses.compact({ model: "gpt-5.6", input: stored("a") });
  disk.set("a", JSON.stringify(output));
  await turn("a", second.content);
  assertListedOnce(server, 5);
});

function agentOf(url) {
  const tools = ["work", "write_todos"].map((name) =>
    agents.tool({
      name,
      description: name,
      parameters: schemas[name],
      execute: () => results[name],
    }),
  );
  const model = forAgents(modelOf(url, "openai-responses")).conversation("a");
  return new agents.Agent({ name: "main", model, tools });
}

test("the Agents SDK's OpenAIResponsesCompactionSession", async (t) => {
  const server = await serve(t, compacting(twoTurns));
  const session = new agents.OpenAIResponsesCompactionSession({
    client: new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "test" }),
    model: MODELS["openai-responses"],
    compactionMode: "input",
    shouldTriggerCompaction: () => true,
  });
  const [agent, runner] = [agentOf(server.url), new agents.Runner({ tracingDisabled: true })];
  for (const { content } of [first, second]) await runner.run(agent, content, { session });
  assert.doesNotMatch(server.lane("a")[4].text, /Saved/, "the plan has left the history");
  assertListedOnce(server, 5);
});

test("an Agents SDK filter that keeps the first message and the newest step", async (t) => {
  const server = await serve(t, planThenWork(8));
  const callModelInputFilter = ({ modelData: { input, instructions } }) => ({
    instructions,
    input: [input[0], ...input.slice(1).slice(-3)],
  });
  const runner = new agents.Runner({ tracingDisabled: true, callModelInputFilter });
  await runner.run(agentOf(server.url), first.content);
  assertListedOnce(server, 3);
});

for (const [name, host] of Object.entries({
  "the AI SDK": aiSdk,
  "its client": anthropic,
  LangChain: langchain,
})) {
  test(`Anthropic's compaction block through ${name}`, async (t) => {
    const script = (r) =>
      r.step === 3 ? { ...work(), compaction: summaryFor("a") } : planThenWork(7)(r);
    const server = await serve(t, script);
    await host
      .start({ url: server.url, wire: "anthropic", disk: new Map() })
      .turn("a", first.content);
    assertListedOnce(server, 4);
  });
}
