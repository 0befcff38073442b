// A provider that signs each thinking block with the bytes before it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { refusal, thinkingSignature } from "../strict/rules.mjs";
import { Conversation } from "../support/conversation.mjs";

test("R9: thinking stays bound to its prefix across a restart, and not in ephemeral mode", () => {
  const refusals = (mode) => {
    const conversation = new Conversation({ reminders: { mode } }).write();
    return Array.from({ length: 20 }, (_, step) => {
      if (step === 10) conversation.tap = conversation.newTap();
      const body = { messages: conversation.request() };
      const thinking = { type: "thinking", thinking: "", signature: thinkingSignature(body) };
      conversation.addCalls({ name: "Read" }).history.at(-2).content.unshift(thinking);
      return refusal("anthropic", body);
    }).filter(Boolean);
  };
  assert.deepEqual(refusals("sticky"), []);
  assert.match(refusals("ephemeral")[0], /bound to a different conversation/);
});
