import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createTap } from "shouldertap";
import { refusal, thinkingSignature } from "../strict/rules.mjs";
import { blocksIn, Conversation, todoWrite } from "../support/conversation.mjs";
import { formats, rebuilt } from "../support/formats.mjs";

for (const format of Object.keys(formats)) {
  for (const model of [undefined, "claude-opus-5-5", "qwen3-32b"]) {
    describe(`${format}, model ${model}`, () => {
      test("R8, R19: each request starts the next, from one tap or a new one each time", () => {
        const conversation = new Conversation({ format, context: { model } }).write();
        for (let step = 0; step < 30; step++) {
          const before = conversation.sent;
          conversation.history = rebuilt(conversation.history);
          const sent = conversation.request();
          assert.deepEqual(sent.slice(0, before.length), before);
          assert.deepEqual(createTap().onPreLlmRequest(conversation.history, { model }), sent);
          conversation.addCalls({ name: "Read", output: step % 2 ? "text" : { json: step } });
        }
        assert.equal(blocksIn(conversation.sent).length, 2);
      });

      test("R6: a retry gives the same, and our output fed back in comes out as it is", () => {
        const conversation = new Conversation({ format, context: { model } }).write();
        conversation.idle(15);
        const sent = conversation.request();
        assert.deepEqual(conversation.request(), sent);
        assert.equal(conversation.tap.onPreLlmRequest(sent, { model }), sent);
        assert.equal(createTap().onPreLlmRequest(sent, { model }), sent);
        assert.deepEqual(conversation.idle(17), [17]);
        assert.deepEqual(conversation.reasons("reminder"), ["idle", "idle", "idle"]);
      });
    });
  }
}

test("with nothing to add, the same array comes back", () => {
  const { history, tap } = new Conversation().write();
  assert.equal(tap.onPreLlmRequest(history), history);
});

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

test("a hint kept in the history is left out and not counted", () => {
  const conversation = new Conversation().write();
  const hint = { role: "assistant", content: "Worth saving?", hint: { id: "h1" } };
  const clean = new Conversation().write();
  for (let step = 0; step < 10; step++) {
    if (step % 3 === 1) conversation.add(hint);
    assert.deepEqual(conversation.request(), clean.request());
    [conversation, clean].forEach((it) => it.addCalls({ name: "Read" }));
  }
  assert.deepEqual(conversation.request({ agent: "sub" }), clean.history);
  conversation.history.splice(conversation.history.indexOf(hint), 1);
  assert.deepEqual(conversation.request(), clean.request());
});

test("a model that calls a task tool which is not on offer does not shut the tap off", () => {
  const conversation = new Conversation({ context: { tools: ["Read", "TodoWrite"] } }).write();
  conversation.idle(9);
  conversation.step({
    name: "update_plan",
    input: { plan: [] },
    output: "No such tool",
    isError: true,
  });
  assert.deepEqual(conversation.idle(8), [8]);
  assert.equal(blocksIn(conversation.sent).length, 2);
});

test("call ids that start anew in each reply are separate calls", () => {
  const conversation = new Conversation({ format: "openai-chat" });
  for (const subject of ["A", "B", "A"])
    conversation.step({ ...todoWrite({ [subject]: "pending" }), id: "call_0" });
  assert.deepEqual(conversation.tasks(), ["1:A:pending"]);
});

test("context.hold adds nothing new, and the past stays as it was sent", () => {
  const conversation = new Conversation().write();
  conversation.idle(7);
  const held = conversation.request({ hold: true });
  assert.deepEqual(blocksIn(held), []);
  const next = conversation.addCalls({ name: "Read" }).restore().request();
  assert.deepEqual(next.slice(0, held.length), held);
  assert.equal(blocksIn(next).length, 1);
});
