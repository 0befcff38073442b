import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createTap } from "shouldertap";
import { blocksIn, Conversation, OPEN, todoWrite } from "../support/conversation.mjs";

const started = (options) => new Conversation(options).write();

for (const mode of ["sticky", "ephemeral"]) {
  const talk = (reminders, format) => started({ format, reminders: { mode, ...reminders } });

  describe(`in ${mode} mode`, () => {
    test("the first reminder is on the eighth request since the write", () => {
      assert.deepEqual(talk().idle(8), [8]);
    });

    test("both thresholds can be tuned", () => {
      assert.deepEqual(
        talk({ after: 2, cooldown: 3, backoff: 1, limit: 4 }).idle(20),
        [2, 5, 8, 11],
      );
    });

    test("a write resets the idle count", () => {
      const conversation = talk();
      conversation.idle(6);
      assert.deepEqual(conversation.write().idle(8), [8]);
    });

    test("a failed write resets it too, and a read does not", () => {
      const failed = talk();
      failed.idle(5);
      assert.deepEqual(failed.step({ ...todoWrite({}), isError: true }).idle(8), [8]);
      const read = talk();
      read.idle(5);
      assert.deepEqual(read.step({ name: "TaskGet", input: { taskId: "1" } }).idle(8), [2]);
    });

    test("a write does not shorten the cooldown", () => {
      const conversation = talk({ after: 2, cooldown: 6 });
      assert.deepEqual(conversation.idle(2), [2]);
      assert.deepEqual(conversation.write().idle(6), [5]);
    });

    test("R2: no list, or nothing open, gives no reminder", () => {
      assert.deepEqual(new Conversation({ reminders: { mode } }).idle(50), []);
      assert.deepEqual(talk().write({ a: "completed", b: "cancelled", c: "blocked" }).idle(50), []);
    });

    test("R5: ten parallel calls are one request, on frozen input", () => {
      const conversation = talk({}, "openai-responses");
      conversation.step(...Array(10).fill({ name: "Read" }));
      assert.deepEqual(conversation.idle(8), [7]);
    });

    test("R17: a sub-agent changes nothing and gets nothing", () => {
      const parent = talk();
      parent.idle(5);
      const before = parent.tap.snapshot();
      for (const context of [{ agent: "sub" }, { tools: ["Read", "update_plan"] }]) {
        const child = Object.assign(new Conversation({ context }), { tap: parent.tap });
        child.history = child.format.user("Look into the lexer.");
        child.step({ name: "update_plan", input: { plan: [{ step: "Lex", status: "pending" }] } });
        parent.tap.onToolCall(child.history, context);
        assert.deepEqual(child.idle(20), []);
        assert.equal(parent.tap.onPreLlmRequest(child.history, context), child.history);
      }
      assert.deepEqual(parent.tap.snapshot(), before);
      assert.deepEqual(parent.idle(3), [3]);
    });

    test("the history is untouched, and so is every message without a reminder", () => {
      const conversation = talk();
      conversation.idle(7);
      const sent = conversation.request();
      assert.deepEqual(blocksIn(conversation.history), []);
      assert.equal(sent.filter((message, at) => message !== conversation.history[at]).length, 1);
    });
  });
}

test("R1: sticky reminders thin out inside a tool loop, and stop", () => {
  const conversation = started();
  assert.deepEqual(conversation.idle(100), [8, 16, 32]);
  assert.deepEqual(conversation.write().idle(20), [8, 16]);
});

test("ephemeral reminders keep their pace, on the person's latest message", () => {
  const conversation = started({ reminders: { mode: "ephemeral" } });
  assert.deepEqual(conversation.idle(39), [8, 16, 24, 32]);
  const [first, ...rest] = conversation.request();
  assert.match(first.content, /^Build it\.\n\n<system-reminder>/);
  assert.deepEqual(rest, conversation.history.slice(1));
  assert.deepEqual(blocksIn(conversation.request()), [], "an equal history is a new request");
});

test("a fractional backoff rounds the wait up", () => {
  assert.deepEqual(
    started({ reminders: { after: 3, cooldown: 3, backoff: 1.5, limit: Infinity } }).idle(20),
    [3, 6, 11, 18],
  );
});

describe("a new tap on an old history", () => {
  const resumed = (reminders) => {
    const old = started({ reminders });
    old.idle(12);
    return Object.assign(old, { tap: old.newTap(), sent: [] });
  };

  test("rebuilds counters and earlier reminders with resume: replay", () => {
    const conversation = resumed({});
    assert.equal(blocksIn(conversation.request()).length, 1);
    assert.deepEqual(conversation.idle(8), [4]);
  });

  for (const reminders of [{ resume: "reset" }, { mode: "ephemeral" }]) {
    test(`reads the tasks and counts from zero with ${JSON.stringify(reminders)}`, () => {
      const conversation = resumed(reminders);
      assert.deepEqual(conversation.idle(9), [8]);
      assert.equal(conversation.tap.tasks().length, 2);
    });
  }
});

test("reminders: false follows the list and adds nothing", () => {
  const conversation = started({ reminders: false });
  assert.deepEqual(conversation.idle(20), []);
  assert.equal(conversation.tap.tasks().length, Object.keys(OPEN).length);
});

test("status() counts down to the next reminder", () => {
  assert.equal(createTap().status().dueIn, null);
  const conversation = started();
  conversation.idle(3);
  const { requests, idle, dueIn } = conversation.tap.status();
  assert.deepEqual({ requests, idle, dueIn }, { requests: 4, idle: 3, dueIn: 5 });
  conversation.tap.onToolCall(todoWrite({ Ship: "pending" }));
  assert.equal(conversation.tap.status().dueIn, 8);
});

test("an event tells of each reminder once, with its size", () => {
  const conversation = started();
  conversation.idle(7);
  const [block] = blocksIn(conversation.request());
  conversation.request();
  assert.deepEqual(conversation.events, [
    { type: "task-write", request: 1, tool: "TodoWrite" },
    { type: "reminder", reason: "idle", chars: block.length, request: 9, open: 2 },
  ]);
});
