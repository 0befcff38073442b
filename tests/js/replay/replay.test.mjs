import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { replay } from "shouldertap/replay";
import * as make from "./transcripts.mjs";

const { answer, chat, claudeCode, codex, compact, forgetful, jsonLines } = make;
const { plan, remindersOf, replayText, say, work } = make;

for (const [source, write] of [
  ["claude-code", claudeCode],
  ["codex", codex],
  ["messages", chat],
]) {
  test(`${source}: counts requests, writes and reminders`, async () => {
    const result = await replayText(jsonLines(write(forgetful)));
    assert.equal(result.source, source);
    assert.deepEqual([result.requests, result.taskWrites], [21, 1]);
    assert.deepEqual([result.timeline[0].request, result.timeline[0].open], [1, 2]);
    assert.deepEqual(remindersOf(result, "sticky"), [9, 17]);
    assert.deepEqual(remindersOf(result, "ephemeral"), [9, 17]);
    assert.deepEqual(
      result.openTasks.map((task) => task.subject),
      ["Write the exporter", "テストを書く"],
    );
    assert.equal(result.modes.sticky.prefixLost, 0);
    assert.ok(result.modes.ephemeral.prefixLost > 0);
  });

  test(`${source}: a write in the very last reply counts`, async () => {
    const result = await replayText(jsonLines(write([...forgetful, say("And?"), plan()])));
    assert.deepEqual([result.taskWrites, result.openTasks], [2, []]);
  });
}

for (const write of [claudeCode, codex]) {
  test(`${write.name}: tasks outlive compactions whose summaries begin alike`, async () => {
    const opening = "This session is being continued from a previous conversation. ".repeat(9);
    const again = (n) => [compact(`${opening} Part ${n}. ${opening}`), ...work(2)];
    const script = [say("Go"), plan(["Ship", "pending"]), ...again(1), ...again(2)];
    const result = await replayText(jsonLines(write(script)));
    assert.deepEqual([result.compactions, result.openTasks.length], [2, 1]);
    assert.deepEqual(remindersOf(result, "sticky"), [2, 4]);
    assert.equal(result.modes.sticky.prefixLost, 0);
  });
}

test("Codex: a compaction that keeps the person's messages keeps the plan", async () => {
  const start = [...codex([say("Go"), plan(["Ship", "pending"]), ...work(2)])];
  const user = (text) => [...codex([say(text)])].at(-1).payload;
  const compaction = (text) => ({
    type: "compacted",
    payload: { message: text, replacement_history: [user("Go"), user(text)] },
  });
  const more = [...codex(work(5))].slice(-6);
  const records = [...start, compaction("So far"), ...more, compaction("Later"), ...more];
  const result = await replayText(jsonLines(records));
  assert.deepEqual([result.compactions, result.openTasks[0]?.subject], [2, "Ship"]);
  assert.deepEqual(remindersOf(result, "sticky"), [4, 6]);
  assert.deepEqual(remindersOf(result, "ephemeral"), [4, 6]);
});

/** For each further format: the person's message, then a call with its result. */
const FORMATS = {
  gemini: (id, name, args) => [
    { role: "user", parts: [{ text: "Go" }] },
    { role: "model", parts: [{ functionCall: { id, name, args } }] },
    { role: "user", parts: [{ functionResponse: { id, name, response: { output: "ok" } } }] },
  ],
  bedrock: (toolUseId, name, input) => [
    { role: "user", content: [{ text: "Go" }] },
    { role: "assistant", content: [{ toolUse: { toolUseId, name, input } }] },
    { role: "user", content: [{ toolResult: { toolUseId, content: [{ text: "ok" }] } }] },
  ],
  "ai-sdk": (toolCallId, toolName, input, output = { type: "text", value: "ok" }) => [
    { role: "user", content: "Go" },
    { role: "assistant", content: [{ type: "tool-call", toolCallId, toolName, input }] },
    { role: "tool", content: [{ type: "tool-result", toolCallId, toolName, output }] },
  ],
  langchain: (id, name, args) => [
    { type: "human", content: "Go" },
    { type: "ai", content: "", tool_calls: [{ id, name, args }] },
    { type: "tool", content: "ok", tool_call_id: id },
  ],
  pi: (id, name, input) => [
    { role: "user", content: "Go" },
    { role: "assistant", content: [{ type: "toolCall", id, name, arguments: input }] },
    { role: "toolResult", toolCallId: id, toolName: name, content: [{ type: "text", text: "ok" }] },
  ],
};

for (const [format, exchange] of Object.entries(FORMATS)) {
  test(`plain messages in the ${format} format`, async () => {
    const list = { todos: [{ content: "Ship", status: "pending" }] };
    const reads = work(9).flatMap((_, n) => exchange(`r${n}`, "read", {}).slice(1));
    const result = await replayText(
      JSON.stringify([...exchange("w", "TodoWrite", list), ...reads]),
    );
    assert.deepEqual([result.requests, result.taskWrites, result.skippedLines], [10, 1, 0]);
    assert.deepEqual([remindersOf(result, "sticky"), remindersOf(result, "ephemeral")], [[9], [9]]);
  });
}

test("thresholds and a host's own tool name reach the tap", async () => {
  const result = await replayText(jsonLines(chat(forgetful, "my_list")), {
    reminders: { after: 2, cooldown: 3, backoff: 1, limit: 3 },
    dialects: { my_list: "TodoWrite" },
  });
  assert.deepEqual(remindersOf(result, "sticky"), [3, 6, 9]);
});

/** The same figures the slow way: the whole history at every request, compared as JSON. */
function measureWhole(messages, mode) {
  const cost = { reminders: 0, charsAdded: 0, prefixLost: 0 };
  const tap = createTap({
    reminders: { mode },
    onEvent({ type, chars }) {
      if (type !== "reminder") return;
      cost.reminders++;
      cost.charsAdded += chars;
    },
  });
  let last = [];
  messages.forEach((message, at) => {
    if (message.role !== "assistant") return;
    const sent = tap.onPreLlmRequest(messages.slice(0, at)).map((m) => JSON.stringify(m));
    const differs = last.findIndex((json, index) => json !== sent[index]);
    const lost = differs < 0 ? [] : messages.slice(differs, last.length);
    cost.prefixLost += lost.map((m) => JSON.stringify(m)).join("").length;
    last = sent;
  });
  tap.dispose();
  return cost;
}

test("a history far longer than the window costs what it would cost whole", async () => {
  const round = (n) => [plan([`Step ${n}`, "pending"]), ...work(20 + n)];
  const rounds = (length) => Array.from({ length }, (_, n) => round(n)).flat();
  const messages = [...chat([say("Go"), ...rounds(20), answer("Ok"), say("On"), ...rounds(8)])];
  const { modes } = await replayText(JSON.stringify(messages));
  for (const mode of ["sticky", "ephemeral"]) {
    const { reminders, charsAdded, prefixLost } = modes[mode];
    assert.deepEqual({ reminders, charsAdded, prefixLost }, measureWhole(messages, mode));
  }
});

test("sticky reminders are resent with every later request", async () => {
  const { modes, timeline } = await replayText(jsonLines(chat(forgetful)));
  const [first, second] = timeline.filter((moment) => moment.mode === "sticky");
  assert.equal(modes.sticky.charsResent, first.chars * (21 - 9) + second.chars * (21 - 17));
  assert.equal(modes.ephemeral.charsResent, 0);
});

test("Claude Code: sub-agents, notices and results inside a reply make no request", async () => {
  const reply = (id, block, model) => ({
    type: "assistant",
    message: { id, model, content: [block] },
  });
  const user = (content) => ({ type: "user", message: { content } });
  const create = (id, subject) => [
    reply("one", { type: "tool_use", id: `t${id}`, name: "TaskCreate", input: { subject } }),
    user([
      { type: "tool_result", tool_use_id: `t${id}`, content: `Task #${id} created successfully` },
    ]),
  ];
  const records = [
    user("Go"),
    ...create(4, "First"),
    ...create(5, "Second"),
    ...[...claudeCode(forgetful)].map((record) => ({ ...record, isSidechain: true })),
    reply("notice", { type: "text", text: "API Error" }, "<synthetic>"),
    reply("two", { type: "text", text: "Planned." }),
  ];
  const result = await replayText(jsonLines(records));
  assert.equal(result.requests, 2);
  assert.deepEqual(
    result.openTasks.map((task) => task.id),
    ["4", "5"],
  );
});

test("an abort stops the reading", async () => {
  const controller = new AbortController();
  const endless = (function* () {
    for (;;) yield Buffer.from('{"role":"user","content":"Hi"}\n');
  })();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(replay(endless, options), { name: "AbortError" });
});
