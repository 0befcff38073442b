import assert from "node:assert/strict";
import { test } from "node:test";
import { OpenAIResponsesWSModel, Runner } from "@openai/agents";
import { Manifest, SandboxAgent } from "@openai/agents/sandbox";
import { UnixLocalSandboxClient } from "@openai/agents/sandbox/local";
import OpenAI from "openai";
import { shouldertap } from "shouldertap/openai-agents";
import { assertAppendOnly, assertNoRefusal, remindedAt, serve } from "./checks.mjs";
import * as host from "./hosts/openai-agents.mjs";
import { HINT, prove, proveServerHeld, summaryFor } from "./proof.mjs";
import { planThenWork } from "./server/scripts.mjs";

prove(host);
proveServerHeld(host, "openai-responses", ["chain", "conversation"]);

for (const wire of ["openai-responses", "mistral"]) {
  test(`a Model serves as llm outside any run: ${wire}`, async (t) => {
    const server = await serve(t, () => ({ text: HINT }));
    const model = host.modelOf(server.url, wire);
    const { withTap } = shouldertap(model, { llm: { hint: model } });
    const [hint] = await withTap("a", (tap) => tap.onSummaryRefreshed(summaryFor("a")));
    assert.equal(hint.content, HINT);
  });
}

for (const wire of ["gateway", "mistral"]) {
  test(`a model with no name is reminded inside the result, which none refuses: ${wire}`, async (t) => {
    const server = await serve(t, planThenWork(11));
    const options = { modelName: undefined };
    await host.start({ url: server.url, wire, disk: new Map(), options }).turn("a", "[chat a] Go.");
    assertNoRefusal(server);
    assertAppendOnly(server.requests);
    assert.deepEqual(remindedAt(server.requests), [9]);
    const last = server.requests[8].body.messages.at(-1);
    assert.equal(last.role, "tool");
    assert.match(last.content, /<\/system-reminder>$/);
  });
}

test("a model's name, or task tools without a key, are refused at once", () => {
  const refused = (message) => ({ code: "INVALID_OPTION", message });
  assert.throws(() => shouldertap("gpt-5.6"), refused(/Model object/));
  const model = shouldertap(host.modelOf("http://127.0.0.1", "mistral"));
  assert.throws(() => model.taskTools(), refused(/needs a key/));
});

for (const wire of ["openai-chat", "openai-responses"]) {
  test(`a SandboxAgent sends the same request with the wrapper as without: ${wire}`, async (t) => {
    const server = await serve(t, () => ({ text: "Done." }));
    const bare = host.modelOf(server.url, wire);
    for (const model of [bare, shouldertap(bare), shouldertap(bare).conversation("a")]) {
      const agent = new SandboxAgent({ name: "main", model, defaultManifest: new Manifest() });
      const sandbox = { client: new UnixLocalSandboxClient() };
      await new Runner({ tracingDisabled: true }).run(agent, "Go.", { sandbox });
    }
    const [expected, ...wrapped] = server.requests.map(({ raw }) => raw);
    assert.match(expected, /apply_patch/);
    assert.deepEqual(wrapped, [expected, expected]);
  });
}

test("the wrapper has the class and the other members of its model", async () => {
  const client = new OpenAI({ baseURL: "http://127.0.0.1/v1", apiKey: "test" });
  const bare = Object.assign(new OpenAIResponsesWSModel(client, "gpt-5.6"), { name: "mine" });
  const model = shouldertap(bare).conversation("a");
  assert.ok(model instanceof OpenAIResponsesWSModel);
  assert.equal(model.name, "mine");
  assert.equal(await model.close(), undefined, "a method reaches the model's private fields");
});
