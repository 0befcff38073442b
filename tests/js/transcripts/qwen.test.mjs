import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSurvivesDamage, outcomeOf, requestsOf, textsOf } from "./support.mjs";

/** Each record follows the one before, unless it names its parent. */
const chat = (...records) =>
  records.map((it, at) => ({ uuid: `${at}`, parentUuid: at ? `${at - 1}` : null, ...it }));
const content = (role, part) => ({ role, parts: [part] });
const user = (text, rest) => ({ type: "user", message: content("user", { text }), ...rest });
const reply = (part) => ({ type: "assistant", message: content("model", part) });
const system = (subtype, systemPayload) => ({ type: "system", subtype, systemPayload });
const result = (name, resultDisplay) => ({
  type: "tool_result",
  message: content("user", { functionResponse: { id: "1", name, response: { output: "Saved" } } }),
  toolCallResult: { resultDisplay },
});

test("the live branch is replayed, with the history that a compaction recorded", async () => {
  const args = { todos: [{ id: "1", content: "Ship", status: "pending" }] };
  const compressedHistory = [
    content("user", { text: "Summary" }),
    content("model", { text: "Got it" }),
    content("user", { text: "A file" }),
  ];
  const records = chat(
    user("Go"),
    reply({ functionCall: { id: "1", name: "todo_write", args } }),
    result("todo_write"),
    user("Rewound"),
    reply({ text: "Rewound" }),
    { ...system("rewind", {}), parentUuid: "2" },
    system("chat_compression", { compressedHistory }),
    reply({ text: "Done" }),
  );
  assert.deepEqual(await outcomeOf(records), ["qwen", 2, 1, ["Ship"]]);
  assert.deepEqual((await requestsOf(records)).at(-1), compressedHistory);
  assert.deepEqual(await textsOf(records), ["Go", "Summary"]);
  await assertSurvivesDamage(records);
});

test("arguments, queued messages and answers are the person's, and nothing else is", async () => {
  const answers = [{ question: "Which?", answer: "Use tabs" }];
  const records = chat(
    system("slash_command", {
      phase: "invocation",
      rawCommand: "/review be brief",
      sentToModel: true,
    }),
    user("A command's text"),
    user("Wrapped", {
      subtype: "mid_turn_user_message",
      systemPayload: { displayText: "日本語で" },
    }),
    result("ask_user_question", { type: "ask_user_question_answers", answers }),
    user("A timer's prompt", { subtype: "cron", provenance: "system" }),
    user("A sub-agent's prompt", { isSidechain: true }),
  );
  assert.deepEqual(await textsOf(records), ["be brief", "日本語で", "Use tabs"]);
});
