import assert from "node:assert/strict";
import { test } from "node:test";
import { jsonLines, replayText } from "../replay/transcripts.mjs";
import { assertSurvivesDamage, outcomeOf, requestsOf, textsOf, wordsOf } from "./support.mjs";

const header = { type: "session", version: 3, id: "session-1", cwd: "/app" };
const entry = (id, parentId, message) => ({ type: "message", id, parentId, message });
const user = (content) => ({ role: "user", content });
const reply = (...content) => ({ role: "assistant", content, stopReason: "stop" });
const plan = (id, content) =>
  reply({
    type: "toolCall",
    id,
    name: "TodoWrite",
    arguments: { todos: [{ content, status: "pending" }] },
  });
const result = (toolCallId) => ({ role: "toolResult", toolCallId, content: [] });
const done = reply({ type: "text", text: "Done" });

const session = [
  header,
  entry("a", null, user('<file name="/app/a.txt">\nA file\n</file>\nGo')),
  entry("b", "a", plan("1", "Ship")),
  entry("c", "b", result("1")),
  entry("x", "c", user("Abandoned")),
  entry("y", "x", plan("2", "Abandoned")),
  entry("z", "y", result("2")),
  entry("d", "c", user('<skill name="review" location="/s">\nA skill\n</skill>\n\n日本語で')),
  entry("e", "d", done),
  { type: "compaction", id: "f", parentId: "e", summary: "Summary", firstKeptEntryId: "e" },
  { type: "custom_message", id: "g", parentId: "f", customType: "note", content: "An extension" },
  entry("h", "g", done),
];

test("only the live branch is read", async () => {
  assert.deepEqual(await textsOf(session), ["Go", "日本語で", "Summary"]);
  assert.equal((await wordsOf(session)).conversation, "session-1");
  assert.deepEqual(await outcomeOf(session), ["pi", 3, 1, ["Ship"]]);
});

test("a compaction puts its summary before the entries that it keeps", async () => {
  const roles = (await requestsOf(session)).at(-1).map(({ role }) => role);
  assert.deepEqual(roles, ["compactionSummary", "assistant", "custom"]);
});

test("a lost line, or a file from before entries had ids, loses nothing else", async () => {
  assert.deepEqual(await textsOf(session.filter(({ id }) => id !== "e")), await textsOf(session));
  const linear = [user("One"), done, user("Two")].map((it) => entry(undefined, undefined, it));
  assert.deepEqual(await textsOf([header, ...linear]), ["One", "Two"]);
});

test("a misspelt reply is a warning, not a silent change of the count", async () => {
  const text = jsonLines(session).replace('"role":"assistant"', '"role":"assistant "');
  assert.equal((await replayText(text)).skippedLines, 1);
});

test("odd values crash nothing", () => assertSurvivesDamage(session));
