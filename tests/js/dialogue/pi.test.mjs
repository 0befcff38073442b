// pi's dialog about a hint, with a scripted model and a stand-in for pi's screen.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openProject } from "shouldertap/node";
import { load, newHome } from "../hosts/support.mjs";
import { HINT, RULE, SUMMARY } from "../memory/scripted.mjs";

test("pi shows every file that will change, and writes only after a second Save", async (t) => {
  const home = newHome(t);
  ["claude", "codex", "pi"].forEach((name) => home.link(name, process.execPath));
  home.write("project/AGENTS.md", "- Old.\n");
  home.write("project/CLAUDE.md", "- For Claude.\n");
  const project = openProject(home.path("project"), { host: "pi", llm: () => HINT });
  await project.onSummaryRefreshed(SUMMARY);
  const [hint] = project.pendingHints();
  const { changes } = await project.previewAccept(hint.id);
  assert.equal(changes.length, 2);
  const { askAbout } = await load("agents/pi/extension/dialog.js");
  const texts = () => changes.map(({ file }) => readFileSync(file, "utf8"));

  for (const [second, expected] of [
    ["Later", "before"],
    ["Save", "after"],
  ]) {
    const [titles, answers] = [[], ["Save", second]];
    const ui = { select: async (title) => (titles.push(title), answers.shift()), notify() {} };
    await askAbout(project, hint, ui, t.signal);
    for (const shown of [...changes.map(({ file }) => file), `+ - ${RULE}`]) {
      assert.ok(titles[1].includes(shown), titles[1]);
    }
    assert.deepEqual(
      texts(),
      changes.map((change) => change[expected]),
    );
  }
});
