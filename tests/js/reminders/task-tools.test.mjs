import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap, taskTools } from "shouldertap";
import { Conversation } from "../support/conversation.mjs";
import { formats } from "../support/formats.mjs";

test("the four tools keep one list", () => {
  const { runTaskTool: run, tasks } = createTap();
  assert.deepEqual(
    taskTools.map(({ name }) => name),
    ["TaskCreate", "TaskUpdate", "TaskList", "TaskGet"],
  );
  assert.equal(run("TaskList", {}), "No tasks found");
  assert.equal(
    run("TaskCreate", { subject: "設計", description: "In detail" }),
    "Task #1 created successfully: 設計",
  );
  assert.equal(run("TaskCreate", '{"subject":"Ship"}'), "Task #2 created successfully: Ship");
  assert.equal(run("TaskUpdate", { taskId: "2", addBlockedBy: ["1"] }), "Updated task #2");
  assert.equal(run("TaskList", {}), "#1 [pending] 設計\n#2 [pending] Ship [blocked by #1]");
  assert.equal(run("TaskGet", { taskId: "1" }), "Task #1 [pending] 設計\nIn detail");
  run("TaskUpdate", { taskId: "2", status: "deleted" });
  assert.equal(run("TaskCreate", { subject: "Ship" }), "Task #3 created successfully: Ship");
  assert.deepEqual(
    tasks().map(({ id }) => id),
    ["1", "3"],
  );
});

test("a model's mistake is a text that names it, and changes nothing", () => {
  const { runTaskTool: run, tasks } = createTap();
  run("TaskCreate", { subject: "A" });
  assert.match(run("TaskCreate", { subject: " " }), /^Error: subject/);
  assert.match(
    run("TaskUpdate", { taskId: "9", status: "completed" }),
    /^Error: Task #9 not found/,
  );
  assert.match(
    run("TaskUpdate", { taskId: "1", subject: "B", status: "finished" }),
    /^Error: status/,
  );
  assert.match(run("TaskGet", null), /^Error: taskId/);
  assert.deepEqual(tasks(), [{ id: "1", subject: "A", status: "pending" }]);
  assert.throws(() => run("TodoWrite", {}), { code: "INVALID_INPUT" });
});

test("each result of a write can carry the open tasks", () => {
  const text = createTap().runTaskTool("TaskCreate", { subject: "A" }, { showOpen: true });
  assert.equal(text, "Task #1 created successfully: A\n\nOpen tasks:\n- #1 [pending] A");
});

for (const withIds of [true, false]) {
  test(`their results replay to the same list and wire, ${withIds ? "with" : "without"} call ids`, () => {
    const conversation = new Conversation();
    const calls = [
      ["TaskCreate", { subject: "A (draft)\nsecond line" }],
      ["TaskCreate", { subject: "B" }],
      ["TaskCreate", { subject: "B" }],
      ["TaskUpdate", { taskId: "1", status: "in_progress" }],
      ["TaskList", {}],
      ["TaskGet", { taskId: "2" }],
      ["TaskUpdate", { taskId: "7", status: "completed" }],
    ];
    calls.forEach(([name, input], at) => {
      conversation.request();
      const output = conversation.tap.runTaskTool(name, input, {
        id: withIds ? `t${at}` : undefined,
        showOpen: true,
      });
      conversation.addCalls({ id: `t${at}`, name, input, output });
    });
    assert.deepEqual(conversation.idle(8), [8]);
    const fresh = createTap();
    assert.deepEqual(fresh.onPreLlmRequest(conversation.history), conversation.request());
    assert.deepEqual(fresh.tasks(), conversation.tap.tasks());
    assert.equal(fresh.tasks().length, 3);
  });

  test(`parallel creates on separate new taps get separate ids, ${withIds ? "with" : "without"} call ids`, () => {
    const calls = ["A", "B", "C"].map((subject) => ({
      id: withIds ? subject : undefined,
      name: "TaskCreate",
      input: { subject },
    }));
    const results = calls.map(({ id, name, input }) => {
      const tap = createTap();
      tap.onToolCall([...formats.gemini.user("Go"), ...formats.gemini.ask(calls)]);
      return tap.runTaskTool(name, input, { id }).split(" ")[1];
    });
    assert.deepEqual(results, ["#1", "#2", "#3"]);
  });
}
