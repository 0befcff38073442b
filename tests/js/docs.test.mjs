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
import { filesIn } from "../../scripts/files.mjs";
import { root } from "../../scripts/shell.mjs";

const read = (page) => readFileSync(join(root, page), "utf8");
const pages = [
  ...readdirSync(root),
  ...filesIn(join(root, "docs")).map((file) => join("docs", file)),
].filter((name) => name.endsWith(".md"));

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

for (const page of pages.filter((page) => !page.includes("frameworks"))) {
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

/** As GitHub names them. */
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file, and to a heading that is there", () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test("the example of npm start shows a reminder and a hint from a model labelled as scripted", () => {
  const { stdout } = spawnSync(process.execPath, ["examples/agent-loop.mjs"], {
    cwd: root,
    encoding: "utf8",
  });
  assert.match(stdout, /scripted[^]*<system-reminder>[^]*stored history: 0[^]*Hint for the person/);
});
