// Runs every code example in the manual. Those for frameworks are run in tests/frameworks.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.mjs";

const pagesIn = (dir) =>
  readdirSync(join(root, dir))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(dir, name));
const read = (page) => readFileSync(join(root, page), "utf8");
const pages = [...pagesIn("."), ...pagesIn("docs")];

/** A project with the package installed, and the `model.js` that the examples import. */
function project(t) {
  const dir = mkdtempSync(join(tmpdir(), "shouldertap-docs-"));
  t.after(() => rmSync(dir, { recursive: true }));
  mkdirSync(join(dir, "node_modules"));
  symlinkSync(root, join(dir, "node_modules", "shouldertap"));
  writeFileSync(join(dir, "package.json"), '{ "type": "module" }');
  symlinkSync(join(root, "tests/js/support/readme-model.mjs"), join(dir, "model.js"));
  return dir;
}

for (const page of pages) {
  [...read(page).matchAll(/^```(?:js|ts)\n([^]*?)^```/gm)].forEach(([, code], at) => {
    test(`example ${at + 1} of ${page} runs`, (t) => {
      const cwd = project(t);
      writeFileSync(join(cwd, "example.js"), code);
      const { status, stderr } = spawnSync(process.execPath, ["example.js"], {
        cwd,
        encoding: "utf8",
      });
      assert.equal(status, 0, stderr);
    });
  });
}

test("every link between pages leads somewhere", () => {
  for (const page of [...pages, ...pagesIn("docs/frameworks")]) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert.ok(existsSync(join(root, dirname(page), target)), `${page} links to ${target}`);
    }
  }
});

test("the example of npm start shows a reminder and a hint from a model labelled as scripted", () => {
  const { stdout } = spawnSync(process.execPath, ["examples/agent-loop.mjs"], {
    cwd: root,
    encoding: "utf8",
  });
  assert.match(stdout, /scripted[^]*<system-reminder>[^]*stored history: 0[^]*Hint for the person/);
});
