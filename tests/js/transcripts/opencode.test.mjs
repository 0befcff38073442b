import assert from "node:assert/strict";
import { test } from "node:test";
import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { openTranscript, transcriptsIn } from "../../../pkg/js/node/transcripts.js";
import { readWords } from "../../../pkg/js/history/words.js";
import { sessionsIn, sessionStamp } from "../../../pkg/js/agents/opencode/database.js";
import { opencodeDatabase, upgrade } from "./opencode-database.mjs";
import {
  assertSurvivesDamage,
  outcomeOf,
  requestsOf,
  temporaryFolder,
  textsOf,
  wordsOf,
  write,
} from "./support.mjs";

const text = (text, rest) => ({ type: "text", text, ...rest });
const tool = (tool, state) => ({ type: "tool", tool, callID: tool, state });
const message = (id, role, parts, rest) => ({ info: { id, role, ...rest }, parts });
const input = { todos: [{ content: "Ship", status: "pending", priority: "high" }] };
const error =
  "The user rejected permission to use this specific tool call with the following feedback: No";
const messages = [
  message("a", "user", [text("Go"), text("A file", { synthetic: true })], {
    summary: { diffs: [] },
  }),
  message("b", "assistant", [tool("todowrite", { status: "completed", input, output: "[]" })]),
  message("c", "assistant", [
    tool("question", {
      status: "completed",
      output: "Answered",
      metadata: { answers: [["Tabs"]] },
    }),
    tool("bash", { status: "error", error }),
  ]),
  message("d", "user", [text("日本語で")], { time: { created: 0 } }),
  message("e", "user", [{ type: "compaction", tail_start_id: "d" }]),
  message("f", "assistant", [text("Summary")], { summary: true }),
  message("g", "assistant", [text("Done")]),
];
const exported = [{ info: { id: "ses_1" }, messages }];

test("an export gives the person's words, and a sub-agent's gives none", async () => {
  assert.deepEqual(await textsOf(exported), ["Go", "Tabs\nNo", "日本語で", "Summary"]);
  assert.deepEqual(await textsOf([{ info: { id: "ses_2", parentID: "ses_1" }, messages }]), []);
});

test("after a compaction come its question, the summary and the messages that it kept", async () => {
  const last = (await requestsOf(exported)).at(-1).map(({ content }) => content[0].text);
  assert.deepEqual(last, ["What did we do so far?", "Summary", "日本語で"]);
  assert.deepEqual(await outcomeOf(exported), ["opencode", 3, 1, ["Ship"]]);
});

test("a database in use reads like its export, and is not touched", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "opencode.db");
  const database = opencodeDatabase(path);
  database.run("INSERT INTO session VALUES ('ses_1', NULL, '/app', 0)");
  for (const [at, { info, parts }] of messages.entries()) {
    const { id, ...data } = info;
    database.run("INSERT INTO message VALUES (?, 'ses_1', ?, ?)", [id, at, JSON.stringify(data)]);
    parts.forEach((part, at) =>
      database.run("INSERT INTO part VALUES (?, ?, ?)", [at, id, JSON.stringify(part)]),
    );
  }
  const state = () => [readdirSync(folder), readFileSync(path), readFileSync(`${path}-wal`)];
  const before = state();
  const names = await transcriptsIn([folder]);
  assert.deepEqual(names, [`${path}#ses_1`]);
  assert.deepEqual(await readWords(openTranscript(names[0])), await wordsOf(exported));
  assert.deepEqual(state(), before);
  await assert.rejects(readWords(openTranscript(`${path}#ses_2`)), /no such session/);
  database.close();
});

test("a damaged database is refused with the cause", async () => {
  const [name] = await transcriptsIn([write(join(temporaryFolder(), "opencode.db"), "Damaged")]);
  await assert.rejects(readWords(openTranscript(name)), /not a database of opencode/);
});

test("another program's database is refused with the cause", async () => {
  const path = join(temporaryFolder(), "notes.db");
  const database = opencodeDatabase(path);
  database.exec("DROP TABLE session");
  database.close();
  const [name] = await transcriptsIn([path]);
  await assert.rejects(
    readWords(openTranscript(name)),
    /not a database of opencode: no such table/,
  );
});

test("what a plugin adds to a message is not the person's", async () => {
  const said = (...texts) =>
    textsOf([{ info: {}, messages: texts.map((it, at) => message(`${at}`, "user", [text(it)])) }]);
  const modes = "[search-mode]\nAlways search widely.\n\n[analyze-mode]\nNever guess.\n---\nAsk.";
  assert.deepEqual(
    await said(
      `${modes}\n\n---\n\nUse pnpm.\n\n---\n\nAnd tabs.`,
      "<ultrawork-mode>\nNever stop.\n</ultrawork-mode>\n\n---\n\n日本語で",
      "[SYSTEM DIRECTIVE: OH-MY-OPENCODE - TODO CONTINUATION]\nDo not stop.",
      "[dark-mode] is broken\n\n---\n\nFix it.",
    ),
    ["Use pnpm.\n\n---\n\nAnd tabs.", "日本語で", "[dark-mode] is broken\n\n---\n\nFix it."],
  );
});

const call = (name, state) => ({ type: "tool", id: name, name, state });
const messages2 = [
  { type: "user", text: "Go" },
  {
    type: "assistant",
    content: [
      call("todowrite", { status: "completed", input, content: [text("Todos updated")] }),
      call("shell", { status: "error", input: {}, error: { message: error } }),
    ],
  },
  { type: "synthetic", text: "Always go on." },
  { type: "compaction", status: "failed" },
  { type: "compaction", status: "completed", summary: "Summary" },
  { type: "assistant", content: [text("Done")] },
  { type: "idle" },
].map((it, at) => ({ id: `msg_${at}`, ...it }));
const exported2 = [{ info: { id: "ses_1" }, messages: messages2 }];

test("version 2's export gives the words, the requests and the tasks", async () => {
  assert.deepEqual(await textsOf(exported2), ["Go", "No", "Summary"]);
  assert.deepEqual(await outcomeOf(exported2), ["opencode", 2, 1, ["Ship"]]);
});

function addMessages(database, messages) {
  for (const [seq, { id, type, ...data }] of messages.entries()) {
    const values = [id, type, seq, JSON.stringify(data)];
    database.run("INSERT INTO session_message VALUES (?, 'ses_1', ?, ?, ?)", values);
  }
}

test("after an upgrade the new tables count, and old rows only where they lack a session", async () => {
  const path = join(temporaryFolder(), "opencode.db");
  const database = upgrade(opencodeDatabase(path));
  database.exec(`
    INSERT INTO session VALUES ('ses_1', NULL, '/old', 1), ('ses_0', NULL, '/old', 0);
    INSERT INTO session_v2 VALUES ('ses_1', NULL, '/new', 1), ('ses_2', 'ses_1', '/new', 2);
  `);
  addMessages(database, messages2);
  const listed = [
    { name: `${path}#ses_0`, cwd: "/old" },
    { name: `${path}#ses_1`, cwd: "/new" },
  ];
  assert.deepEqual(await sessionsIn(path), listed);
  assert.deepEqual(await readWords(openTranscript(listed[1].name)), await wordsOf(exported2));
  database.exec("DROP TABLE session");
  database.close();
  assert.deepEqual(await sessionsIn(path), listed.slice(1));
});

test("a session's stamp changes only with the session", async () => {
  const path = join(temporaryFolder(), "opencode.db");
  const database = upgrade(opencodeDatabase(path));
  database.exec("INSERT INTO session_v2 VALUES ('ses_1', NULL, '/app', 0)");
  const stamp = async () => sessionStamp((await sessionsIn(path))[0].name);
  const first = await stamp();
  database.exec("INSERT INTO session_v2 VALUES ('ses_2', NULL, '/app', 1)");
  assert.equal(await stamp(), first);
  addMessages(database, messages2);
  assert.notEqual(await stamp(), first);
  database.close();
});

test("a session reads whole while opencode empties its log and writes over it", async () => {
  const path = join(temporaryFolder(), "opencode.db");
  const database = upgrade(opencodeDatabase(path));
  database.exec("INSERT INTO session_v2 VALUES ('ses_1', NULL, '/app', 0)");
  const long = ["a", "b", "c"].map((id) => ({ id, type: "user", text: id.repeat(50_000) }));
  addMessages(database, long);
  const texts = [];
  for await (const line of openTranscript(`${path}#ses_1`)) {
    texts.push(JSON.parse(line).text);
    database.exec("PRAGMA wal_checkpoint(RESTART); INSERT INTO part VALUES (0, 0, zeroblob(3e5))");
  }
  assert.deepEqual(texts, [undefined, ...long.map(({ text }) => text)]);
  database.close();
});

test("a database of 200 GB is read where it lies, its log included", async () => {
  const path = join(temporaryFolder(), "opencode.db");
  const database = upgrade(opencodeDatabase(path));
  database.exec("INSERT INTO session_v2 VALUES ('ses_1', NULL, '/app', 0)");
  addMessages(database, messages2);
  const { size } = statSync(path);
  truncateSync(path, 200e9);
  const [name] = await transcriptsIn([path]);
  assert.deepEqual(await readWords(openTranscript(name)), await wordsOf(exported2));
  truncateSync(path, size);
  database.close();
});

test("odd values crash nothing", async () => {
  await assertSurvivesDamage(exported);
  await assertSurvivesDamage(exported2);
});
