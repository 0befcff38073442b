import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createTap } from "shouldertap";
import { blocksIn, Conversation, OPEN, todoWrite } from "../support/conversation.mjs";
import { formats } from "../support/formats.mjs";

const { user, say } = formats.anthropic;

function after(requests, options) {
  const conversation = new Conversation(options).write();
  conversation.idle(requests);
  return conversation;
}
const assertSameAsNewTap = (conversation) =>
  assert.deepEqual(conversation.request(), createTap().onPreLlmRequest(conversation.history));

describe("a history with the same first message", () => {
  test("is a rewind when it is shorter", () => {
    const conversation = after(20).write({ Later: "pending" });
    conversation.request();
    conversation.history.length = 21;
    assertSameAsNewTap(conversation);
    assert.equal(conversation.tap.tasks().length, 2);
    assert.deepEqual(conversation.reasons("history"), ["rewind"]);
  });

  test("is a branch when it differs, even under the same call ids", () => {
    const conversation = after(3).step({ ...todoWrite({ One: "pending" }), id: "same" });
    conversation.request();
    conversation.history.length -= 2;
    conversation.addCalls({ ...todoWrite({ Other: "pending" }), id: "same" });
    assert.deepEqual(conversation.tasks(), ["1:Other:pending"]);
  });

  test("may change its system messages at every request", () => {
    const conversation = after(9, { format: "openai-chat" });
    conversation.history.splice(
      0,
      1,
      { role: "system", content: "Noon." },
      { role: "developer", content: "Hi" },
    );
    assertSameAsNewTap(conversation);
    assert.deepEqual(conversation.reasons("history"), []);
  });

  test("may prune old output and move cache marks", () => {
    const conversation = new Conversation().step({
      name: "TaskCreate",
      input: { subject: "A" },
      output: "Task #9 created",
    });
    conversation.idle(10);
    const before = blocksIn(conversation.sent);
    const prune = (block) =>
      block.type === "tool_result" ? { ...block, content: [], cache_control: {} } : block;
    conversation.history = conversation.history.map(({ role, content }) => ({
      role,
      content: typeof content === "string" ? [{ type: "text", text: content }] : content.map(prune),
    }));
    assert.deepEqual(blocksIn(conversation.restore().request()), before);
    assert.match(JSON.stringify(conversation.sent[16]), /#9/);
    assert.deepEqual(conversation.reasons("history"), []);
  });
});

describe("a sliding window", () => {
  test("is noticed when it starts on the same words again and its end has not moved", () => {
    const hint = { role: "assistant", content: "Worth saving?", hint: { id: "h1" } };
    const [one, two, three] = ["One.", "Two.", "Three."].map((words) => say(words)[0]);
    const [again, more, last] = ["continue", "More.", "Last."].map((words) => user(words)[0]);
    const tap = createTap();
    tap.onPreLlmRequest([again, one, again, two, more, three, last]);
    const sent = tap.onPreLlmRequest([again, two, hint, hint, more, three, last]);
    assert.deepEqual(sent, [again, two, more, three, last]);
  });

  for (const format of Object.keys(formats)) {
    test(`leaves reminders with their messages in ${format}`, () => {
      const whole = new Conversation({ format }).write();
      let tap = createTap();
      for (let step = 0; step < 40; step++) {
        const window = whole.history.slice(-9);
        if (step === 12) tap = createTap({ snapshot: tap.snapshot() });
        assert.deepEqual(tap.onPreLlmRequest(window), whole.request().slice(-9));
        whole.addCalls({ name: "Read" });
      }
      assert.equal(blocksIn(whole.sent).length, 3);
    });
  }

  test("is told from a rewind when the person keeps saying the same", () => {
    const whole = new Conversation();
    whole.history = user("continue");
    whole.write();
    const tap = createTap();
    for (let turn = 0; turn < 20; turn++) {
      assert.deepEqual(tap.onPreLlmRequest(whole.history.slice(-7)), whole.request().slice(-7));
      whole.add(say(`Step ${turn}.`), user("continue"));
    }
  });
});

describe("a compaction", () => {
  for (const mode of ["sticky", "ephemeral"]) {
    test(`R15: is noticed, and the next request lists the tasks at once (${mode})`, () => {
      const conversation = after(2, { reminders: { mode } });
      conversation.history = user("Summary of the work so far.");
      assert.match(
        blocksIn(conversation.request())[0],
        /summarized[^]*Write the parser[^]*Test it/,
      );
      assert.deepEqual(conversation.addCalls({ name: "Read" }).restore().idle(8), [8]);
      assert.deepEqual(conversation.reasons("reminder"), ["compaction", "idle"]);
    });
  }

  test("does not apply the calls in a kept tail again", () => {
    const conversation = new Conversation()
      .step({ name: "todo", input: { action: "add", text: "A" }, output: "Added todo #1: A" })
      .step({ name: "todo", input: { action: "toggle", id: 1 } });
    conversation.request();
    conversation.history.splice(0, 3, ...user("Summary."));
    assert.deepEqual(conversation.tasks(), ["1:A:completed"]);
    assert.deepEqual(blocksIn(conversation.sent), []);
  });

  test("is noticed when two summaries differ in one character", () => {
    const summary = (middle) => user(`${"a".repeat(9001)}${middle}${"a".repeat(9000)}`);
    const conversation = after(1);
    for (const middle of "xy") {
      conversation.history = summary(middle);
      assert.equal(blocksIn(conversation.request()).length, 1);
    }
    assert.deepEqual(conversation.reasons("history"), ["compaction", "compaction"]);
  });

  test("with our reminder on its summary can be fed back in", () => {
    const conversation = after(1);
    conversation.history = user("Summary.");
    const sent = conversation.request();
    assert.equal(conversation.tap.onPreLlmRequest(sent), sent);
    assert.deepEqual(conversation.reasons("history"), ["compaction"]);
  });

  test("is known in pi's own form", () => {
    const conversation = after(1, { format: "pi" });
    conversation.history = [{ role: "compactionSummary", summary: "So far." }];
    assert.match(conversation.request()[0].summary, /^So far\.\n\n<system-reminder>/);
  });

  test("that was an unmarked sub-agent does not cost the parent its reminders", () => {
    const conversation = after(10);
    conversation.tap.onPreLlmRequest(user("Look into the lexer."));
    conversation.tap.onPreLlmRequest(user("And into the parser."));
    assertSameAsNewTap(conversation.restore());
  });
});

describe("a history that the provider holds", () => {
  const { answer, user } = formats["openai-responses"];
  const result = (id, output = "ok") => answer([{ id, output }]);

  test("is counted by request, with each reminder sent once", () => {
    let tap = createTap();
    tap.onPreLlmRequest(user("Build it."));
    tap.onToolCall({ id: "c0", name: "TaskCreate", input: { subject: "Ship" } });
    const reminded = [];
    for (let request = 1; request <= 40; request++) {
      const items = request % 5 ? result(`c${request - 1}`, "Task #3 created") : user("continue");
      const context = { serverHistory: `resp_${request}` };
      const sent = tap.onPreLlmRequest(items, context);
      tap = createTap({ snapshot: tap.snapshot() });
      assert.deepEqual(tap.onPreLlmRequest(items, context), sent, "a retry");
      if (blocksIn(sent).length) reminded.push(request);
    }
    assert.deepEqual(reminded, [8, 16, 32]);
    assert.equal(tap.tasks()[0].id, "3");
  });

  test("is recognised by results that come without their calls", () => {
    const tap = createTap({ reminders: { after: 3 } });
    tap.onPreLlmRequest(user("Build it."));
    tap.onToolCall({ id: "c1", ...todoWrite(OPEN) });
    assert.deepEqual(
      [1, 2, 3, 4].map((at) => blocksIn(tap.onPreLlmRequest(result(`c${at}`))).length),
      [0, 0, 1, 0],
    );
  });

  test("may be sent whole again, with the reminders that went out meanwhile", () => {
    const conversation = after(1);
    for (let request = 2; request <= 10; request++) {
      conversation.tap.onPreLlmRequest(conversation.history.slice(-1), {
        serverHistory: `msg_${request}`,
      });
      conversation.addCalls({ name: "Read" });
    }
    assertSameAsNewTap(conversation);
    assert.deepEqual(conversation.reasons("history"), []);
  });
});
