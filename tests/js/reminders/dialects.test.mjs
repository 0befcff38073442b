import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createTap } from "shouldertap";
import { Conversation, OPEN, todoWrite } from "../support/conversation.mjs";
import { formats } from "../support/formats.mjs";

const call = (name, input, output = "ok", more) => ({ name, input, output, ...more });
const todos = (key, ...statuses) => statuses.map((status, at) => ({ [key]: "AB"[at], status }));
const BOTH = ["1:A:completed", "2:B:in_progress"];
const mastraList = [
  { id: "task_a", content: "A", status: "in_progress" },
  { id: "task_b", content: "B", status: "pending" },
];

/** For each dialect: its calls, and the list that they lead to. */
const DIALECTS = {
  "Claude Code TodoWrite": [
    [call("TodoWrite", { todos: todos("content", "completed", "in_progress") })],
    BOTH,
  ],
  Codex: [[call("update_plan", { plan: todos("step", "completed", "in_progress") })], BOTH],
  LangChain: [[call("write_todos", { todos: todos("content", "completed", "in_progress") })], BOTH],
  "Gemini write_todos": [
    [call("write_todos", { todos: todos("description", "cancelled", "blocked") })],
    ["1:A:cancelled", "2:B:blocked"],
  ],
  Qwen: [
    [
      call(
        "todo_write",
        { todos: [{ id: "x", content: "A", status: "pending" }] },
        "Saved.\n\n<system-reminder>Go on</system-reminder>",
      ),
      call("todo_write", { todos: [] }, "Todo completion blocked: no"),
    ],
    ["x:A:pending"],
  ],
  opencode: [
    [
      call("todowrite", { todos: todos("content", "completed", "in_progress") }),
      call("todoread", {}),
    ],
    BOTH,
  ],
  "VS Code": [
    [
      call("manage_todo_list", {
        todoList: [
          { id: 3, title: "A", status: "not-started" },
          { id: 4, title: "B", status: "in-progress" },
        ],
      }),
      call("manage_todo_list", { operation: "read", todoList: [] }),
    ],
    ["3:A:pending", "4:B:in_progress"],
  ],
  Roo: [[call("update_todo_list", { todos: "[X] A\r\n- [~] B" })], BOTH],
  Cline: [
    [
      call(
        "read_file",
        { path: "a", task_progress: "- [x] A\n- [ ] B" },
        "Error: is a word in this file",
      ),
      call("read_file", { task_progress: "" }),
    ],
    ["1:A:completed", "2:B:pending"],
  ],
  Goose: [
    [call("todo__todo_write", { content: "# Plan\nA note\n- [x] A\n  - [ ] B\n- [x](link)" })],
    ["1:A:completed", "2:B:pending"],
  ],
  "Claude Code tasks": [
    [
      call("TaskCreate", { subject: "A" }, "Task #11 created successfully: A"),
      call("TaskCreate", { subject: "B" }, { task: { id: "12", subject: "B" } }),
      call("TaskCreate", { subject: "C" }, "[pruned]"),
      call("TaskUpdate", { taskId: "11", status: "completed" }),
      call("TaskUpdate", { task_id: 12, status: "deleted" }),
      call("TaskUpdate", { id: "13", subject: "D" }),
      call("TaskUpdate", { taskId: "13", status: "completed" }, { success: false }),
    ],
    ["11:A:completed", "13:D:pending"],
  ],
  "pi-tasks": [
    [
      call("TaskCreate", { subject: "A" }, "Task #1 created successfully: A"),
      call("TaskUpdate", { taskId: "1", status: "deleted" }, "Task #1 not found"),
      call("TaskList", {}, "#1 [completed] A (agent-2)\n#2 [in_progress] B [blocked by #1]"),
      call("TaskList", {}, "#1 [pending] A\n[output cut]"),
    ],
    BOTH,
  ],
  yoi: [
    [
      call("TaskCreate", { subject: "A", description: "" }, 'Created task 5\n{"taskid":5}'),
      call("TaskUpdate", { taskid: 5, status: "inprogress" }),
    ],
    ["5:A:in_progress"],
  ],
  Mastra: [
    [
      call(
        "task_write",
        { tasks: todos("content", "in_progress", "pending") },
        { content: "Saved", tasks: mastraList, isError: false },
      ),
      call("task_update", { id: "task_b", status: "in_progress" }),
      call("task_complete", { id: "task_b" }, { content: "No", tasks: [], isError: true }),
    ],
    ["task_a:A:pending", "task_b:B:in_progress"],
  ],
  "Mastra, results pruned": [
    [
      call("taskWriteTool", {
        tasks: ["Fix it!", "直す", "試す"].map((content) => ({ content, status: "pending" })),
      }),
      call("taskCompleteTool", { id: "task_item_2" }),
    ],
    ["task_fix_it:Fix it!:pending", "task_item:直す:pending", "task_item_2:試す:completed"],
  ],
  "oh-my-opencode": [
    [
      call("task_create", { subject: "A" }, '{"task":{"id":"T-1a","subject":"A"}}'),
      call("task_create", { subject: "B" }, '{"task":{"id":"T-2b","subject":"B"}}'),
      call("task_update", { id: "T-1a", status: "in_progress" }),
      call("task_update", { id: "T-2b", status: "in_progress" }),
    ],
    ["T-1a:A:in_progress", "T-2b:B:in_progress"],
  ],
  "Gemini tracker": [
    [
      call("tracker_create_task", { title: "A", type: "task" }, "Created task a1b2c3: A"),
      call("tracker_create_task", { title: "B", type: "bug" }, "Created task d4e5f6: B"),
      call("tracker_update_task", { id: "a1b2c3", status: "closed" }),
      call("tracker_add_dependency", { taskId: "d4e5f6", dependencyId: "a1b2c3" }),
      call("tracker_list_tasks", { status: "open" }, "- [d4e5f6] B (open)"),
    ],
    ["a1b2c3:A:completed", "d4e5f6:B:pending"],
  ],
  "rpiv-todo": [
    [
      call("todo", { action: "create", subject: "Old" }, "Created #1: Old (pending)"),
      call("todo", { action: "clear" }),
      call("todo", { action: "create", subject: "A" }, "Created #3: A (pending)"),
      call("todo", { action: "update", id: 3, status: "in_progress" }),
      call("todo", { action: "delete", id: 3 }, "Error: locked"),
    ],
    ["3:A:in_progress"],
  ],
  "pi's example": [
    [
      call("todo", { action: "add", text: "A" }, "Added todo #8: A"),
      call("todo", { action: "toggle", id: 8 }),
    ],
    ["8:A:completed"],
  ],
  "oh-my-pi": [
    [
      call("todo", {
        op: "init",
        list: [
          { phase: "One", items: ["A", "B"] },
          { phase: "Two", items: ["C"] },
        ],
      }),
      call("todo", { op: "append", phase: "Two", items: ["D", "E"] }),
      call("todo", { op: "done", phase: "One" }),
      call("todo", { op: "start", task: "C" }),
      call("todo", { op: "drop", task: "D" }),
      call("todo", { op: "block", task: "E" }),
      call("todo", { op: "rm", task: "A" }),
    ],
    ["B:B:completed", "C:C:in_progress", "D:D:cancelled", "E:E:blocked"],
  ],
};

for (const [dialect, [calls, expected]] of Object.entries(DIALECTS)) {
  describe(dialect, () => {
    test("is read in every format", () => {
      for (const format of Object.keys(formats)) {
        const conversation = new Conversation({ format });
        calls.forEach((each) => conversation.step(each));
        assert.deepEqual(conversation.tasks(), expected, format);
        assert.deepEqual(conversation.restore().tasks(), expected, format);
      }
    });

    test("is read from bare calls, behind MCP prefixes", () => {
      for (const prefix of ["mcp__tasks__", "mcp__plugin_a_b__", "mcp_tasks_"]) {
        const conversation = new Conversation();
        calls.forEach((each) => conversation.tap.onToolCall({ ...each, name: prefix + each.name }));
        assert.deepEqual(conversation.tasks(), expected, prefix);
      }
    });
  });
}

test("pi's structured details are the truth", () => {
  const details = { phases: [{ name: "One", tasks: [{ content: "A", status: "abandoned" }] }] };
  const conversation = new Conversation({ format: "pi" }).step(
    call("todo", { op: "view" }, "…", { details }),
  );
  assert.deepEqual(conversation.tasks(), ["A:A:cancelled"]);
  conversation.step(
    call("todo", { action: "list" }, "…", {
      details: { todos: [{ id: 1, text: "B", done: true }] },
    }),
  );
  assert.deepEqual(conversation.tasks(), ["1:B:completed"]);
});

test("a failed call leaves the list as it was, in every format", () => {
  for (const format of Object.keys(formats)) {
    const conversation = new Conversation({ format }).write();
    const before = conversation.tasks();
    conversation.step({ ...todoWrite({}), isError: true, output: "Error: the hook refused" });
    assert.deepEqual(conversation.tasks(), before, format);
  }
});

test("R18: todos as a JSON string are read, and cut-off arguments keep the old list", () => {
  const conversation = new Conversation({ format: "openai-chat" });
  conversation.step(
    call("TodoWrite", { todos: JSON.stringify(todos("content", "completed", "in_progress")) }),
  );
  assert.deepEqual(conversation.tasks(), BOTH);
  assert.deepEqual(
    conversation.step(call("TodoWrite", '{"todos":[{"content":"C","sta')).tasks(),
    BOTH,
  );
});

test("parallel creates get their own ids, whatever order the results come in", () => {
  const { ask, answer } = formats["openai-chat"];
  const calls = ["A", "B"].map((subject, at) =>
    call("TaskCreate", { subject }, `Task #${at + 5} created`, { id: subject }),
  );
  const conversation = new Conversation({ format: "openai-chat" }).add(
    ask(calls),
    answer(calls.toReversed()),
  );
  assert.deepEqual(conversation.tasks(), ["5:A:pending", "6:B:pending"]);
});

test("delegation tools and other products' tools are not writes", () => {
  const conversation = new Conversation().write();
  const input = { subject: "A", todos: [], description: "d" };
  conversation.step(
    ...["Task", "task", "Agent", "new_task", "TaskOutput", "TaskStop", "MyTodoWrite"].map((name) =>
      call(name, input),
    ),
  );
  conversation.step(
    call("mcp__crm__task_create", { name: "Call Ann" }),
    call("todo", { query: "x" }),
  );
  assert.deepEqual(conversation.idle(8), [6]);
});

test("an option maps a host's own tool name to a dialect", () => {
  const tap = createTap({ dialects: { plan_work: "TodoWrite" } });
  tap.onToolCall({ ...todoWrite(OPEN), name: "plan_work" });
  assert.equal(tap.tasks().length, 2);
  assert.throws(() => createTap({ dialects: { plan_work: "Todos" } }), {
    code: "INVALID_OPTION",
    message: /dialects\.plan_work/,
  });
});
