// `shouldertap rules`. The model that found the rules is scripted.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project } from "../learn/project.mjs";
import { FUTURE, GLOBAL, judged, MEMORY, PNPM } from "./support.mjs";

async function saved(t, options) {
  const it = await judged(t, options);
  await it.talk(["s", "y", "n"]);
  return it;
}

const statuses = async (listed) => (await listed()).map(({ status }) => status);
const stamps = (root) =>
  readdirSync(root, { recursive: true }).map((name) => [name, statSync(join(root, name)).mtimeMs]);

test("it lists each rule with its file, its agents and how often it was said since", async (t) => {
  const rules = { [PNPM]: "pnpm", "Squash commits.": "squash", "PRは下書きで作る。": "下書き" };
  const { browse, listed, say, learn, path, root, prompts } = await saved(t, { rules });
  say("d0", { timestamp: FUTURE });
  await learn();
  const [before, sent] = [stamps(root), prompts().length];

  const shown = await browse([]);
  assert.match(shown, /^Saved\n {2}1 {2}Use pnpm\.\n +CLAUDE\.md, loaded by Claude Code/);
  assert.match(shown, /Said again in 1 conversation since \d{4}-/);
  assert.match(shown, /Waiting\n.*PRは下書きで作る。\n.*3 conversations\nDeclined.*\n.*Squash/);
  const [{ files, conversations, since }] = await listed();
  assert.deepEqual([files[0].file, files[0].scope], [path("app/CLAUDE.md"), "project"]);
  assert.deepEqual(
    [files[0].loadedBy[0], conversations, typeof since],
    ["claude-code", 1, "string"],
  );
  assert.deepEqual([stamps(root), prompts().length], [before, sent]);
});

test("a reworded rule stays the same saved rule", async (t) => {
  const { browse, listed, read, learn } = await saved(t);
  const [{ id }] = await listed();
  assert.match(await browse(["1", "r", "x".repeat(3000)]), /Not saved: a rule must be one line/);
  await browse(["１", "ｒ", "インストールは pnpm で行う。", "y"]);
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- インストールは pnpm で行う。\n`);
  const now = (await listed()).map((it) => [it.id, it.status, it.line]);
  assert.deepEqual(now, [[id, "saved", "インストールは pnpm で行う。"]]);
  assert.deepEqual((await learn()).suggestions, []);
});

test("nothing is changed without a yes after the diff", async (t) => {
  const { browse, listed, read } = await saved(t);
  for (const answers of [["r", "Other words."], ["m", "g"], ["d"]]) {
    for (const last of [[], ["n"]]) {
      assert.match(await browse(["1", ...answers, ...last]), /- - Use pnpm\.[^]*Write this/);
    }
  }
  assert.deepEqual(
    [read("app/CLAUDE.md"), read(GLOBAL)],
    [`${MEMORY}- ${PNPM}\n`, "- Be brief.\n"],
  );
  assert.deepEqual(await statuses(listed), ["saved"]);
});

test("a rule moves to the global file and to a subfolder", async (t) => {
  const { browse, listed, read } = await saved(t, { files: { "app/web/CLAUDE.md": "- Near.\n" } });
  await browse(["1", "m", "g", "y"]);
  assert.deepEqual([read("app/CLAUDE.md"), read(GLOBAL)], [MEMORY, `- Be brief.\n- ${PNPM}\n`]);
  assert.match(await browse(["1", "m", "f", "../home"]), /is no folder of the project/);
  await browse(["1", "m", "f", "web", "y"]);
  assert.equal(read(GLOBAL), "- Be brief.\n");
  assert.deepEqual((await listed())[0].files[0].scope, { folder: "web" });
});

test("a deleted rule is not offered back, until the person takes that back", async (t) => {
  const { browse, listed, read, learn } = await saved(t);
  await browse(["1", "d", "y"]);
  assert.deepEqual([read("app/CLAUDE.md"), await statuses(listed)], [MEMORY, ["declined"]]);
  assert.deepEqual((await learn()).suggestions, []);
  await browse(["1", "y"]);
  assert.deepEqual(await statuses(listed), ["waiting"]);
  await browse(["1", "s", "y"]);
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- ${PNPM}\n`);
});

for (const [what, answers, memory, status] of [
  ["deleted", ["d"], MEMORY, "declined"],
  ["reworded", ["r", "No npm, no yarn."], `${MEMORY}- No npm, no yarn.\n`, "saved"],
]) {
  test(`a line written by hand is not offered back once it is ${what}`, async (t) => {
    const files = { "app/CLAUDE.md": `${MEMORY}- ${PNPM}\n` };
    const { browse, listed, read, learn } = await judged(t, { files });
    await browse(["1", ...answers, "y"]);
    assert.deepEqual([read("app/CLAUDE.md"), (await learn()).suggestions], [memory, []]);
    assert.deepEqual(await statuses(listed), [status]);
  });
}

test("deleting a rule leaves the other sentences of its line", async (t) => {
  const files = { "app/CLAUDE.md": `- Write tests. ${PNPM}\n` };
  const { browse, read } = await judged(t, { files });
  await browse(["1", "d", "y"]);
  assert.equal(read("app/CLAUDE.md"), "- Write tests.\n");
});

test("a saved rule whose line is gone says so, and can be saved again", async (t) => {
  const { browse, write, read } = await saved(t);
  write("app/CLAUDE.md", MEMORY);
  assert.match(await browse(["1", "s", "y"]), /No memory file here holds it now/);
  assert.equal(read("app/CLAUDE.md"), `${MEMORY}- ${PNPM}\n`);
});

test("any folder of the repository lists the same rules", async (t) => {
  const { browse } = await saved(t, { files: { "app/src/a": "" } });
  assert.match(await browse(["0", "7"], ["--project", "src"]), /Use pnpm[^]*from 1 to 1/);
});

test("an empty project is left empty, and wrong usage is named", async (t) => {
  const { run, path } = project(t);
  assert.match((await run(["rules"])).stdout, /^No rules yet/);
  assert.equal((await run(["rules", "--json"])).stdout, '{"rules":[]}\n');
  assert.deepEqual([readdirSync(path("app")), readdirSync(path("home"))], [[], []]);
  for (const [args, code, cause] of [
    [["--project", "nowhere"], 1, /nowhere does not exist/],
    [["--host", "vim"], 2, /--host takes one of/],
    [["--host", "vim"], 2, /--host takes one of/],
    [["extra"], 2, /see shouldertap rules --help/],
  ]) {
    const { status, stderr } = await run(["rules", ...args]);
    assert.equal(status, code);
    assert.match(stderr, cause);
  }
});
