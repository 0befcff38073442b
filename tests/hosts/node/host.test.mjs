import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ensureNode22 } from "../../../scripts/toolchain.mjs";
import { idleHistory, SUBJECT } from "../support/programs/job.mjs";
import { assertDemoRan, assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

for (const node of new Set([process.execPath, join(ensureNode22(), "node")])) {
  const version = (await project.run(node, "--version")).trim();
  for (const [style, ...args] of [
    ["import", "main.mjs"],
    ["require", "main.cjs"],
    ["the core imported and an adapter required", "mixed.mjs"],
    ["require, with no support for ES modules", "--no-experimental-require-module", "main.cjs"],
  ]) {
    test(`Node ${version}: ${style}`, async () => assertJobDone(await project.run(node, ...args)));
  }
}

for (const style of ["import", "require"]) {
  test(`Node: shouldertap/node writes an accepted rule, by ${style}`, async () => {
    project.write("AGENTS.md", "- Old.\n");
    await project.run("node", "accept.mjs", style);
    assert.equal(project.read("AGENTS.md"), `- Old.\n- Written by ${style}.\n`);
  });
}

test("the packed package runs the demo", async () => {
  assertDemoRan(await project.run("shouldertap", "demo"));
});

test("the installed command runs", async () => {
  const { version } = JSON.parse(project.read("node_modules/shouldertap/package.json"));
  assert.equal(await project.run("shouldertap", "--version"), `${version}\n`);
  assert.match(await project.run("shouldertap", "hint", "--help"), /SUMMARY_FILE/);

  const history = [...idleHistory(), { role: "assistant", content: "Done." }];
  project.write("history.json", JSON.stringify(history));
  const timeline = await project.run("shouldertap", "replay", "history.json");
  assert.match(timeline, /reminder/);
  assert.ok(timeline.includes(SUBJECT), timeline);
});
