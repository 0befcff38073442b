// What a tap's members take and give as JavaScript values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { configure, createTap, onPreLlmRequest, onToolCall, taskTools } from "shouldertap";
import { blocksIn, Conversation, OPEN, todoWrite } from "../support/conversation.mjs";
import { formats } from "../support/formats.mjs";

const { user, say } = formats.anthropic;

test("members work without their `this`", () => {
  const { setTasks, tasks, remind, onPreLlmRequest, onStop, status, snapshot } = createTap();
  const list = [{ id: "s", subject: "Ship", status: "pending" }];
  assert.equal(status().dueIn, null);
  setTasks(list);
  remind("The build is red.");
  assert.match(blocksIn(onPreLlmRequest(user("Go")))[0], /The build is red/);
  assert.equal(onStop([...user("Go"), ...say("Which one?")]), null);
  assert.deepEqual(tasks(), list);
  assert.deepEqual(createTap({ snapshot: snapshot() }).tasks(), list);
});

test("onToolCall gives back its first argument", () => {
  const { onToolCall, tasks } = createTap();
  const call = todoWrite(OPEN);
  assert.equal(onToolCall(call), call);
  assert.equal(tasks().length, 2);
});

test("runTaskTool runs each of taskTools, and no other", () => {
  const { runTaskTool } = createTap();
  const input = { taskId: "1", subject: "設計" };
  assert.deepEqual(
    Object.fromEntries(taskTools.map(({ name }) => [name, runTaskTool(name, input)])),
    {
      TaskCreate: "Task #1 created successfully: 設計",
      TaskUpdate: "Updated task #1",
      TaskList: "#1 [pending] 設計",
      TaskGet: "Task #1 [pending] 設計",
    },
  );
  assert.match(
    runTaskTool("TaskCreate", '{"subject":"B"}', { showOpen: true }),
    /#2 \[pending\] B/,
  );
  assert.throws(() => runTaskTool("TodoWrite", {}), { code: "INVALID_INPUT" });
});

test("the status and the events are plain objects, and sizes are string lengths", () => {
  const conversation = new Conversation().write({ "設計する 🚀": "pending" });
  conversation.idle(3);
  const { requests, idle, dueIn } = conversation.tap.status();
  assert.deepEqual({ requests, idle, dueIn }, { requests: 4, idle: 3, dueIn: 5 });
  conversation.idle(5);
  const [block] = blocksIn(conversation.sent);
  assert.deepEqual(conversation.events, [
    { type: "task-write", request: 1, tool: "TodoWrite", tasks: conversation.tap.tasks() },
    { type: "reminder", reason: "idle", chars: block.length, request: 9, open: 1 },
  ]);
});

test("the limit may be Infinity, which JSON cannot say", () => {
  const reminders = { after: 3, cooldown: 3, backoff: 1.5, limit: Infinity };
  assert.deepEqual(new Conversation({ reminders }).write().idle(20), [3, 6, 11, 18]);
});

test("the exported hooks share one tap, which configure replaces", () => {
  onToolCall(todoWrite(OPEN));
  assert.equal(configure({ reminders: { after: 1 } }).tasks().length, 0);
  onToolCall(todoWrite(OPEN));
  assert.throws(() => configure({ remindres: false }), { code: "INVALID_OPTION" });
  assert.equal(blocksIn(onPreLlmRequest(user("Go"))).length, 1);
});
