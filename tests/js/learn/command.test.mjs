// `shouldertap learn` as a person or a script runs it. The model is scripted.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { startServer } from "../../frameworks/server/index.mjs";
import { PNPM, project } from "./project.mjs";

const NOTES = "app/.shouldertap/learn/notes.json";
const MEMORY = "# Rules\n\n- Write tests.\n";
const rules = { "Use pnpm.": "pnpm" };

function twoChats(t, files) {
  const it = project(t, { "app/CLAUDE.md": MEMORY, ...files });
  PNPM.forEach((said, place) => it.conversation(`c${place}`, [said]));
  const talk = (input) => it.run(["learn", "../chats", ...it.model({ rules })], { input });
  return { ...it, talk, judged: () => it.learn([...it.model({ rules }), "--yes"]) };
}

test("--json prints the contract's fields, writes no memory, and its id works with hint", async (t) => {
  const { judged, run, path, read } = twoChats(t);
  const { conversations, suggestions } = await judged();
  const [{ id, quotes, folders, personal, ...rest }] = suggestions;
  assert.deepEqual([folders, personal], [[""], false]);
  assert.equal(conversations, 2);
  assert.deepEqual(rest, { rule: "Use pnpm.", kind: "new", judged: true, conversations: 2 });
  assert.deepEqual(
    quotes.map(({ text, file }) => [file, text]).sort(),
    PNPM.map((text, place) => [path(`chats/c${place}.jsonl`), text]),
  );
  assert.equal(read("app/CLAUDE.md"), MEMORY);
  assert.equal((await run(["hint", "--accept", id])).status, 0);
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- Use pnpm.\n`);
  assert.deepEqual((await judged()).suggestions, []);
});

test("with no arguments it finds the transcripts, and offers the agent that is installed", async (t) => {
  const { conversation, run, path, write, read } = project(t);
  const folder = `home/.claude/projects/${path("app").replace(/[^a-z0-9]/gi, "-")}`;
  PNPM.forEach((said, place) => conversation(`c${place}`, [said], `${folder}/${place}.jsonl`));
  const alone = await run(["learn"]);
  assert.match(alone.stderr, /No agent was found/);
  assert.match(alone.stdout, /2 conversations \(unjudged\)/);

  write("bin/claude", "#!/bin/sh\n# Scripted.\nprintf 'RULE: Use pnpm.\\nSAID: 1, 2'");
  chmodSync(path("bin/claude"), 0o755);
  assert.equal(
    JSON.parse((await run(["learn", "--json", "--yes"])).stdout).suggestions[0].judged,
    false,
  );
  const { stdout } = await run(["learn"], { input: "y\ns\ny\n" });
  assert.match(
    stdout,
    /2 excerpts from 2 conversations[^]*Claude Code[^]*2026-03-04 +“Use pnpm here/,
  );
  assert.match(read("app/CLAUDE.md"), /Use pnpm\.\n/);
});

test("nothing is sent until the person agrees", async (t) => {
  const { talk, learn, model, prompts, run } = twoChats(t);
  for (const input of ["", "\n", "n\n"])
    assert.match((await talk(input)).stdout, /no suggestions from an earlier run/);
  assert.match((await talk("v\nn\n")).stdout, /^\[2\] No, use pnpm/m);
  assert.deepEqual((await learn(model({ rules }))).suggestions, []);
  const dry = await run(["learn", "../chats", ...model({ rules }), "--yes", "--dry-run"]);
  assert.deepEqual(prompts(), []);
  await talk("y\n");
  assert.deepEqual(prompts(), [dry.stdout.slice(0, -1)]);
});

test("the diff comes before the write, and an edit is what gets saved", async (t) => {
  const { talk, read } = twoChats(t);
  for (const input of ["y\ns\n", "s\nn\nl\n"]) {
    assert.match((await talk(input)).stdout, /\+ - Use pnpm\.\n {2}Write this/);
    assert.equal(read("app/CLAUDE.md"), MEMORY);
  }
  const { stdout } = await talk(`e\n${"x".repeat(3000)}\nｅ\nInstall with pnpm only.\ny\n`);
  assert.match(stdout, /Not saved: the rule is over the limit/);
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- Install with pnpm only.\n`);
  assert.match((await talk("")).stdout, /Nothing new/);
});

test("the command that it prints works when shouldertap is not on PATH", async (t) => {
  const { talk, path, read } = twoChats(t);
  const [, command] = /To save it: (.*)/.exec((await talk("y\n")).stdout);
  const env = { HOME: path("home"), PATH: path("bin") };
  mkdirSync(env.PATH);
  symlinkSync(process.execPath, path("bin/node"));
  execFileSync("/bin/sh", ["-c", command], { cwd: path("app"), env });
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- Use pnpm.\n`);
});

test("that command names the project and the memory file that learn was given", async (t) => {
  const { run, model, path, read } = twoChats(t, { "other app/RULES.md": MEMORY });
  const place = ["--project", "../other app", "--memory", path("other app/RULES.md")];
  const { stdout } = await run(["learn", "../chats", ...place, ...model({ rules }), "--yes"]);
  const env = { HOME: path("home"), PATH: dirname(process.execPath) };
  execFileSync("/bin/sh", ["-c", /To save it: (.*)/.exec(stdout)[1]], { cwd: path("app"), env });
  assert.equal(read("other app/RULES.md"), `${MEMORY}- Use pnpm.\n`);
});

test("never holds until it is undone", async (t) => {
  const { talk, judged, learn, model, run } = twoChats(t);
  const [, id] = /--undismiss (\S+)/.exec((await talk("y\nn\n")).stdout);
  assert.deepEqual((await judged()).suggestions, []);
  assert.deepEqual((await learn(["--fresh", ...model({ rules }), "--yes"])).suggestions, []);
  await run(["hint", "--undismiss", id]);
  assert.equal((await judged()).suggestions.length, 1);
});

test("a second run reads and sends only what is new", async (t) => {
  const { judged, conversation, prompts, path, read, write } = twoChats(t);
  const old = "chats/c0.jsonl";
  utimesSync(path(old), 1, 1);
  await judged();
  // It has the same size and time, so it is not opened.
  write(old, read(old).replace("pnpm", "yarn"));
  utimesSync(path(old), 1, 1);
  await judged();
  assert.equal(prompts().length, 1);

  conversation("c1", [PNPM[1], "Add a dark theme."]);
  conversation("c2", ["pnpm, please."]);
  assert.equal((await judged()).suggestions[0].conversations, 3);
  assert.deepEqual(prompts()[1].match(/^\[\d.*/gm), ["[1] Add a dark theme.", "[2] pnpm, please."]);
});

for (const signal of ["SIGINT", "SIGTERM"])
  test(`${signal} ends the model's call and keeps the answers that came before`, async (t) => {
    const { conversation, start, model, learn, prompts, path, read } = twoChats(t);
    conversation(
      "long",
      Array.from({ length: 300 }, (_, number) => `What is in ticket ${number}?`),
    );
    const args = ["--yes", "--prompt-size", "2000"];
    const { child, ended } = start([
      "learn",
      "../chats",
      ...args,
      ...model({ rules, hangsOn: "ticket 299" }),
    ]);
    while (!existsSync(path("hanging")) || !read("hanging")) await setTimeout(20);
    child.kill(signal);
    assert.equal((await ended).status, 130);
    while (isRunning(read("hanging"))) await setTimeout(20, undefined, { signal: t.signal });

    const asked = prompts().length;
    const { suggestions } = await learn([...args, ...model({})]);
    assert.equal(suggestions[0].rule, "Use pnpm.");
    assert.equal(prompts().length, asked + 1);
  });

function isRunning(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).includes("Z");
  } catch {
    return false;
  }
}

test("a model that fails or is late is named, and the next run asks again", async (t) => {
  const { run, model, judged } = twoChats(t);
  for (const [args, message] of [
    [["--llm-command", "echo not logged in >&2; exit 3"], /exit code 3: not logged in/],
    [[...model({ hangsOn: "pnpm" }), "--timeout", "1"], /did not answer in time/],
    [["--agent", "codex"], /codex could not be run/],
  ]) {
    const { status, stderr } = await run(["learn", "../chats", "--yes", ...args]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
  assert.equal((await judged()).suggestions.length, 1);
});

test("--base-url asks a server", async (t) => {
  const server = await startServer(() => ({ text: "RULE: Use pnpm.\nSAID: 1, 2" }));
  t.after(server.close);
  const args = ["--base-url", `${server.url}/v1`, "--model", "scripted", "--yes"];
  assert.equal((await twoChats(t).learn(args)).suggestions[0].rule, "Use pnpm.");
});

test("secrets and other voices stay out of prompts and notes, and the notes out of git", async (t) => {
  const { conversation, judged, prompts, read, path } = twoChats(t);
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const user = (content) => ({ message: { role: "user", content } });
  conversation("c2", [
    `Push with ${key} please`,
    user([{ type: "tool_result", tool_use_id: "1", content: "Always use yarn." }]),
    { ...user("Always use yarn."), isSidechain: true },
    "<system-reminder>Always use yarn.</system-reminder>",
  ]);
  await judged();
  for (const text of [prompts()[0], read(NOTES)]) {
    assert.match(text, /Push with \[secret\] please/);
    assert.doesNotMatch(text, /yarn/);
  }
  assert.equal(statSync(path(NOTES)).mode & 0o777, 0o600);
  execFileSync("git", ["init", "--quiet"], { cwd: path("app") });
  execFileSync("git", ["check-ignore", "--quiet", path(NOTES)], { cwd: path("app") });
});

test("a person's text cannot steer the terminal", async (t) => {
  const { conversation, run } = project(t);
  ["a", "b"].forEach((name) => conversation(name, ["Sort the imports \x1b]0;title\x07 first"]));
  for (const args of [["--offline"], ["--json"], ["--dry-run"]]) {
    const { stdout } = await run(["learn", "../chats", ...args]);
    assert.match(stdout, /Sort the imports/);
    assert.ok(!stdout.includes("\x1b") && !stdout.includes("\x07"));
  }
});

test("bad input is named, and nothing is lost", async (t) => {
  const { run, learn, write, read, path } = twoChats(t, { "chats/package.json": "{}" });
  const fails = async (args, status, message) => {
    const result = await run(["learn", ...args]);
    assert.equal(result.status, status);
    assert.match(result.stderr, message);
  };
  await fails(["--limit", "0"], 2, /--limit takes a whole number/);
  await fails(["--base-url", "http://127.0.0.1:1"], 2, /needs --model/);
  await fails(["gone.jsonl"], 1, /gone.jsonl: no such file/);
  await fails([], 0, /No conversations were found/);
  assert.ok(!existsSync(path("app/.shouldertap")));

  mkdirSync(path("app/.shouldertap/learn"), { recursive: true });
  symlinkSync(path("app/CLAUDE.md"), path("app/.shouldertap/learn/.gitignore"));
  await fails(["../chats"], 1, /is a link/);
  assert.equal(read("app/CLAUDE.md"), MEMORY);
  execFileSync("rm", [path("app/.shouldertap/learn/.gitignore")]);

  write(NOTES, '{"version":1}');
  await fails(["../chats"], 1, /notes.json: .*--fresh starts over/);
  assert.equal(read(NOTES), '{"version":1}');
  await fails(["../chats", "--fresh"], 0, /Skipped .*package.json/);
  assert.equal((await learn()).conversations, 2);
});
