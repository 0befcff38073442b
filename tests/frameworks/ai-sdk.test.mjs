import assert from "node:assert/strict";
import { test } from "node:test";
import * as ai from "ai";
import { generateText, stepCountIs, streamText, wrapLanguageModel } from "ai";
import Keyv from "keyv";
import { shouldertap, untilDone } from "shouldertap/ai-sdk";
import { assertAppendOnly, assertNoRefusal, remindedAt, remindersIn, serve } from "./checks.mjs";
import * as host from "./hosts/ai-sdk.mjs";
import { prove, proveContinuation, proveHint, summaryFor } from "./proof.mjs";
import { EARLY_STOP, plan, planThenWork, subjects } from "./server/scripts.mjs";
import { newest } from "./sets.mjs";

prove(host);

const tools = { work: host.plainTool("work"), write_todos: host.plainTool("write_todos") };
const wrapped = (server, wire, middleware) =>
  wrapLanguageModel({ model: host.modelOf(server.url, wire), middleware });

test("after a compaction and a restart, Keyv brings back the tasks and their ids", async (t) => {
  const script = planThenWork(2);
  const server = await serve(t, (r) => (r.step === 3 ? plan(r) : script(r)));
  const disk = new Map();
  const setup = { url: server.url, wire: "anthropic", disk, builtIn: true };
  const options = { store: new Keyv() };
  await host.start({ ...setup, options }).turn("a", "[chat a] Go.");
  disk.clear();
  await host.start({ ...setup, options }).turn("a", summaryFor("a"));

  const after = server.lane("a").slice(2);
  const [reminder] = remindersIn(after[0]);
  for (const subject of subjects("a")) assert.ok(reminder.includes(subject));
  assert.deepEqual(after[1].text.match(/Task #\d+/g), ["Task #4", "Task #5", "Task #6"]);
  assertAppendOnly(after);
  assertNoRefusal(server);
});

for (const stream of [false, true]) {
  test(`a chain of previousResponseId${stream ? ", streaming" : ""}`, async (t) => {
    const server = await serve(t, planThenWork(20));
    const model = wrapped(server, "openai-responses", shouldertap({ key: "a" }));
    const result = await (stream ? streamText : generateText)({
      model,
      tools,
      prompt: "[chat a] Go.",
      stopWhen: stepCountIs(30),
      prepareStep: ({ steps, messages }) =>
        steps.length > 0 && {
          messages: messages.slice(-1),
          providerOptions: { openai: { previousResponseId: steps.at(-1).response.id } },
        },
    });
    assert.equal(await result.text, EARLY_STOP);
    assert.deepEqual(remindedAt(server.lane("a")), [9, 17]);
    assertAppendOnly(server.lane("a"));
  });
}

test("Anthropic's compaction leads to a hint from an AI SDK model", (t) => {
  const script = planThenWork(3);
  const compacting = (r) => ({ ...script(r), compaction: r.step === 2 && summaryFor("a") });
  return proveHint(t, compacting, async ({ url }, options) => {
    const llm = host.modelOf(url, "anthropic");
    const setup = { url, wire: "anthropic", disk: new Map(), options: { ...options, llm } };
    const { adapter, turn } = host.start(setup);
    await turn("a", "[chat a] Go.");
    return adapter;
  });
});

test("a summariser on the same model and key changes nothing", async (t) => {
  const script = planThenWork(12);
  const server = await serve(t, (r) => (r.lane === "aside" ? { text: "Summary." } : script(r)));
  const model = wrapped(server, "anthropic", shouldertap({ key: "a" }));
  await generateText({
    model,
    tools,
    prompt: "[chat a] Go.",
    stopWhen: stepCountIs(30),
    onStepFinish: () => generateText({ model, prompt: "[chat a] Summarise." }),
  });
  assert.deepEqual(remindedAt(server.lane("a")), [9]);
  assert.equal(server.lane("a", "aside").length, 12);
  assert.deepEqual(server.lane("a", "aside").flatMap(remindersIn), []);
  assertAppendOnly(server.lane("a"));
});

test("a marked summariser's request starts with the agent's last, reminders included", async (t) => {
  const server = await serve(t, (r) => (r.step > 12 ? { text: "Summary." } : planThenWork(12)(r)));
  const model = wrapped(server, "anthropic", shouldertap({ key: "a", reminders: { cooldown: 4 } }));
  const first = { role: "user", content: "[chat a] Go." };
  const result = await generateText({ model, tools, messages: [first], stopWhen: stepCountIs(30) });
  await generateText({
    model,
    tools,
    messages: [first, ...(await host.addedBy(result)), { role: "user", content: "Summarise." }],
    providerOptions: { shouldertap: { agent: "summariser" } },
  });
  assert.deepEqual(remindedAt(server.lane("a")), [9]);
  assertAppendOnly(server.lane("a"));
});

test("a task tool behind toolSearch", { skip: !newest && "it is new in 7" }, async (t) => {
  const search = { calls: [{ name: "search", input: { query: "write_todos" } }] };
  const script = (r) => (r.step === 1 ? search : r.step === 2 ? plan(r) : { text: "Pausing." });
  const server = await serve(t, script);
  const settings = {
    model: wrapped(server, "mistral", shouldertap({ reminders: { after: 2 } })),
    tools: { search: ai.toolSearch(), write_todos: { ...tools.write_todos, deferLoading: true } },
    stopWhen: stepCountIs(9),
  };
  const first = { role: "user", content: "[chat a] Go." };
  const added = await host.addedBy(await generateText({ ...settings, messages: [first] }));
  await generateText({
    ...settings,
    messages: [first, ...added, { role: "user", content: "On." }],
  });
  assert.deepEqual(server.requests.at(-1).tools, ["search"]);
  assert.deepEqual(remindedAt(server.lane("a")), [4]);
});

for (const [name, call] of Object.entries({ generateText, streamText })) {
  const stream = call === streamText;

  test(`untilDone goes on twice a turn, across a restart: ${name}`, (t) => {
    const start = ({ options: { continueOnStop, ...options }, ...setup }) =>
      host.start({ ...setup, options, goesOn: continueOnStop });
    return proveContinuation(t, start, {
      wire: "anthropic",
      stream,
      options: { store: new Map() },
    });
  });

  /** The scripted model plans, works once and stops. Gives the server, once the loop has ended. */
  async function loop(t, { script = planThenWork(3), key = "a", between, ...settings }) {
    const server = await serve(t, script);
    const model = wrapped(server, "anthropic", shouldertap({ key: key ?? undefined }));
    const all = { model, tools, prompt: "[chat a] Go.", stopWhen: stepCountIs(9), ...settings };
    for await (const result of untilDone(call, { ...all, onError() {} })) {
      await result.consumeStream?.();
      between?.();
    }
    assertNoRefusal(server);
    return server;
  }

  test(`untilDone never goes on after an abort: ${name}`, async (t) => {
    const after = new AbortController();
    const server = await loop(t, { abortSignal: after.signal, between: () => after.abort() });
    assert.equal(server.requests.length, 3);

    const during = new AbortController();
    let asked = 0;
    const script = (r) => ((asked = r.step) === 3 && during.abort(), planThenWork(3)(r));
    const aborted = loop(t, { script, abortSignal: during.signal });
    await (stream ? aborted : assert.rejects(aborted, { name: "AbortError" }));
    assert.equal(asked, 3);
  });

  test(`untilDone stops at a question, at the step limit and without a key: ${name}`, async (t) => {
    const script = (r) => (r.step === 3 ? { text: "Which one?" } : planThenWork(3)(r));
    assert.equal((await loop(t, { script })).requests.length, 3);
    assert.equal((await loop(t, { stopWhen: stepCountIs(2) })).requests.length, 2);
    assert.equal((await loop(t, { key: null })).requests.length, 3);
  });

  test(`untilDone goes on when prepareStep prunes the history: ${name}`, async (t) => {
    const prepareStep = ({ messages }) => ({
      messages: ai.pruneMessages({ messages, toolCalls: "before-last-message", reasoning: "all" }),
    });
    const { requests } = await loop(t, { prepareStep });
    assert.ok(requests.length > 3);
    assert.match(JSON.stringify(requests[3].body.messages.at(-1)), /Parse for a/);
  });
}
