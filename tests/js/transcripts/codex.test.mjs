import assert from "node:assert/strict";
import { test } from "node:test";
import { requestsOf, textsOf, wordsOf } from "./support.mjs";

const meta = (id, source = "cli") => ({ type: "session_meta", payload: { id, source } });
const item = (payload, metadata) => ({ type: "response_item", payload, metadata });
const event = (payload) => ({ type: "event_msg", payload });
const message = (role, text) => ({
  type: "message",
  role,
  content: [{ type: "input_text", text }],
});
const user = (text) => item(message("user", text));
const typed = (text) => [user(text), event({ type: "user_message", message: text })];
const injected = [
  user("# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nUse tabs\n</INSTRUCTIONS>"),
  user("<environment_context>\n  <cwd>/app</cwd>\n</environment_context>"),
  user("<skill>\n<name>review</name>\n</skill>"),
];

test("the person's messages count once, with either kind of event or with none", async () => {
  const content = [{ type: "text", text: "Go" }];
  const completed = event({ type: "item_completed", item: { type: "UserMessage", content } });
  for (const said of [typed("Go"), [user("Go"), completed], [user("Go")]]) {
    assert.deepEqual(await textsOf([meta("a"), ...injected, ...said]), ["Go"]);
  }
});

test("answers are the person's, and an editor's context and a tool's output are not", async () => {
  const output = JSON.stringify({ answers: { style: { answers: ["user_note: Use tabs"] } } });
  const call = (name, call_id) => [
    item({ type: "function_call", name, call_id }),
    item({ type: "function_call_output", call_id, output }),
  ];
  const said = await textsOf([
    ...typed(
      "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nGo",
    ),
    ...call("request_user_input", "1"),
    ...call("shell", "2"),
    { type: "compacted", payload: { message: "Summary" } },
  ]);
  assert.deepEqual(said, ["Go", "Use tabs", "Summary"]);
});

test("a fork has its own session and its parent's ids, and a sub-agent has no words", async () => {
  const parent = [meta("a"), event({ type: "task_started", turn_id: "t1" }), ...typed("Go")];
  const [first, fork] = [await wordsOf(parent), await wordsOf([meta("b"), ...parent])];
  assert.deepEqual([first.conversation, fork.conversation], ["a", "b"]);
  assert.match(first.said[0].id, /^t1/);
  assert.equal(fork.said[0].id, first.said[0].id);
  assert.deepEqual(await textsOf([meta("c", { subagent: "review" }), ...parent]), []);
});

test("requests hold what Codex sent, before a compaction and after it, and nothing else", async () => {
  const kept = [message("user", "Go"), message("assistant", "Kept"), message("user", "Summary")];
  const requests = await requestsOf([
    user("Go"),
    item(message("assistant", "First")),
    user("On"),
    item(message("assistant", "Summary"), { compaction_output: true }),
    { type: "compacted", payload: { message: "Summary", replacement_history: kept } },
    item(message("assistant", "Second")),
  ]);
  assert.deepEqual(requests, [[message("user", "Go")], kept]);
});

test("the prompt that /review stands for is not the person's, but their own instructions are", async () => {
  const events = [
    { type: "user_message", message: "Review the current code changes (staged, unstaged)." },
    { type: "entered_review_mode", target: { type: "custom", instructions: "Mind the locks." } },
    { type: "user_message", message: "Look at the diff and list findings." },
    { type: "exited_review_mode" },
    { type: "user_message", message: "Fix the first." },
  ];
  const records = events.map((payload) => ({ type: "event_msg", payload }));
  assert.deepEqual(await textsOf(records), ["Mind the locks.", "Fix the first."]);
});

test("a rollout of bare items is read, without the editor's tabs", async () => {
  const user = (text) => ({
    type: "message",
    role: "user",
    content: [{ type: "input_text", text }],
  });
  const records = [
    { id: "old", timestamp: "2025-08-20T10:00:00.000Z", instructions: null },
    { record_type: "state" },
    user("<environment_context>\n<cwd>/app</cwd>\n</environment_context>"),
    user(
      "# Context from my IDE setup:\n## Open tabs:\n- a.ts\n## My request for Codex:\nUse pnpm.",
    ),
    { type: "message", role: "assistant", content: [{ type: "output_text", text: "I will." }] },
  ];
  const { source, conversation, said } = await wordsOf(records);
  assert.deepEqual([source, conversation], ["codex", "old"]);
  assert.deepEqual(
    said.map(({ text, time }) => [text, time]),
    [["Use pnpm.", records[0].timestamp]],
  );
  assert.equal((await requestsOf(records)).length, 1);
});
