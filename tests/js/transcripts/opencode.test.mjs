import assert from "node:assert/strict";
import { test } from "node:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openTranscript, transcriptsIn } from "../../../pkg/js/node/transcripts.js";
import { readWords } from "../../../pkg/js/history/words.js";
import { opencodeDatabase } from "./opencode-database.mjs";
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

test("odd values crash nothing", () => assertSurvivesDamage(exported));
