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
  const home = folderWith(context);
  const env = { HOME: home.root, PATH: home.path("bin"), OPENAI_API_KEY: KEY };
  const options = { cwd: folder.root, env };
  const run = (args, input = "") =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
      execFile(process.execPath, [MAIN, "hint", ...model, ...args], options, done).stdin.end(input);
    });
  return { ...folder, home, run, requests };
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

test("save asks after the diff, and a no or the end of input writes nothing", async (context) => {
  const { run, read } = await setUp(context);
  for (const input of ["s\n", "s\nn\n", "a\nn\n", "e\nCents.\nn\n", "e\n", "q\n"]) {
    assert.match((await run(["summary.md"], input)).stdout, /Kept for later/);
    assert.equal(read("AGENTS.md"), "- Old.\n");
  }
  await run(["summary.md"], "ｓ\r\nｙ\r\n");
  assert.equal(read("AGENTS.md"), `- Old.\n- ${RULE}\n`);
});

const idOf = async (run) => JSON.parse((await run(["summary.md", "--json"])).stdout).pending[0].id;

test("--dismiss refuses a saved rule, and says how to take it out", async (context) => {
  const { run, read } = await setUp(context);
  const id = await idOf(run);
  await run(["--accept", id]);
  const { code, stdout, stderr } = await run(["--dismiss", id]);
  assert.deepEqual([code, stdout, read("AGENTS.md")], [1, "", `- Old.\n- ${RULE}\n`]);
  assert.match(stderr, /saved in .*AGENTS\.md; .* shouldertap rules\n/);
  assert.match((await run(["--list"])).stdout, /\(accepted\)/);
});

test("--scope names a subfolder, and refuses what is none", async (context) => {
  const { run, read, write } = await setUp(context);
  write("shop/AGENTS.md", "- Near.\n");
  const id = await idOf(run);
  for (const scope of ["..", "nowhere", "summary.md"]) {
    const { code, stderr } = await run(["--accept", id, "--scope", scope]);
    assert.deepEqual([code, /is no folder of the project/.test(stderr)], [1, true]);
  }
  assert.match((await run(["--accept", id, "--scope", "shop/"])).stdout, /Saved to shop.AGENTS/);
  assert.deepEqual(
    [read("AGENTS.md"), read("shop/AGENTS.md")],
    ["- Old.\n", `- Near.\n- ${RULE}\n`],
  );
});

test("--scope personal writes each agent's global file, and names them all", async (context) => {
  const { run, read, home } = await setUp(context);
  const files = [".claude/CLAUDE.md", ".codex/AGENTS.md"];
  files.forEach((file) => home.write(file, "- Mine.\n"));
  const { stdout } = await run(["--accept", await idOf(run), "--scope", "personal"]);
  for (const file of files) {
    assert.ok(stdout.includes(`Saved to ~/${file}:`), stdout);
    assert.equal(home.read(file), `- Mine.\n- ${RULE}\n`);
  }
  assert.equal(read("AGENTS.md"), "- Old.\n");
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

test("--host picks the file, and the other one is named", async (context) => {
  const { run, read, write } = await setUp(context);
  write("CLAUDE.md", "");
  const { stdout } = await run(["summary.md", "--host", "claude-code"], "a\n");
  assert.match(
    stdout,
    /Note: Codex.* will load AGENTS\.md, not CLAUDE\.md.*\n.*\n +Saved to CLAUDE\.md/,
  );
  assert.deepEqual([read("AGENTS.md"), read("CLAUDE.md")], ["- Old.\n", `- ${RULE}\n`]);
});

test("pushing a line past Codex's limit takes a plain yes", async (context) => {
  const { run, read, write } = await setUp(context);
  const long = Array.from(
    { length: 400 },
    (_, at) => `- Old ${at}${" and old".repeat(12)}.\n`,
  ).join("");
  write("AGENTS.md", long);
  for (const input of ["a\n", "a\n\n"]) {
    assert.match((await run(["summary.md"], input)).stdout, /32 KiB[^]*Kept for later/);
  }
  assert.equal(read("AGENTS.md"), long);
  await run(["summary.md"], "a\ny\n");
  assert.ok(
    read("AGENTS.md")
      .slice(0, 32 * 1024)
      .includes(RULE),
  );
});

test("of a transcript only the last summary is sent", async (context) => {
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
