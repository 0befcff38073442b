import assert from "node:assert/strict";
import { test } from "node:test";
import { jsonLines, replayText } from "../replay/transcripts.mjs";
import { assertSurvivesDamage, outcomeOf, requestsOf, textsOf } from "./support.mjs";

const header = { sessionId: "session-1", projectHash: "0a1b" };
const user = (id, ...parts) => ({
  id,
  type: "user",
  content: parts.map((it) => (typeof it === "string" ? { text: it } : it)),
});
const reply = (id, content, ...toolCalls) => ({
  id,
  type: "gemini",
  model: "m",
  content,
  toolCalls,
});
const result = (name, output) => ({ functionResponse: { id: name, name, response: { output } } });
const call = (name, args, output) => ({ id: name, name, args, result: [result(name, output)] });
const plan = call("write_todos", { todos: [{ description: "Ship", status: "pending" }] }, "Saved");

const start = [
  header,
  user("context", "<session_context>\nToday\n</session_context>"),
  user("a", "Go", "\n--- Content from referenced files ---", "A file"),
  reply("b", ""),
  reply("b", "", plan),
  user("c", ...plan.result),
  { id: "notice", type: "info", content: "A notice" },
  reply("d", "Planned"),
  user("e", "日本語で"),
];
const summary = [
  user("s1", "<state_snapshot>Summary</state_snapshot>"),
  { id: "s2", type: "gemini", content: [{ text: "Got it. Thanks for the additional context!" }] },
];
const removal = { $patch: { removeIds: ["a", "b", "c", "d", "e"] } };

test("the log and the older single document give the same requests", async () => {
  const messages = [start[1], start[2], start[4], start[7]];
  const requests = await requestsOf(start);
  assert.deepEqual(
    requests.map(({ length }) => length),
    [2, 4],
  );
  assert.deepEqual(await requestsOf([{ ...header, messages }]), requests);
});

test("the messages that a compaction logs again count once", async () => {
  const kept = [...summary, user("s3", "日本語で")];
  for (const compaction of [[...kept, removal], [{ $set: { messages: kept } }]]) {
    const log = [...start, ...compaction, reply("f", "Done")];
    assert.deepEqual(await textsOf(log), ["Go", "日本語で", summary[0].content[0].text]);
    assert.deepEqual(await outcomeOf(log), ["gemini", 3, 1, ["Ship"]]);
    assert.equal((await requestsOf(log)).at(-1).length, 3);
  }
});

test("a history that is logged again without a summary is no compaction", async () => {
  const copies = [user("m1", "Go"), { id: "m2", type: "gemini", content: "Planned" }];
  const log = [...start, ...copies, removal, reply("f", "Done")];
  assert.deepEqual(await textsOf(log), ["Go", "日本語で"]);
  assert.deepEqual(await outcomeOf(log), ["gemini", 3, 0, ["Ship"]]);
});

test("what was rewound, and a sub-agent's chat, are left out", async () => {
  assert.deepEqual(await textsOf([...start, { $rewindTo: "e" }, user("f", "On")]), ["Go", "On"]);
  assert.deepEqual(await textsOf([{ ...header, kind: "subagent" }, user("a", "A prompt")]), []);
});

test("answers, refusals, steering and arguments are the person's", async () => {
  const answers = JSON.stringify({ answers: { 0: "Use tabs" } });
  const refusal = "Plan rejected. User feedback: Test first\n\nThe plan is stored at: /plan.md";
  const said = await textsOf([
    header,
    { ...user("a", "A command's text"), displayContent: [{ text: "/review be brief" }] },
    reply("b", "", call("ask_user", {}, answers), call("read_file", {}, answers)),
    reply("c", "", call("exit_plan_mode", {}, refusal)),
    user("d", "User steering update:\n<user_input>\nStop\n</user_input>\nInternal", ...plan.result),
    user("e", "Please continue."),
    user("f", "I ran the following shell command:\nls"),
  ]);
  assert.deepEqual(said, ["be brief", "Use tabs", "Test first", "Stop"]);
});

test("a misspelt reply is a warning, not a silent change of the count", async () => {
  const text = jsonLines(start).replace('"type":"gemini"', '"type":"gemini "');
  assert.equal((await replayText(text)).skippedLines, 1);
});

test("odd values crash nothing", () =>
  assertSurvivesDamage([...start, ...summary, removal, { $rewindTo: "s2" }]));
