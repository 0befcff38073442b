import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { readJson, readText, writeJson, writeText } from "../../../pkg/js/node/files.js";
import { folderWith } from "./folders.mjs";

const FILES = import.meta.resolve("../../../pkg/js/node/files.js");
const modeOf = (path) => statSync(path).mode & 0o777;

test("a write that the disk cuts short fails, and leaves the file as it was", (context) => {
  const old = "- An old rule.\n".repeat(1300);
  const { root, read } = folderWith(context, { "CLAUDE.md": old });
  const program = `import { readText, writeText } from "${FILES}";
    writeText("CLAUDE.md", readText("CLAUDE.md") + "- New.");`;
  const limited = ["-c", 'ulimit -f 8; exec "$0" --input-type=module -e "$1"'];
  const { status, stderr } = spawnSync("sh", [...limited, process.execPath, program], {
    cwd: root,
  });
  assert.equal(status, 1);
  assert.match(String(stderr), /CLAUDE\.md was not written: EFBIG/);
  assert.deepEqual([read("CLAUDE.md"), readdirSync(root)], [old, ["CLAUDE.md"]]);
});

test("a file keeps its mode, and a private one loses a wider mode", (context) => {
  const { path } = folderWith(context, { "a.json": "{}" });
  chmodSync(path("a.json"), 0o666);
  writeJson(path("a.json"), [1]);
  assert.equal(modeOf(path("a.json")), 0o666);
  for (const name of ["a.json", "new/b.json"]) {
    writeJson(path(name), [2], { isPrivate: true });
    assert.deepEqual([modeOf(path(name)), readJson(path(name))], [0o600, [2]]);
  }
});

test("a link stays a link, also while its target is missing", (context) => {
  const { path, read } = folderWith(context, { "there.md": "Old." });
  for (const name of ["there.md", "dotfiles/missing.md"]) {
    const link = path(`link-${name.length}`);
    symlinkSync(name, link);
    writeText(link, "New.");
    assert.deepEqual([lstatSync(link).isSymbolicLink(), read(name)], [true, "New."]);
  }
});

test("the fullest Japanese notes can be read, and a text of that size is refused", (context) => {
  const { path } = folderWith(context);
  writeJson(path("notes.json"), Array(60_000).fill("あ".repeat(400)), { flush: false });
  assert.equal(readJson(path("notes.json")).length, 60_000);
  assert.throws(() => readText(path("notes.json")), { code: "TOO_LARGE" });
  truncateSync(path("notes.json"), 300 * 1024 * 1024);
  assert.throws(() => readJson(path("notes.json")), { code: "TOO_LARGE" });
});
