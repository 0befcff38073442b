// What the hooks leave on the disk, and who can read it.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { answerTo, CLI, cli, contextOf, load, newHome, replay } from "./support.mjs";

const { readLog } = await load("runtime/log.js");
const { mark, projectState } = await load("runtime/projects.js");
const { removeStoredWords, storedWords } = await load("runtime/install/stored-words.js");

const STATE = ".local/state/shouldertap";
const JOURNAL = `${STATE}/conversations/codex-one.jsonl`;
const CHECKPOINT = `${STATE}/conversations/codex-one.json`;
const COMPACTED = { hook_event_name: "SessionStart", source: "compact" };

const used = (tool_name, tool_input, tool_response = "ok") =>
  answerTo("codex", { hook_event_name: "PostToolUse", tool_name, tool_input, tool_response });
const plan = (step) => ({ plan: [{ step, status: "pending" }] });
const listed = async () => contextOf(await answerTo("codex", COMPACTED));

const pathsIn = (home) =>
  ["", ...readdirSync(home.path(STATE), { recursive: true })].map((it) =>
    join(home.path(STATE), it),
  );
const isFile = (path) => statSync(path).isFile();
const allStored = (home) =>
  pathsIn(home)
    .filter(isFile)
    .map((it) => readFileSync(it))
    .join("\n");
const openToOthers = (home) => pathsIn(home).filter((path) => statSync(path).mode & 0o077);

test("only the person can read the state folder, also what earlier releases left", async (context) => {
  const home = newHome(context);
  await cli(home, ["install", "codex", "--yes"]);
  await replay(home, "codex");
  mark(home.project, "looked");
  assert.deepEqual(openToOthers(home), []);
  for (const next of [() => used("Bash", {}), () => replay(home, "qwen")]) {
    for (const path of pathsIn(home)) chmodSync(path, isFile(path) ? 0o644 : 0o755);
    await next();
    assert.deepEqual(openToOthers(home), []);
  }
});

test("a full disk leaves an agent's settings as they were", async (context) => {
  const home = newHome(context);
  await cli(home, ["install", "codex", "--yes"]);
  const settings = JSON.stringify({ note: "x".repeat(40_000) });
  home.write(".claude/settings.json", settings);
  const limited = ["-c", 'ulimit -f 8; exec "$@"', "sh", "node", CLI];
  const { status, stderr } = await home.attempt("/bin/sh", [
    ...limited,
    "install",
    "claude-code",
    "--yes",
  ]);
  assert.deepEqual([status, home.read(".claude/settings.json")], [1, settings]);
  assert.match(stderr, /settings\.json was not written/);
});

test("nothing is stored of a tool whose name only looks like a task tool's", async (context) => {
  const home = newHome(context);
  const rows = "private ".repeat(250_000);
  for (const name of [
    "mcp__planetscale__query",
    "mcp__asana__get_task",
    "mcp__clickup__TaskGet",
    "mcp__todoist__update_todo",
    "ExitPlanMode",
  ]) {
    await used(name, { query: "private" }, rows);
  }
  assert.doesNotMatch(allStored(home), /private|planetscale/);
});

test("a task tool behind a server's prefix is still followed", async (context) => {
  newHome(context);
  await used("mcp__tasks__TaskCreate", { subject: "Ship" }, "Task #7 created successfully");
  await used("mcp__tasks__TaskUpdate", { taskId: "7", status: "in_progress" });
  assert.match(await listed(), /in_progress\] Ship/);
});

test("of a task call, only what a reminder needs is stored, within a bound", async (context) => {
  const home = newHome(context);
  const long = `${"Updated. ".repeat(50)}${"private ".repeat(250_000)}`;
  await used("update_plan", { ...plan("Ship"), explanation: "private" }, long);
  await used("TaskCreate", { subject: "x".repeat(1e6), description: "private" });
  await used("update_plan", JSON.stringify({ ...plan("Test"), explanation: "private" }));
  assert.match(await listed(), /Test/);
  assert.doesNotMatch(allStored(home), /private/);
  assert.ok(home.read(JOURNAL).length < 6_000);
});

test("the stop guard stores none of the words that it reads", async (context) => {
  const home = newHome(context, { hints: false, stopGuard: true });
  const secret = "Zq8vK2xR7mWp4Tn9Lc3H";
  const filler = "and so on ".repeat(10_000);
  await used("update_plan", plan("Ship"));
  const prompt = `Log in with ${secret} ${filler}`;
  await answerTo("codex", { hook_event_name: "UserPromptSubmit", prompt });
  const last_assistant_message = `${filler}. I used ${secret}.`;
  await answerTo("codex", { hook_event_name: "Stop", last_assistant_message });
  assert.doesNotMatch(allStored(home), new RegExp(`Log in|I used|and so on|${secret}`));
});

test("Gemini's summary is not stored, and one that was counts once", async (context) => {
  const home = newHome(context);
  const content = [{ text: "private ".repeat(400) }];
  const thanks = [{ text: "Got it. Thanks for the additional context!" }];
  const records = [
    { type: "user", content },
    { type: "gemini", content: thanks },
  ];
  const base = { transcript_path: home.path("one") };
  const prompt = () =>
    answerTo("gemini", { ...base, hook_event_name: "BeforeAgent", prompt: "Go" });
  const tool_input = { todos: [{ description: "Ship", status: "pending" }] };
  await answerTo("gemini", {
    ...base,
    hook_event_name: "AfterTool",
    tool_name: "write_todos",
    tool_input,
  });
  home.write("one", records.map((it) => `${JSON.stringify(it)}\n`).join(""));
  assert.match(contextOf(await prompt()), /Ship/);
  assert.doesNotMatch(allStored(home), /private/);

  const checkpoint = `${STATE}/conversations/gemini-one.json`;
  const compaction = JSON.stringify(content).slice(-2_000);
  const earlier = { marks: undefined, compaction, readFrom: 0 };
  home.write(checkpoint, JSON.stringify({ ...JSON.parse(home.read(checkpoint)), ...earlier }));
  assert.equal(await prompt(), undefined);
});

test("an old conversation goes when a new one starts, also with hints off", async (context) => {
  const home = newHome(context);
  await used("update_plan", plan("Ship"));
  utimesSync(home.path(JOURNAL), 1, 1);
  await answerTo("codex", { ...COMPACTED, session_id: "two" });
  assert.ok(!existsSync(home.path(JOURNAL)));
});

test("a later release's checkpoint is left as it is, and the reminders go on", async (context) => {
  const home = newHome(context);
  await used("update_plan", plan("Ship"));
  const later = JSON.stringify({ ...JSON.parse(home.read(CHECKPOINT)), snapshot: { version: 99 } });
  home.write(CHECKPOINT, later);
  assert.match(await listed(), /Ship/);
  await used("update_plan", plan("Test"));
  assert.match(await listed(), /Test/);
  assert.equal(home.read(CHECKPOINT), later);
  assert.equal(readLog("codex").filter(({ did }) => did === "error").length, 1);
});

test("the person's stored words can be removed, and nothing else goes", async (context) => {
  const home = newHome(context);
  assert.deepEqual(storedWords(), []);
  await used("update_plan", plan("Ship"));
  const own = ["state.json", "summary.md", "decisions.local.json", "learn/notes.json"];
  const words = own.map((name) => `project/.shouldertap/${name}`);
  const others = ["project/.shouldertap/decisions.json", "project/AGENTS.md", "other/state.json"];
  for (const name of [...words, ...others, "clone/README.md"]) home.write(name, "{}");
  symlinkSync(home.path("other"), home.path("clone/.shouldertap"));
  for (const name of ["project", "clone", "gone"]) mark(home.path(name), "looked");
  const notice = projectState(home.project, "notice.json").slice(home.dir.length);
  home.write(notice, "{}");
  const expected = [...words, `${STATE}/conversations`, notice].map((it) => home.path(it));
  assert.deepEqual(storedWords(), expected);
  removeStoredWords();
  assert.deepEqual(expected.filter(existsSync), []);
  assert.ok(others.every((name) => existsSync(home.path(name))));
});

test("a project where only learn ran is known too", (context) => {
  const home = newHome(context);
  home.write("project/.shouldertap/learn/notes.json", "{}");
  home.write(`${STATE}/found-rules.json`, [{ repository: home.project, rules: ["Use pnpm."] }]);
  assert.deepEqual(storedWords(), [home.path("project/.shouldertap/learn/notes.json")]);
});
