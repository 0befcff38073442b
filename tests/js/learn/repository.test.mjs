// `learn` across the worktrees, subfolders and runs of one repository. The model is scripted.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, rmSync, statSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PNPM, project } from "./project.mjs";

const NOTES = ".shouldertap/learn/notes.json";
const rules = { "Use pnpm.": "pnpm", "Open a draft pull request.": "draft" };
const summary = ({ suggestions }) => suggestions.map((it) => [it.rule, it.conversations]);

function repository(t, files) {
  const it = project(t, files);
  it.git("app", "init");
  it.git("app", "commit --allow-empty -m Start");
  const judged = (cwd, args = []) => it.found([...args, ...it.model({ rules }), "--yes"], { cwd });
  return { ...it, judged };
}

test("the main checkout, a worktree and a subfolder share all, and pay once", async (t) => {
  const { git, ranIn, judged, prompts, path } = repository(t);
  git("app", "worktree add ../side");
  ranIn("app/web", "a", [PNPM[0]]);
  ranIn("side/web", "b", [PNPM[1]]);
  ranIn("app/src", "c", ["Add a dark theme."]);
  const first = await judged("side");
  assert.deepEqual([first.conversations, first.suggestions[0].folders], [3, ["web"]]);
  for (const cwd of ["app", "app/src", "side/web"]) assert.deepEqual(await judged(cwd), first);
  assert.equal(prompts().length, 1);
  for (const cwd of ["side", "app/src"]) assert.ok(!existsSync(path(`${cwd}/.shouldertap`)));
});

/** Notes in format 1, with a paid answer about two transcripts that have since been deleted. */
const olderNotes = (rule, texts) =>
  JSON.stringify({
    version: 1,
    transcripts: texts.map((text, place) => ({
      name: `/gone/${text}.jsonl`,
      source: "claude-code",
      stamp: "1 1",
      conversation: place,
      ids: Buffer.from(text).toString("hex").slice(0, 16),
    })),
    passages: texts.map((text) => ({ text, by_person: true, judged: true })),
    sayings: texts.map((_, place) => ({ passage: place, transcript: place, time: "" })),
    findings: [{ rule, passages: [0, 1], memory_line: "", contradicts: false }],
    saved: [],
  });

test("notes that were left in a worktree or a subfolder are taken in once", async (t) => {
  const { git, ranIn, write, read, judged, run, prompts, path } = repository(t);
  git("app", "worktree add ../side");
  ranIn("app/web/src", "a", [PNPM[0]]);
  write(`side/${NOTES}`, olderNotes("Open a draft pull request.", ["A draft.", "Draft it."]));
  write(`app/web/${NOTES}`, olderNotes("Use pnpm.", PNPM));
  write(`app/web/src/${NOTES}`, '{"version":99}');
  assert.match((await run(["learn", "--dry-run"])).stderr, /src.*later release/);
  assert.ok(existsSync(path(`side/${NOTES}`)));

  const both = [
    ["Open a draft pull request.", 2],
    ["Use pnpm.", 3],
  ];
  for (const cwd of ["app", "side"]) assert.deepEqual(summary(await judged(cwd)).sort(), both);
  assert.deepEqual(prompts(), []);
  for (const place of ["side", "app/web"]) assert.ok(!existsSync(path(`${place}/${NOTES}`)));
  assert.equal(read(`app/web/src/${NOTES}`), '{"version":99}');
});

test("notes from a later release are left alone, even by --fresh", async (t) => {
  const { ranIn, run, read } = repository(t, { [`app/${NOTES}`]: '{"version":99}' });
  ranIn("app", "a", PNPM);
  for (const flags of [[], ["--fresh"]]) {
    const { status, stderr } = await run(["learn", "--offline", ...flags]);
    assert.deepEqual([status, read(`app/${NOTES}`)], [1, '{"version":99}']);
    assert.match(stderr, /later release/);
  }
});

test("a folder above repositories has none of their conversations", async (t) => {
  const { git, ranIn, judged, prompts, path } = repository(t);
  for (const name of ["one", "two", "group/three", "removed"]) {
    git(`code/${name}`, "init");
    ranIn(`code/${name}/src`, name.replace("/", "-"), PNPM);
  }
  rmSync(path("code/removed"), { recursive: true });
  ranIn("code/no-git", "plain", PNPM);
  ranIn("home/diary", "diary", PNPM);
  for (const cwd of ["code", "code/group", "home"])
    assert.equal((await judged(cwd)).conversations, 0);
  assert.deepEqual(prompts(), []);
  ranIn("code/no-git/src", "below", PNPM.slice(1));
  assert.equal((await judged("code/no-git")).conversations, 2);
});

test("a nested repository and a submodule are projects of their own", async (t) => {
  const { git, ranIn, judged, prompts } = repository(t);
  git("app/vendor/lib", "init");
  git("app/vendor/lib", "commit --allow-empty -m Start");
  git("app", "-c protocol.file.allow=always submodule add ./vendor/lib module");
  ranIn("app/vendor/lib", "nested", ["Always use yarn."]);
  ranIn("app/module/src", "module", ["Always use bun."]);
  ranIn("app/vendor", "own", [PNPM[0]]);
  assert.equal((await judged("app")).conversations, 1);
  assert.doesNotMatch(prompts()[0], /yarn|bun\./);
  assert.equal((await judged("app/module")).conversations, 1);
});

for (const how of ["a no", "--offline"]) {
  test(`words that were read with ${how} are sent only when they are named again`, async (t) => {
    const { conversation, ranIn, run, model, judged, prompts } = repository(t);
    ["x", "y"].forEach((name) => conversation(name, [`Always use pnpm for Acme ${name}.`]));
    const way = how === "--offline" ? [how] : model({ rules });
    await run(["learn", "../chats", ...way], { input: "n\n" });
    PNPM.forEach((said, place) => ranIn("app", `own${place}`, [said]));
    await judged("app");
    await judged("app", ["--ask-again"]);
    assert.equal(prompts().length, 2);
    assert.doesNotMatch(prompts().join(), /Acme/);
    await judged("app", ["../chats"]);
    assert.match(prompts()[2], /Acme/);
  });
}

async function until(t, isTrue) {
  while (!isTrue()) await setTimeout(20, undefined, { signal: t.signal });
}

/** A run that has sent its prompt, and gets the answer once the file `go` exists. */
async function waitingRun(t) {
  const it = repository(t);
  PNPM.forEach((said, place) => it.ranIn("app", `c${place}`, [said]));
  const args = ["learn", "--json", "--yes", ...it.model({ rules, waitsFor: "go" })];
  const first = it.start(args);
  await until(t, () => it.prompts().length === 1);
  return { ...it, args, first };
}

test("a second run waits for the first, and both answers are kept", async (t) => {
  const { start, args, first, ranIn, write, prompts, judged } = await waitingRun(t);
  ["d", "e"].forEach((name) => ranIn("app", name, [`A draft, please (${name}).`]));
  const second = start(args);
  await once(second.child.stderr, "readable");
  write("go", "");
  assert.equal((await first.ended).status, 0);
  assert.match((await second.ended).stderr, /Another run .* Waiting/);
  assert.equal((await judged("app")).suggestions.length, 2);
  assert.equal(prompts().length, 2);
  assert.doesNotMatch(prompts()[1], /^\[\d+\].*pnpm/m);
});

test("a run that was killed holds up no other", async (t) => {
  const { first, write, judged } = await waitingRun(t);
  first.child.kill("SIGKILL");
  await first.ended;
  write("go", "");
  assert.deepEqual(summary(await judged("app")), [["Use pnpm.", 2]]);
});

test("a run that is suspended keeps its turn, however old its lock looks", async (t) => {
  const { first, start, args, write, prompts, path } = await waitingRun(t);
  first.child.kill("SIGSTOP");
  const minutesAgo = new Date(Date.now() - 300_000);
  utimesSync(path(`app/${NOTES}.lock`), minutesAgo, minutesAgo);
  const second = start(args);
  await once(second.child.stderr, "readable");
  second.child.kill();
  first.child.kill("SIGCONT");
  write("go", "");
  assert.match((await second.ended).stderr, /Another run/);
  assert.deepEqual([(await first.ended).status, prompts().length], [0, 1]);
});

test("a run whose lock was removed does not undo the answers that came meanwhile", async (t) => {
  const { first, ranIn, write, judged, prompts, path } = await waitingRun(t);
  rmSync(path(`app/${NOTES}.lock`), { recursive: true });
  ["d", "e"].forEach((name) => ranIn("app", name, [`A draft, please (${name}).`]));
  await judged("app");
  write("go", "");
  assert.equal((await first.ended).status, 0);
  assert.equal((await judged("app")).suggestions.length, 2);
  assert.equal(prompts().length, 2);
});

test("an open review holds up no other run", async (t) => {
  const { ranIn, start, model, run } = repository(t);
  PNPM.forEach((said, place) => ranIn("app", `c${place}`, [said]));
  const { child, ended } = start(["learn", "--yes", ...model({ rules })], { input: null });
  let shown = "";
  child.stdout.on("data", (text) => (shown += text));
  await until(t, () => shown.includes("Use pnpm."));
  assert.doesNotMatch((await run(["learn", "--json"])).stderr, /Waiting/);
  child.stdin.end();
  await ended;
});

test("the notes of 36,000 long Japanese excerpts open in the next run", async (t) => {
  const { ranIn, write, judged, path } = repository(t);
  const filler = "設定画面の保存ボタンを押したあとの表示を確認してください".repeat(11);
  const notes = JSON.parse(olderNotes("Use pnpm.", PNPM));
  for (let number = 0; number < 36_000; number++) {
    const text = `${number}番、${filler}`.slice(0, 300);
    const passage = notes.passages.push({ text, by_person: true, judged: true }) - 1;
    notes.sayings.push({ passage, transcript: 0, time: "" });
  }
  write(`app/${NOTES}`, JSON.stringify(notes));
  // With no words to send, this only makes the first run write the notes anew.
  ranIn("app", "a", [PNPM[0]]);
  await judged("app");
  assert.ok(statSync(path(`app/${NOTES}`)).size > 32 * 2 ** 20);
  assert.equal((await judged("app")).suggestions[0].rule, "Use pnpm.");
});

const on = (day) => ({ timestamp: `${day}T12:00:00Z` });

test("only what was said after a line's commit counts against memory", async (t) => {
  const { git, ranIn, judged } = repository(t, { "app/CLAUDE.md": "- Use pnpm.\n" });
  const date = "2026-03-01T00:00:00Z";
  git("app", "add CLAUDE.md");
  git("app", "commit -m Rule", { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  PNPM.forEach((said, place) => ranIn("app", `old${place}`, [said], on("2026-02-01")));
  assert.deepEqual((await judged("app")).suggestions, []);

  ["x", "y"].forEach((name) => ranIn("app", name, [`pnpm again (${name})!`], on("2026-04-01")));
  const [{ kind, conversations, since }] = (await judged("app")).suggestions;
  assert.deepEqual([kind, conversations], ["repeated-despite-memory", 2]);
  assert.equal(Date.parse(since), Date.parse(date));
});

test("a saved rule stays away after --fresh, and when older transcripts are added", async (t) => {
  const { ranIn, judged, run } = repository(t);
  PNPM.forEach((said, place) => ranIn("app", `c${place}`, [said], on("2026-02-01")));
  const [{ id }] = (await judged("app")).suggestions;
  assert.equal((await run(["hint", "--accept", id])).status, 0);
  ["x", "y"].forEach((name) => ranIn("app", name, [`pnpm only (${name}).`], on("2026-01-01")));
  assert.deepEqual((await judged("app")).suggestions, []);
  assert.deepEqual((await judged("app", ["--fresh"])).suggestions, []);
});

test("a rule in the person's global memory is not offered as new", async (t) => {
  const { ranIn, judged, prompts } = repository(t, { "home/.claude/CLAUDE.md": "- Use pnpm.\n" });
  PNPM.forEach((said, place) => ranIn("app", `c${place}`, [said]));
  const kinds = (await judged("app")).suggestions.map(({ kind }) => kind);
  assert.ok(!kinds.includes("new"));
  assert.match(prompts()[0], /^- Use pnpm\.$/m);
});
