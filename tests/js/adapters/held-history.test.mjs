// An Anthropic thread, whose requests hold only what is new. The server's replies are scripted.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./chat.mjs";

const go = { role: "user", content: "Go." };
const use = (id, name, input = {}) => ({ type: "tool_use", id, name, input });
const plan = use("plan", "write_todos", { todos: [{ content: "Parse", status: "pending" }] });
const resultOf = ({ id }, more) => ({
  role: "user",
  content: [{ type: "tool_result", tool_use_id: id, content: "Done.", ...more }],
});

function worker(options) {
  const fetch = async (_, { body }) => {
    const { reply, messages } = JSON.parse(body);
    return Response.json({ ...reply, sent: messages });
  };
  const { adapter, faults } = open({ key: "a", fetch, ...options });
  /** Sends `messages` after the reply `follows`, and gives them as they went out. */
  async function ask(follows, messages, id, content = [], tools = [{ name: "write_todos" }]) {
    const thread = follows
      ? { type: "continue", previous_message_id: follows }
      : { type: "create" };
    const body = { model: "claude-opus-5-5", thread, messages, tools, reply: { id, content } };
    const response = await adapter("http://127.0.0.1/v1/messages", { body: JSON.stringify(body) });
    const { sent } = await response.json();
    assert.deepEqual(faults(), []);
    return sent;
  }
  return { adapter, ask, withTap: (work) => adapter.withTap("a", work) };
}

const checks = [
  {
    rule: "Test before a commit.",
    when: { run: "git commit" },
    after: { edit: "src/**" },
    needs: { run: "npm test" },
  },
];

for (const is_error of [false, true]) {
  test(`an edit that ${is_error ? "failed does not count" : "ran counts"} for checks`, async () => {
    const store = new Map();
    const { ask, withTap } = worker({ checks, store });
    const edit = use("edit", "write", { path: "src/a.ts", content: "hunter2" });
    await ask(undefined, [go], "r1", [edit]);
    await ask("r1", [resultOf(edit, { is_error })], "r2");
    const commit = { name: "bash", input: { command: "git commit" } };
    const verdict = await withTap((tap) => tap.checkToolCall(commit));
    assert.equal(verdict?.pause ?? false, !is_error);
    assert.doesNotMatch(store.get("shouldertap:a"), /hunter2/);
  });
}

test("another worker adds no text while a tool that Anthropic runs is waiting", async () => {
  const store = new Map();
  const [first, second] = [use("one", "work"), use("two", "work")];
  await worker({ store }).ask(undefined, [go], "r1", [first]);
  const search = { type: "server_tool_use", id: "search", name: "web_search", input: {} };
  await worker({ store }).ask("r1", [resultOf(first)], "r2", [search, second]);
  await worker({ store }).withTap((tap) => tap.remind("Frozen."));
  const sent = await worker({ store }).ask("r2", [resultOf(second)], "r3");
  assert.deepEqual(sent, [resultOf(second)]);
  assert.match(JSON.stringify(await worker({ store }).ask("r3", [go], "r4")), /Frozen/);
});

test("another worker knows the task tool that an earlier item added", async () => {
  const options = { store: new Map(), reminders: { after: 2 } };
  const tool = { type: "tool_definition", definition: { name: "write_todos" } };
  const addition = { role: "system", content: [{ type: "tool_addition", tool }] };
  const [work, tools] = [use("work", "work"), [{ name: "work" }]];
  await worker(options).ask(undefined, [go, addition], "r1", [plan], tools);
  await worker(options).ask("r1", [resultOf(plan)], "r2", [work], tools);
  const sent = await worker(options).ask("r2", [resultOf(work)], "r3", [], tools);
  assert.match(JSON.stringify(sent), /system-reminder.*Parse/);
});

for (const after of [2, 8]) {
  const beside = after === 2 ? "with the open tasks" : "alone";
  test(`a text that went out in a thread ${beside} is in the next thread's history`, async () => {
    const options = { store: new Map(), reminders: { after } };
    const work = use("work", "work");
    await worker(options).ask(undefined, [go], "r1", [plan]);
    await worker(options).ask("r1", [resultOf(plan)], "r2", [work]);
    await worker(options).withTap((tap) => tap.remind("Frozen."));
    const [sent] = await worker(options).ask("r2", [resultOf(work)], "r3");
    assert.match(JSON.stringify(sent), /Frozen/);

    const said = (block) => ({ role: "assistant", content: [block] });
    const steps = [plan, work].flatMap((call) => [said(call), resultOf(call)]);
    const history = [go, ...steps, said({ type: "text", text: "Done." }), go];
    const whole = await worker(options).ask(undefined, history, "r4");
    assert.deepEqual(whole, history.with(4, sent));
  });
}
