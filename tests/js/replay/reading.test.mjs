import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { replay } from "shouldertap/replay";
import { chat, claudeCode, codex, forgetful, jsonLines, replayText } from "./transcripts.mjs";

const records = [...claudeCode(forgetful)];
const clean = jsonLines(records);
const messages = [...chat(forgetful)];
const pretty = (value) => JSON.stringify(value, null, 2);

for (const [name, text] of Object.entries({
  "a byte order mark": `\uFEFF${clean}`,
  CRLF: clean.replaceAll("\n", "\r\n"),
  "CR alone": clean.replaceAll("\n", "\r"),
  "blank lines": clean.replaceAll("\n", " \n\n"),
  "no last newline": clean.trimEnd(),
  "two files joined, each with its mark": clean.replace("\n", "\n\uFEFF"),
  "pretty-printed records": records.map(pretty).join("\n"),
  "an array in a fence": `Exported chat\n\`\`\`json\n${pretty(records)}\n\`\`\`\n`,
  "an array of records": pretty(records),
})) {
  test(`${name} reads like the clean file, however it is cut into chunks`, async () => {
    const expected = await replayText(clean);
    for (const size of [1, 7, 65_536]) assert.deepEqual(await replayText(text, { size }), expected);
  });
}

test("messages read alike as lines, as an array and inside a request body", async () => {
  const expected = await replayText(jsonLines(messages));
  const hint = { role: "assistant", content: 'Keep "}" this?', hint: { id: "h1" } };
  for (const value of [messages, { messages }, [hint, ...messages]]) {
    assert.deepEqual(await replayText(JSON.stringify(value)), expected);
    assert.deepEqual(await replayText(pretty(value)), expected);
  }
  const byHand = `{"messages": [\n${messages.map((it) => `  ${JSON.stringify(it)}`).join(",\n")}\n]}`;
  assert.deepEqual(await replayText(byHand), expected);
});

test("a malformed line is skipped with its number", async () => {
  const deep = `{"type":"user","message":{"content":${"[".repeat(1e5)}${"]".repeat(1e5)}}}`;
  const lines = clean.split("\n");
  lines.splice(2, 0, '{"type":"user","mess', "null", '{"type":"assistant"}', deep);
  const result = await replayText(lines.join("\r\n"), { size: 1001 });
  assert.deepEqual(result.warnings, [
    { line: 3, kind: "broken-json", reason: "not valid JSON" },
    { line: 4, kind: "bad-record", reason: "not a JSON object" },
    { line: 5, kind: "bad-record", reason: "a message without content" },
    { line: 6, kind: "bad-record", reason: "nested too deeply" },
  ]);
  assert.deepEqual([result.skippedLines, result.requests], [4, 21]);
});

test("a misspelt role or type is a warning, not a silent change of the count", async () => {
  for (const [text, from, to] of [
    [clean, '"type":"assistant"', '"type":"Assistant"'],
    [jsonLines(messages), '"role":"assistant"', '"role":"assistant "'],
    [jsonLines(codex(forgetful)), '"type":"function_call"', '"type":"Function_call"'],
  ]) {
    assert.equal((await replayText(text.replace(from, to))).skippedLines, 1);
  }
});

/** One of each line that Claude Code 2.1.358 writes beside the messages, cut to its shape. */
const BOOKKEEPING = [
  { type: "api-request-route", provider: "customEndpoint" },
  { type: "call-started", name: "TaskCreate", input: { subject: "Not a second write" } },
  { type: "queue-operation", operation: "enqueue", content: "Go" },
  { type: "attachment", attachment: { type: "task_reminder" }, rendered: [{ content: "Text" }] },
  { type: "api-request-shape", shape: { system: [{ type: "text", text: "Text" }], tools: [] } },
  ...["user", "system", "assistant"].map((role) => ({
    type: "api-request-blob",
    message: { role, content: "A copy" },
  })),
  { type: "api-request", params: { model: "claude-opus-4-5" } },
  { type: "tools-used", tools: ["TaskCreate"] },
  { type: "last-prompt", lastPrompt: "Go" },
  { type: "atis-latch", atis: "" },
  { type: "mode", mode: "normal" },
  { type: "cost-state", totalCostUSD: 1 },
];

test("Claude Code's bookkeeping changes nothing, wherever it stands", async () => {
  const expected = await replayText(clean);
  assert.deepEqual(expected.warnings, []);
  for (const line of BOOKKEEPING) {
    const mixed = records.flatMap((record) => [line, record]);
    assert.deepEqual(await replayText(jsonLines(mixed)), expected, line.type);
  }
});

test("a file that starts with a reply still shows that reply's write", async () => {
  const [cut, whole] = [await replayText(jsonLines(records.slice(2))), await replayText(clean)];
  // Ephemeral mode writes into the person's message, and there is none.
  assert.deepEqual(
    cut.timeline,
    whole.timeline.filter(({ mode }) => mode !== "ephemeral"),
  );
});

test("the first write counts though the first request held no words of the person", async () => {
  const replies = messages.slice(messages.findIndex(({ role }) => role === "assistant"));
  for (const first of [
    { role: "user", content: "" },
    { role: "system", content: "Export it." },
  ]) {
    assert.equal((await replayText(jsonLines([first, ...replies]))).taskWrites, 1);
  }
});

test("bytes that are not in chunks are refused by name", async () => {
  for (const bytes of [clean, [clean], Buffer.from(clean)]) {
    await assert.rejects(replay(bytes), { code: "INVALID_INPUT", message: /^bytes must be/ });
  }
});

test("a cut-off array gives what came before, and the line of the broken item", async () => {
  const text = pretty(messages);
  const result = await replayText(text.slice(0, -10));
  const line = text.slice(0, text.lastIndexOf("{")).split("\n").length;
  assert.deepEqual(result.warnings, [{ line, kind: "broken-json", reason: "not valid JSON" }]);
  assert.equal(result.requests, 20);
});

test("a line past the limit is skipped, and the limit named", async () => {
  const warnings = [];
  const chunks = [...Array(101).fill(Buffer.alloc(1e6, "x")), Buffer.from(`\n${clean}`)];
  const report = await replay(chunks, { onWarning: (warning) => warnings.push(warning) });
  assert.deepEqual(warnings, [
    { line: 1, kind: "too-long", reason: "longer than 100000000 characters" },
  ]);
  assert.equal(report.requests, 21);
});

const gemini = pretty({ sessionId: "s", projectHash: "p", messages: [{ type: "user" }] });
const latin1 = (text) => Buffer.from(text, "latin1");
const subAgents = jsonLines(records.map((it) => ({ ...it, isSidechain: true })));

for (const [name, bytes, reason, message] of [
  ["an empty file", "", "empty", /the file is empty/],
  ["blank lines", "\uFEFF\r\n \r\n", "empty", /the file is empty/],
  ["prose", "Dear diary", "not-json", /line 1 is not valid JSON/],
  ["a cut-off document", gemini.slice(0, -9), "broken-json", /line 1 is damaged or cut off/],
  ["other JSON", '{"name":"shouldertap"}', "unknown-format", /it is JSON, but neither/],
  ["an array of numbers", "[1, 2]", "unknown-format", /it is JSON, but neither/],
  ["a list of names", pretty(["a", "b"]), "unknown-format", /it is JSON, but neither/],
  ["a linter's report", '[{"messages":[{"line":1}]}]', "unknown-format", /it is JSON/],
  ["another log", '{"type":"push","payload":{}}', "unknown-format", /it is JSON/],
  ["a question alone", '[{"role":"user","content":"Hi"}]', "no-replies", /ends before the first/],
  ["a session left at once", jsonLines(records.slice(0, 1)), "no-replies", /ends before the first/],
  ["a sub-agent's file", subAgents, "sub-agents-only", /sub-agents/],
  ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le"), "not-text", /UTF-16/],
  ["an image", latin1("\x89PNG\r\n\x1a\n\0\0\0\r"), "not-text", /an image/],
  ["a PDF", latin1("%PDF-1.7\n1 0 obj\nstream\nx\x9c\x03\0\0"), "not-text", /a PDF/],
  ["a packed transcript", gzipSync(clean), "not-text", /archive/],
  [
    "a tar archive",
    "a-long-name-of-a-session.jsonl".padEnd(512, "\0") + clean,
    "not-text",
    /archive/,
  ],
]) {
  test(`${name} is refused with the cause`, () =>
    assert.rejects(replayText(bytes), { code: "INVALID_INPUT", reason, message }));
}

test("binary data gets no warnings before its cause", async () => {
  const bytes = [latin1("\x89PNG\r\n\x1a\n\0")];
  const onWarning = ({ line }) => assert.fail(`line ${line}`);
  await assert.rejects(replay(bytes, { onWarning }), { reason: "not-text" });
});
