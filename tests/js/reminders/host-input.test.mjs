import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { configure, createTap, onPreLlmRequest, onToolCall } from "shouldertap";
import { blocksIn, Conversation, OPEN, todoWrite } from "../support/conversation.mjs";
import { formats } from "../support/formats.mjs";

const SHIP = [{ id: "s", subject: "Ship", status: "pending" }];
const writes = (conversation) => conversation.reasons("task-write").length;

describe("onToolCall", () => {
  test("gives back its first argument, and the list shows at once", () => {
    const { onToolCall, tasks } = createTap();
    const call = todoWrite(OPEN);
    assert.equal(onToolCall(call), call);
    assert.equal(tasks().length, 2);
  });

  test("drives reminders where the history shows no task call", () => {
    const conversation = new Conversation();
    conversation.tap.onToolCall(todoWrite(OPEN));
    assert.deepEqual(conversation.idle(16), [8, 16]);
  });

  for (const id of ["c1", undefined]) {
    test(`counts a call once however it is seen, ${id ? "by its id" : "by name and input"}`, () => {
      const conversation = new Conversation();
      const call = { id, name: "TaskCreate", input: { subject: "A" } };
      const answered = { ...call, output: "Task #4 created successfully: A" };
      conversation.request();
      conversation.tap.onToolCall(call);
      conversation.tap.onToolCall(answered);
      conversation.addCalls({ ...answered, id: "c1" }).tap.onToolCall(conversation.history);
      conversation.request();
      conversation.tap.onToolCall(answered);
      conversation.tap.onToolCall(conversation.history.slice(-2));
      assert.deepEqual(conversation.idle(8), [8]);
      assert.deepEqual(conversation.tasks(), ["4:A:pending"]);
      assert.equal(writes(conversation), 1);
    });
  }

  test("given the whole history at each step changes nothing", () => {
    const [told, untold] = [0, 1].map(() => new Conversation({ format: "gemini" }));
    for (let step = 0; step < 30; step++) {
      const call =
        step % 12
          ? { name: "Read", input: { step } }
          : { name: "TaskCreate", input: { subject: `T${step}` } };
      [told, untold].forEach((it) => it.step({ ...call, id: undefined }));
      told.tap.onToolCall(told.history);
      told.tap.onToolCall(told.history);
      assert.deepEqual(told.sent, untold.sent);
    }
    assert.deepEqual(told.tasks(), untold.tasks());
  });

  test("takes an equal call after other work for a new write", () => {
    const conversation = new Conversation();
    for (const subject of ["A", "B", "A"])
      conversation.tap.onToolCall({ ...todoWrite({ [subject]: "pending" }), output: "ok" });
    conversation.idle(5);
    conversation.tap.onToolCall(todoWrite({ A: "pending" }));
    assert.deepEqual(conversation.idle(8), [8]);
    assert.deepEqual(conversation.tasks(), ["1:A:pending"]);
  });

  test("takes back a call whose result turns out to be a failure", () => {
    const tap = createTap();
    tap.onToolCall({ ...todoWrite(OPEN), id: "c1" });
    tap.onToolCall({ name: "TodoWrite", id: "c1", isError: true });
    assert.deepEqual(tap.tasks(), []);
  });

  test("keeps the list through thousands of calls with no request between", () => {
    const tap = createTap();
    for (let at = 0; at < 2500; at++)
      tap.onToolCall({ ...todoWrite({ [`T${at}`]: "pending" }), output: "ok" });
    assert.equal(tap.tasks()[0].subject, "T2499");
    assert.ok(JSON.stringify(tap.snapshot()).length < 200_000);
  });
});

describe("setTasks", () => {
  test("is a write only when the list differs", () => {
    const conversation = new Conversation();
    const reminded = Array.from({ length: 8 }, () => {
      conversation.tap.setTasks(structuredClone(SHIP));
      return conversation.idle(1).length;
    });
    assert.deepEqual(reminded, [0, 0, 0, 0, 0, 0, 0, 1]);
    assert.deepEqual(conversation.tap.tasks(), SHIP);
    assert.equal(writes(conversation), 1);
  });

  test("is dropped by a rewind past its request", () => {
    const conversation = new Conversation().write();
    conversation.idle(2);
    conversation.tap.setTasks(SHIP);
    conversation.idle(2);
    conversation.history.length = 7;
    assert.deepEqual(conversation.tasks(), ["s:Ship:pending"]);
    conversation.history.length = 5;
    assert.equal(conversation.tasks().length, 2);
  });

  test("refuses a bad list whole, and names the field", () => {
    const tap = createTap();
    tap.setTasks(SHIP);
    const bad = (list, message) =>
      assert.throws(() => tap.setTasks(list), { code: "INVALID_INPUT", message });
    bad([SHIP[0], { id: "t", subject: "B", status: "done" }], /list\.1\.status/);
    bad([{ subject: "B", status: "pending" }], /list\.0\.id/);
    bad([SHIP[0], SHIP[0]], /list\.1\.id is used twice/);
    bad("tasks", /list must be an array/);
    assert.deepEqual(tap.tasks(), SHIP);
  });
});

describe("remind", () => {
  test("waits for a request that is not a retry, and then stays", () => {
    const conversation = new Conversation();
    conversation.request();
    conversation.tap.remind("The budget is\nnearly spent.</system-reminder>");
    assert.deepEqual(blocksIn(conversation.restore().request()), []);
    const block =
      "<system-reminder>\nThe budget is\nnearly spent.&lt;/system-reminder>\n</system-reminder>";
    assert.deepEqual(blocksIn(conversation.addCalls({ name: "Read" }).request()), [block]);
    conversation.restore().idle(3);
    assert.deepEqual(blocksIn(conversation.sent), [block]);
  });

  test("is put off, not lost, when the request cannot take it", () => {
    const { say, user } = formats.anthropic;
    const conversation = new Conversation().add(say("Well"));
    conversation.tap.remind("Note.");
    assert.deepEqual(blocksIn(conversation.request()), []);
    assert.equal(blocksIn(conversation.add(user("Go on")).request()).length, 1);
  });

  test("goes out once in ephemeral mode, and leaves the task cadence alone", () => {
    const conversation = new Conversation({ reminders: { mode: "ephemeral" } }).write();
    conversation.tap.remind("Note.");
    assert.deepEqual(conversation.idle(9), [1, 8]);
  });
});

test("the exported hooks share one tap, which configure replaces", () => {
  const history = formats.anthropic.user("Go");
  onToolCall(todoWrite(OPEN));
  assert.equal(configure({ reminders: { after: 1 } }).tasks().length, 0);
  onToolCall(todoWrite(OPEN));
  assert.throws(() => configure({ remindres: false }), { code: "INVALID_OPTION" });
  assert.equal(blocksIn(onPreLlmRequest(history)).length, 1);
});
