import assert from "node:assert/strict";
import { test } from "node:test";
import { generateText, stepCountIs, streamText, wrapLanguageModel } from "ai";
import Keyv from "keyv";
import { shouldertap } from "shouldertap/ai-sdk";
import { assertAppendOnly, assertNoRefusal, remindedAt, remindersIn, serve } from "./checks.mjs";
import * as host from "./hosts/ai-sdk.mjs";
import { prove, proveHint, summaryFor } from "./proof.mjs";
import { plan, planThenWork, subjects } from "./server/scripts.mjs";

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
    assert.equal(await result.text, "Stopping here.");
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
