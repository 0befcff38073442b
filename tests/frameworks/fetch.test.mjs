import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { shouldertap } from "shouldertap/fetch";
import { assertAppendOnly, assertClean, assertNoRefusal, remindedAt, serve } from "./checks.mjs";
import * as anthropic from "./hosts/anthropic.mjs";
import { jsonSchemaOf, MODELS, results } from "./hosts/common.mjs";
import * as google from "./hosts/google.mjs";
import * as openai from "./hosts/openai.mjs";
import { HINT, prove, proveServerHeld, summaryFor } from "./proof.mjs";
import { planThenWork } from "./server/scripts.mjs";

describe("openai", () => {
  prove(openai);
  proveServerHeld(openai, "openai-responses", ["chain", "conversation"]);
});

describe("@google/genai", () => {
  prove(google);
  proveServerHeld(google, "gemini-interactions", ["chain"]);
});

describe("@anthropic-ai/sdk", () => {
  prove(anthropic);
  proveServerHeld(anthropic, "anthropic", ["thread"]);

  test("toolRunner starts a thread for each turn from the whole history", async (t) => {
    const script = planThenWork(22);
    const taps = shouldertap({ key: "a" });
    const server = await serve(t, async (r) => {
      if (r.step === 4) await taps.withTap("a", (tap) => tap.remind("The branch is frozen."));
      return r.step === 12 ? { text: "Pausing." } : script(r);
    });
    const client = anthropic.clientOf(server.url, taps);
    const tools = ["work", "write_todos"].map((name) => ({
      name,
      input_schema: jsonSchemaOf(name),
      parse: (input) => input,
      run: () => results[name],
    }));
    let messages = [];
    for (const content of ["[chat a] Go.", "Go on."]) {
      const runner = client.beta.messages.toolRunner({
        model: MODELS.anthropic,
        max_tokens: 1024,
        tools,
        messages: [...messages, { role: "user", content }],
      });
      await runner.runUntilDone();
      messages = runner.params.messages;
    }
    assert.equal(JSON.parse(server.requests[1].raw).thread.type, "continue");
    assertNoRefusal(server);
    assert.deepEqual(remindedAt(server.lane("a")), [5, 9, 17]);
    assertAppendOnly(server.lane("a"));
    assertClean(messages);
  });

  test("a compaction block leads to a hint", async (t) => {
    const script = planThenWork(4);
    const server = await serve(t, (r) => ({
      ...script(r),
      compaction: r.step === 2 && summaryFor("a"),
    }));
    const hints = [];
    const options = { llm: () => HINT, onHint: (hint) => hints.push(hint.content) };
    const { adapter, turn } = anthropic.start({ url: server.url, disk: new Map(), options });
    await turn("a", "[chat a] Go.");
    await adapter.settled();
    assert.deepEqual(hints, [HINT]);
  });
});
