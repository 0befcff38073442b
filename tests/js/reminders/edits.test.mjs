// The core's edits, as they are made on JavaScript objects. `Conversation` freezes what it sends
// in. Which request gets a reminder, and where, is tested natively in tests/reminders.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createTap } from "shouldertap";
import { blocksIn, Conversation } from "../support/conversation.mjs";
import { formats, HumanMessage, rebuilt, ToolMessage } from "../support/formats.mjs";

const HINT = { role: "assistant", content: "Worth saving?", hint: { id: "h1" } };

/** A conversation whose next request is due a reminder once one more reply is added. */
const almostDue = (format, context, reminders) =>
  new Conversation({ format, context, reminders: { after: 2, ...reminders } }).write();

/** The messages of `sent` that are not the host's own objects. */
const madeByUs = (sent, history) => sent.filter((message) => !history.includes(message));

/** Between them they append to a string and to JSON, push a part and insert a message. */
const ENDINGS = {
  "a text result": (it) => it.addCalls({ name: "Read" }),
  "a JSON result": (it) => it.addCalls({ name: "Read", output: { n: 1 } }),
  "parallel results": (it) => it.addCalls(...Array(10).fill({ name: "Read" })),
  "the person's message": (it) => it.add(it.format.say("Done?"), it.format.user("Go on")),
};

for (const format of Object.keys(formats)) {
  describe(format, () => {
    for (const model of [undefined, "claude-opus-5-5", "qwen3-32b"]) {
      test(`R5, R6: a reminder makes one new object, and only once, for model ${model}`, () => {
        for (const [ending, add] of Object.entries(ENDINGS)) {
          const conversation = add(almostDue(format, { model }));
          const sent = conversation.request();
          assert.equal(madeByUs(sent, conversation.history).length, 1, ending);
          assert.equal(blocksIn(sent.slice(-1)).length, 1, ending);
          assert.deepEqual(blocksIn(conversation.history), [], ending);
          for (const tap of [conversation.tap, conversation.newTap()])
            assert.equal(tap.onPreLlmRequest(sent, { model }), sent, ending);
        }
      });
    }

    test("a continuation is added and a hint is left out, around the host's own objects", () => {
      const conversation = almostDue(format);
      const stored = [...conversation.add(conversation.format.say("Done.")).history];
      const sent = conversation.tap.onStop(Object.freeze([stored[0], HINT, ...stored.slice(1)]));
      stored.forEach((message, at) => assert.equal(sent[at], message));
      assert.equal(sent.length, stored.length + 1);
      assert.equal(blocksIn(sent.slice(-1)).length, 1);
    });

    test("R8: a host that makes new objects at each step is sent the same start", () => {
      const conversation = almostDue(format, undefined, { cooldown: 2 });
      for (let step = 0; step < 5; step++) {
        const before = conversation.sent;
        conversation.history = rebuilt(conversation.history);
        assert.deepEqual(conversation.step({ name: "Read" }).sent.slice(0, before.length), before);
      }
      assert.equal(blocksIn(conversation.sent).length, 2);
    });
  });
}

test("with nothing to add, the same array comes back", () => {
  const { history, tap } = new Conversation().write();
  assert.equal(tap.onPreLlmRequest(history), history);
  const due = almostDue("anthropic").addCalls({ name: "Read" });
  for (const context of [{ agent: "sub" }, { tools: ["Read"] }])
    assert.equal(due.tap.onPreLlmRequest(due.history, context), due.history);
});

test("an ephemeral reminder copies the person's message and no other", () => {
  const conversation = almostDue("anthropic", undefined, { mode: "ephemeral" });
  const sent = conversation.step({ name: "Read" }).request();
  assert.deepEqual(madeByUs(sent, conversation.history), [sent[0]]);
  assert.deepEqual(blocksIn(conversation.history), []);
});

test("LangChain's classes are kept, and used for a new message", () => {
  const last = (model) =>
    almostDue("langchain", { model }).addCalls({ name: "Read" }).request().at(-1);
  assert.ok(last("gpt-5") instanceof ToolMessage);
  assert.ok(last("claude-opus-5-5") instanceof HumanMessage);
});

test("a changed message keeps its unknown fields, its binary parts and its key order", () => {
  const image = { type: "file", data: new Uint8Array([1, 2]), url: new URL("file:///a.png") };
  const message = { role: "user", content: [image], extra: new Map(), none: undefined };
  const sent = almostDue("ai-sdk").add(formats["ai-sdk"].say("Yes"), message).request().at(-1);
  assert.equal(sent.content.length, 2);
  assert.equal(sent.content[0], image);
  assert.equal(sent.extra, message.extra);
  assert.deepEqual(Object.keys(sent), Object.keys(message));
});

test("R7: a part with a cache mark stays the host's object, and ours gets no mark", () => {
  const conversation = almostDue("anthropic").addCalls({ name: "Read" });
  const marked = Object.assign(conversation.history.at(-1).content[0], {
    cache_control: { type: "ephemeral" },
  });
  const { content } = conversation.request().at(-1);
  assert.equal(content[0], marked);
  assert.deepEqual(Object.keys(content[1]), ["type", "text"]);
});

test("a mark that the host puts on our part is gone from the next request", () => {
  const { history } = almostDue("anthropic").addCalls({ name: "Read" });
  const tap = createTap({ reminders: { after: 2 } });
  const ourPart = () => tap.onPreLlmRequest(history).at(-1).content.at(-1);
  ourPart().cache_control = { type: "ephemeral" };
  assert.deepEqual(Object.keys(ourPart()), ["type", "text"]);
});
