import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folderWith } from "./folders.mjs";
import { HINT, RULE, SENTENCE, SUMMARY } from "./scripted.mjs";

const MAIN = fileURLToPath(new URL("cli/main.js", import.meta.resolve("shouldertap")));
const KEY = "fake-key-for-tests";

/** A project, a scripted server that replies `content`, and the command pointed at both. */
async function setUp(context, content = HINT, status = 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({
      url: request.url,
      key: request.headers.authorization,
      ...(await json(request)),
    });
    const usage = { prompt_tokens: 7, completion_tokens: 3 };
    response.writeHead(status).end(JSON.stringify({ choices: [{ message: { content } }], usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  const folder = folderWith(context, { "AGENTS.md": "- Old.\n", "summary.md": SUMMARY });
  const model = [
    "--base-url",
    `http://127.0.0.1:${server.address().port}/v1/`,
    "--model",
    "scripted",
  ];
  const options = { cwd: folder.root, env: { ...process.env, OPENAI_API_KEY: KEY } };
  const run = (args, input = "") =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
      execFile(process.execPath, [MAIN, "hint", ...model, ...args], options, done).stdin.end(input);
    });
  return { ...folder, run, requests };
}

test("it shows the hint with its evidence, and accept writes it", async (context) => {
  const { run, read, requests } = await setUp(context);
  const { code, stdout } = await run(["summary.md"], "what?\na\n");
  assert.equal(code, 0);
  for (const shown of [SENTENCE, "“again asked for integer cents”", `+ - ${RULE}`]) {
    assert.ok(stdout.includes(shown), stdout);
  }
  assert.equal(read("AGENTS.md"), `- Old.\n- ${RULE}\n`);
  const [{ url, key, model }] = requests;
  assert.deepEqual([url, key, model], ["/v1/chat/completions", `Bearer ${KEY}`, "scripted"]);
});

test("later keeps the hint for the next run, which costs no call", async (context) => {
  const { run, read, requests } = await setUp(context);
  assert.match((await run(["summary.md"])).stdout, /Kept for later/);
  assert.equal(read("AGENTS.md"), "- Old.\n");
  await run(["summary.md"], "e\nCents only.\n");
  assert.deepEqual([read("AGENTS.md"), requests.length], ["- Old.\n- Cents only.\n", 1]);
});

test("a dismissed hint is not shown again", async (context) => {
  const { run, write } = await setUp(context);
  await run(["summary.md"], "d\n");
  write("summary.md", `${SUMMARY} More.`);
  assert.match((await run(["summary.md"])).stdout, /^No new hint: .* you dismissed\.\n$/);
  assert.match((await run(["--list"])).stdout, /integer cents”\n.*\(dismissed\)/);
});

test("--json asks nothing, and a script decides by id", async (context) => {
  const { run, read } = await setUp(context);
  const { hints, usage } = JSON.parse((await run(["-", "--json"], SUMMARY)).stdout);
  assert.deepEqual(
    [hints[0].content, usage.inputTokens, read("AGENTS.md")],
    [SENTENCE, 7, "- Old.\n"],
  );
  const { decision } = JSON.parse((await run(["--accept", hints[0].hint.id, "--json"])).stdout);
  assert.deepEqual([decision.status, read("AGENTS.md")], ["accepted", `- Old.\n- ${RULE}\n`]);
});

test("failures name their cause and set the exit code", async (context) => {
  const { run } = await setUp(context, `Wrong key ${KEY}`, 401);
  for (const [args, code, cause] of [
    [["summary.md"], 1, /answered 401.*Wrong key \[secret\]/],
    [["missing.md"], 1, /missing\.md does not exist/],
    [["--accept", "h1"], 1, /id names no hint/],
    [["summary.md", "--project", "nowhere"], 1, /nowhere does not exist/],
    [["summary.md", "--base-url", "localhost"], 2, /must be an http/],
    [[], 2, /name one SUMMARY_FILE/],
  ]) {
    const result = await run(args);
    assert.deepEqual([result.code, result.stdout], [code, ""]);
    assert.match(result.stderr, cause);
  }
});

test("M4: --host picks the file, and the other one is named", async (context) => {
  const { run, read, write } = await setUp(context);
  write("CLAUDE.md", "");
  const { stdout } = await run(["summary.md", "--host", "claude-code"], "a\n");
  assert.match(stdout, /Note: Codex.* will load AGENTS\.md, not CLAUDE\.md.*\nSaved to CLAUDE\.md/);
  assert.deepEqual([read("AGENTS.md"), read("CLAUDE.md")], ["- Old.\n", `- ${RULE}\n`]);
});

test("M6: past Codex's limit, the person is asked once more", async (context) => {
  const { run, read, write } = await setUp(context);
  const long = "- Old.\n".repeat(5_000);
  write("AGENTS.md", long);
  assert.match((await run(["summary.md"], "a\n\n")).stdout, /32 KiB[^]*Kept for later/);
  assert.equal(read("AGENTS.md"), long);
  await run(["summary.md"], "a\ny\n");
  assert.equal(read("AGENTS.md"), `${long}- ${RULE}\n`);
});

test("X6: of a transcript only the last summary is sent", async (context) => {
  const { run, write, requests } = await setUp(context);
  const line = (content, more) =>
    `${JSON.stringify({ type: "user", uuid: content, sessionId: "s", message: { role: "user", content }, ...more })}\n`;
  const summary = (text) => line(text, { isCompactSummary: true });
  const raw = line("Raw words.");

  write("none.jsonl", raw);
  write("unknown.txt", '{"turns": [{"who": {"role": "user"}}]}');
  for (const [file, input] of [["none.jsonl"], ["unknown.txt"], ["-", raw.slice(9) + raw]]) {
    const { code, stderr } = await run([file], input);
    assert.deepEqual([code, /shouldertap learn/.test(stderr), requests.length], [1, true, 0]);
  }

  write("chat.log", raw + summary("Earlier.") + summary(SUMMARY) + raw);
  assert.ok((await run(["chat.log"])).stdout.includes(SENTENCE));
  const prompt = requests[0].messages[1].content;
  assert.deepEqual([prompt.includes(SUMMARY), /Raw|Earlier\./.test(prompt)], [true, false]);
});
