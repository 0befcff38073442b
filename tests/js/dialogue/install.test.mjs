// What `install` and `uninstall` show and ask.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { cli, load, newHome, SETTINGS } from "../hosts/support.mjs";

const NOTES = "project/.shouldertap/learn/notes.json";

test("the question about background learning names all that is sent, and where", async (t) => {
  const home = newHome(t, null);
  const { stdout } = await cli(home, ["install", "claude-code"], { input: "ｙ\nはい\n" });
  assert.match(stdout, /messages[^]*summaries[^]*memory[^]*declined[^]*Likely secrets are masked/);
  assert.match(stdout, /To: .*the agent that you are using[^]*gateway[^]*Allow it\? \[y\/N\]/);
  assert.equal(JSON.parse(home.read(SETTINGS)).learnInBackground, true);
});

test("the diff shows a hook's long command once, and then only its end", async (t) => {
  const { stdout } = await cli(newHome(t), ["install", "claude-code"]);
  assert.match(stdout, /run\.sh hook claude-code[^]*"… hook claude-code …"/);
});

test("a key on a line that install changes is masked in the diff, and kept in the file", async (t) => {
  const home = newHome(t, null);
  const key = `sk-ant-api03-${"a1B2c3D4".repeat(6)}`;
  home.write(".claude/settings.json", `{"env": {"ANTHROPIC_API_KEY": "${key}"}}`);
  const { stdout } = await cli(home, ["install", "claude-code", "--yes"]);
  assert.match(stdout, /^-.*ANTHROPIC_API_KEY.*\[secret\]/m);
  assert.ok(!stdout.includes(key) && home.read(".claude/settings.json").includes(key));
});

for (const [how, args, input, stays] of [
  ["a bare Enter keeps", [], "y\n\n", true],
  ["the end of input keeps", [], "y\n", true],
  ["--yes keeps", ["--yes"], "y\n", true],
  ["a yes removes", [], "y\ny\n", false],
  ["--remove-stored-words removes", ["--yes", "--remove-stored-words"], "", false],
]) {
  test(`on uninstall, ${how} the files that quote the person`, async (t) => {
    const home = newHome(t);
    await cli(home, ["install", "claude-code", "--yes"]);
    home.write(NOTES, "{}");
    home.write("project/AGENTS.md", "- Use pnpm.\n");
    (await load("runtime/projects.js")).mark(home.path("project"), "known");
    const { status, stdout } = await cli(home, ["uninstall", ...args], { input });
    assert.deepEqual([status, existsSync(home.path(NOTES))], [0, stays]);
    assert.ok(stdout.includes(home.path(NOTES)), stdout);
    assert.equal(home.read("project/AGENTS.md"), "- Use pnpm.\n");
  });
}
