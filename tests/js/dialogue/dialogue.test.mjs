// The dialogue about a rule, as `learn` holds it. The model is scripted.
import assert from "node:assert/strict";
import { mkdirSync, renameSync, statSync } from "node:fs";
import { test } from "node:test";
import { FUTURE, GLOBAL, judged, MEMORY, PNPM } from "./support.mjs";

const FRUIT = ["apples", "pears", "plums", "figs", "limes"];
const rules = Object.fromEntries(FRUIT.map((fruit) => [`Buy ${fruit}.`, fruit]));

test("the listing goes on a page at a time, and quit ends it", async (t) => {
  const { talk } = await judged(t, { rules });
  const numbers = async (answers) => (await talk(answers, ["--limit", "2"])).match(/^\d\/5/gm);
  assert.equal((await numbers(["l", "l", "", "l", "l", "y", "l"])).length, 5);
  assert.deepEqual(await numbers(["l", "l", "n"]), ["1/5", "2/5"]);
  assert.deepEqual(await numbers(["q", "l"]), ["1/5"]);
  assert.match(await talk([], ["--limit", "2"]), /2\/5[^]*To save it.*\n\n3 more: --limit 5/);
});

test("help and all quotes decide nothing", async (t) => {
  const { talk, read, listed } = await judged(t, { times: 5 });
  assert.equal(new Set((await talk([])).match(/thing in c\d/g)).size, 3);
  const shown = await talk(["?", "v"]);
  assert.match(shown, /n {2}never .*teammates are not affected/);
  assert.equal(new Set(shown.match(/thing in c\d/g)).size, 5);
  assert.deepEqual([read("app/CLAUDE.md"), (await listed())[0].status], [MEMORY, "waiting"]);
});

test("one diff shows every file that a save changes", async (t) => {
  const { talk, read } = await judged(t, { files: { "home/.codex/AGENTS.md": "- Be kind.\n" } });
  const shown = await talk(["s", "g", "y"]);
  const [, , diff] = shown.split(/ {2}For /);
  assert.match(diff, /~\/\.claude\/CLAUDE\.md:[^]*~\/\.codex\/AGENTS\.md:[^]*Write this/);
  assert.equal(read(GLOBAL), `- Be brief.\n- ${PNPM}\n`);
  assert.equal(read("home/.codex/AGENTS.md"), `- Be kind.\n- ${PNPM}\n`);
  assert.equal(read("app/CLAUDE.md"), MEMORY);
});

test("the folder that holds all the evidence is offered, and no other", async (t) => {
  const files = { "app/web/CLAUDE.md": "- Near.\n", "app/web/src/a": "", "app/api/a": "" };
  const apart = await judged(t, { files, cwds: ["app/web", "app/api"] });
  assert.doesNotMatch(await apart.talk(["s"]), /\[f\]older/);
  const { talk, read } = await judged(t, { files, cwds: ["app/web", "app/web/src"] });
  assert.match(await talk(["s", "f", "y"]), /\[f\]older web or[^]*For the folder web:/);
  assert.equal(read("app/web/CLAUDE.md"), `- Near.\n- ${PNPM}\n`);
  assert.equal(read("app/CLAUDE.md"), MEMORY);
});

test("a rule that another project has too is suggested as personal", async (t) => {
  const { talk, learn, path, read } = await judged(t);
  assert.equal(statSync(path("home/.local/state/shouldertap/found-rules.json")).mode & 0o77, 0);
  assert.match(await talk(["s"]), /For this project:/);
  mkdirSync(path("other"));
  await learn(["--project", "../other"]);
  assert.match(await talk([]), /To save it: .* --scope personal/);
  assert.match(await talk(["s", "p"]), /another of your projects too[^]*For this project:/);

  renameSync(path("other"), path("moved"));
  assert.doesNotMatch(await talk(["s"]), /another of your projects/);
  await learn(["--project", "../moved"]);
  await talk(["s", "y"]);
  assert.deepEqual([read(GLOBAL), read("app/CLAUDE.md")], [`- Be brief.\n- ${PNPM}\n`, MEMORY]);
});

test("a damaged record of found rules stops nothing", async (t) => {
  const { talk, write } = await judged(t);
  for (const text of ["{ broken", "[null]", '[{"repository": "/", "rules": [1]}]']) {
    write("home/.local/state/shouldertap/found-rules.json", text);
    assert.match(await talk(["s"]), /For this project:/);
  }
});

const HELD = { "app/CLAUDE.md": `${MEMORY}- ${PNPM}\n` };

test("a line of unknown date is not held against the person, and keeping it settles it", async (t) => {
  const { talk, read, learn } = await judged(t, { files: HELD });
  const shown = await talk(["k"]);
  assert.match(shown, /Memory holds this already/);
  assert.doesNotMatch(shown, /yet you had to say it/);
  assert.equal(read("app/CLAUDE.md"), HELD["app/CLAUDE.md"]);
  assert.deepEqual((await learn()).suggestions, []);
});

test("a rule said again after it was saved gets new words, not a second line", async (t) => {
  const { talk, say, read, listed } = await judged(t);
  await talk(["s", "y"]);
  ["d0", "d1"].forEach((name) => say(name, { timestamp: FUTURE }));
  const shown = await talk(["r", "Install with pnpm only.", "y"]);
  assert.match(shown, /yet you had to say it[^]*- - Use pnpm\.\n +\+ - Install with pnpm only/);
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- Install with pnpm only.\n`);
  const saved = (await listed()).map(({ status, line }) => [status, line]);
  assert.deepEqual(saved, [["saved", "Install with pnpm only."]]);
});

test("never on a saved rule that was said again ends the asking, and keeps its line", async (t) => {
  const { talk, say, read, learn, listed } = await judged(t);
  await talk(["s", "y"]);
  ["d0", "d1"].forEach((name) => say(name, { timestamp: FUTURE }));
  assert.match(await talk(["n"]), /will not come up again for you/);
  assert.deepEqual(
    [read("app/CLAUDE.md"), (await learn()).suggestions],
    [HELD["app/CLAUDE.md"], []],
  );
  assert.equal((await listed())[0].status, "saved");
});

test("a rule can replace the line that it contradicts", async (t) => {
  const files = { "app/CLAUDE.md": `${MEMORY}- Never use pnpm.\n` };
  const { talk, read, learn } = await judged(t, { files });
  assert.match(await talk(["r", "n"]), /contradicts this line: “Never use pnpm\.”/);
  assert.equal(read("app/CLAUDE.md"), files["app/CLAUDE.md"]);
  await talk(["r", "y"]);
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- ${PNPM}\n`);
  assert.deepEqual((await learn()).suggestions, []);
});
