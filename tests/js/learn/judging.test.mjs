// What `learn` makes of a model's answers. Every model here is scripted.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PNPM, project } from "./project.mjs";

const RULE = "RULE: Use pnpm.\nSAID: 1, 2";
const summary = ({ suggestions }) => suggestions.map((it) => [it.rule, it.conversations]);

/** A project with one conversation for each message. */
function said(t, messages, files) {
  const it = project(t, files);
  let chats = 0;
  const add = (...more) => more.forEach((text) => it.conversation(`c${chats++}`, [text]));
  add(...messages);
  const judged = (script, ...flags) => it.learn([...it.model(script), "--yes", ...flags]);
  const talk = (script, input, ...flags) =>
    it.run(["learn", "../chats", ...it.model(script), ...flags], { input });
  return { ...it, add, judged, talk };
}

for (const [language, [rare, rareWords], [usual, ...usualWords]] of [
  [
    "English",
    ["Open PRs against develop.", "Open this PR against develop."],
    ["Open PRs against main.", "Open the PR against main.", "No, PRs go against main."],
  ],
  [
    "German",
    ["Schreibe Kommentare im Code.", "Schreibe hier Kommentare im Code."],
    [
      "Schreibe keine Kommentare im Code.",
      "Bitte keine Kommentare im Code.",
      "Schreibe keine Kommentare.",
    ],
  ],
  [
    "Russian",
    ["Пиши комментарии в коде.", "Пиши здесь комментарии в коде."],
    [
      "Не пиши комментарии в коде.",
      "Не пиши комментарии.",
      "Пожалуйста, не пиши комментарии в коде.",
    ],
  ],
  [
    "Chinese",
    ["提交前运行全部测试。", "这次提交前运行全部测试。"],
    ["提交前不要运行全部测试。", "不要运行全部测试。", "提交前别运行全部测试。"],
  ],
  [
    "Japanese",
    ["PRはdevelopに出す。", "今回のPRはdevelopに出して。"],
    ["PRはmainに出す。", "PRはmainに出して。", "違う、PRはmainへ。"],
  ],
]) {
  test(`${language}: rules that differ in one word stay apart`, async (t) => {
    const { judged } = said(t, [rareWords, ...usualWords]);
    const replies = [`RULE: ${rare}\nSAID: 1\n\nRULE: ${usual}\nSAID: 2, 3`];
    assert.deepEqual(summary(await judged({ replies })), [[usual, 2]]);
  });
}

for (const [language, rule, ...messages] of [
  [
    "Russian",
    "Запускать проверки перед коммитом.",
    "Сначала запусти проверку.",
    "Ты проверкой занялся до коммита?",
  ],
  [
    "German",
    "Abhängigkeiten festschreiben.",
    "Pinne die Version bitte.",
    "Die Pakete sollen gepinnt sein.",
  ],
  ["Chinese", "使用简体中文回复。", "别说英语。", "请讲汉语。"],
]) {
  test(`${language}: a rule that shares no word with its excerpts is kept`, async (t) => {
    const listing = await said(t, messages).judged({ replies: [`RULE: ${rule}\nSAID: 1, 2`] });
    assert.deepEqual(summary(listing), [[rule, 2]]);
  });
}

test("a declined rule hides only itself, and what the model calls the same", async (t) => {
  const { judged, run, add } = said(t, ["Open it against develop.", "PRs go against develop."]);
  const develop = "Open PRs against develop.";
  const [{ id }] = (await judged({ rules: { [develop]: "develop" } })).suggestions;
  await run(["hint", "--dismiss", id]);
  add("Open it against main.", "PRs go against main.");
  const main = [["Open PRs against main.", 2]];
  assert.deepEqual(summary(await judged({ rules: { [main[0][0]]: "main" } })), main);
  add("Target the integration branch.", "Use the integration branch.");
  const same = { [`Target the integration branch.\nSAME: ${develop}`]: "integration" };
  assert.deepEqual(summary(await judged({ rules: same })), main);
});

test("a declined unjudged sentence does not hide another rule that quotes it", async (t) => {
  const sentence = "Always commit and then push the branch.";
  const { judged, learn, run } = said(t, [sentence, sentence]);
  await run(["hint", "--dismiss", (await learn()).suggestions[0].id]);
  const rule = "Push the branch to the fork after each commit.";
  assert.deepEqual(summary(await judged({ rules: { [rule]: "push" } })), [[rule, 2]]);
});

test("SAME adds to a known rule, and SCOPE marks a habit", async (t) => {
  const { judged, add } = said(t, ["Answer briefly."]);
  await judged({ replies: ["RULE: Keep answers short.\nSAID: 1\nSCOPE: personal"] });
  add("Less text, please.");
  const rules = { "Write little.\nSAME: Keep answers short.\nSCOPE: personal": "Less text" };
  const listing = await judged({ rules });
  assert.deepEqual(summary(listing), [["Keep answers short.", 2]]);
  assert.equal(listing.suggestions[0].personal, true);
});

for (const reply of ["RULE: Use pnpm. SAID: 1, 2", "RULE: Use pnpm.\nSAID: 1-2"]) {
  test(`${JSON.stringify(reply)} is understood`, async (t) => {
    const { judged, prompts } = said(t, PNPM);
    assert.deepEqual(summary(await judged({ replies: [reply] })), [["Use pnpm.", 2]]);
    assert.equal(prompts().length, 1);
  });
}

for (const reply of ["{}", "", "RULE: Use pn", "Sorry, I cannot help."]) {
  test(`${JSON.stringify(reply)} is reported and asked again`, async (t) => {
    const { talk, judged, prompts } = said(t, PNPM);
    const { status, stderr } = await talk({ replies: [reply, reply] }, "", "--yes");
    assert.deepEqual([status, prompts().length], [1, 2]);
    assert.match(stderr, /could not be read/);
    assert.deepEqual(summary(await judged({ replies: [reply, RULE] })), [["Use pnpm.", 2]]);
  });
}

const tickets = Array.from({ length: 1500 }, (_, number) => `What is in ticket ${number}?`);

test("a model that is never understood is not sent the whole history", async (t) => {
  const { conversation, talk, prompts } = said(t, []);
  conversation("long", tickets);
  const script = { replies: Array(50).fill("{}") };
  const { status } = await talk(script, "", "--yes", "--prompt-size", "2000");
  assert.deepEqual([status, prompts().length], [1, 4]);
});

test("after NONE it says so, and --ask-again keeps findings and decisions", async (t) => {
  const { talk, judged, add, run, prompts } = said(t, PNPM);
  assert.match((await talk({}, "y\n")).stdout, /the model found none[^]*--ask-again/);
  await talk({}, "n\n", "--ask-again");
  await judged({});
  assert.equal(prompts().length, 1);

  add("A draft, please.", "Make it a draft.");
  const rules = { "Use pnpm.": "pnpm", "Open a draft.": "draft" };
  const { suggestions } = await judged({ rules }, "--ask-again");
  await run(["hint", "--dismiss", suggestions.find(({ rule }) => rule === "Use pnpm.").id]);
  const again = await judged({ rules: { "Use pnpm.": "pnpm" } }, "--ask-again");
  assert.deepEqual(summary(again), [["Open a draft.", 2]]);
});

test("a no gives earlier results only, and leaves nothing unjudged waiting", async (t) => {
  const { talk, judged, add, read } = said(t, PNPM);
  assert.match((await talk({}, "n\n")).stdout, /no suggestions from an earlier run/);
  await judged({ replies: [RULE] });
  add("Always sort the imports.", "Always sort the imports.");
  const { stdout } = await talk({}, "n\n");
  assert.match(stdout, /Use pnpm\./);
  assert.doesNotMatch(stdout, /imports|unjudged/);
  assert.ok(read("app/.shouldertap/state.json").includes("Use pnpm."));
  assert.doesNotMatch(read("app/.shouldertap/state.json"), /imports/);
});

/** Flags for a Chat Completions server. `answer(prompt)` gives a status, or `{ content, usage }`. */
async function server(t, answer) {
  const it = createServer(async (request, response) => {
    const reply = await answer((await json(request)).messages[0].content);
    if (typeof reply === "number") return response.writeHead(reply, { location: "/other" }).end();
    const { content, usage } = reply;
    response.end(JSON.stringify({ choices: [{ message: { content } }], usage }));
  });
  await once(it.listen(0, "127.0.0.1"), "listening");
  t.after(() => it.close().closeAllConnections());
  return ["--base-url", `http://127.0.0.1:${it.address().port}/v1`, "--model", "scripted", "--yes"];
}

for (const context of [4096, 5000]) {
  test(`a server that cuts a prompt at ${context} tokens gets smaller parts`, async (t) => {
    const { conversation, learn } = said(t, PNPM);
    conversation("long", tickets);
    const seen = [];
    const flags = await server(t, (prompt) => {
      const read = prompt.slice(-context * 4);
      const usage = { prompt_tokens: Math.ceil(read.length / 4) };
      if (read === prompt) seen.push(prompt);
      return { content: read.includes(PNPM[0]) ? RULE : "NONE", usage };
    });
    assert.deepEqual(summary(await learn(flags)), [["Use pnpm.", 2]]);
    assert.deepEqual(
      tickets.filter((it) => !seen.some((prompt) => prompt.includes(it))),
      [],
    );
  });
}

test("a context that is too small for any prompt is named", async (t) => {
  const { conversation, run } = said(t, []);
  conversation("long", tickets);
  let asked = 0;
  const flags = await server(
    t,
    () => ++asked && { content: "NONE", usage: { prompt_tokens: 512 } },
  );
  const { status, stderr } = await run(["learn", "../chats", ...flags]);
  assert.deepEqual([status, asked], [1, 2]);
  assert.match(stderr, /only 512 tokens .* larger context/);
});

test("a 500 and a 529 are tried again, and a redirect is not followed", async (t) => {
  const { learn, run } = said(t, PNPM);
  const replies = [307, 500, 529, { content: RULE }];
  const flags = await server(t, () => replies.shift());
  assert.match((await run(["learn", "../chats", ...flags])).stderr, /answered 307/);
  assert.deepEqual(summary(await learn(flags)), [["Use pnpm.", 2]]);
});

test("an answer that takes longer than Node's fetch waits still arrives", async (t) => {
  // Its limit of 300 s is cut to a moment, for this run of the command.
  const impatient = `
    await fetch("data:,");
    const key = Symbol.for("undici.globalDispatcher.1");
    globalThis[key] = new globalThis[key].constructor({ headersTimeout: 1 });`;
  const { learn, run, path } = said(t, PNPM, { "impatient.mjs": impatient });
  const flags = await server(t, () => setTimeout(3000, { content: RULE }));
  const late = await run(["learn", "../chats", ...flags, "--timeout", "1"]);
  assert.match(late.stderr, /did not answer in time/);
  const env = { NODE_OPTIONS: `--import=${path("impatient.mjs")}` };
  assert.equal((await learn([...flags, "--timeout", "900"], { env })).suggestions.length, 1);
});
