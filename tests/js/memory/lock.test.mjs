import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { folderWith } from "./folders.mjs";

const LOCK = new URL("node/lock.js", import.meta.resolve("shouldertap"));
const { withLock } = await import(LOCK);

function inProcess(cwd, code) {
  const program = `import fs from "node:fs"; import { withLock } from "${LOCK}"; ${code}`;
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], { cwd });
}

test("processes take turns", async (context) => {
  const { root, read } = folderWith(context, { count: "0" });
  const code = `for (let turn = 0; turn < 50; turn++) {
    withLock("count", () => fs.writeFileSync("count", String(+fs.readFileSync("count") + 1)));
  }`;
  await Promise.all([1, 2, 3, 4].map(() => inProcess(root, code)));
  assert.deepEqual([read("count"), readdirSync(root)], ["200", ["count"]]);
});

test("a killed holder's lock is taken over once it is stale", async (context) => {
  const { root, path } = folderWith(context);
  await assert.rejects(inProcess(root, `withLock("a", () => process.kill(process.pid, 9))`));
  const past = new Date(Date.now() - 6_000);
  utimesSync(path("a.lock"), past, past);
  assert.equal(
    withLock(path("a"), () => "ran"),
    "ran",
  );
});

test("a lock that stays held is named", (context) => {
  const { path } = folderWith(context);
  mkdirSync(path("a.lock"));
  assert.throws(() => withLock(path("a"), assert.fail, 0), { code: "BUSY", message: /a\.lock/ });
});

test("calls nest, and a throw releases the lock", (context) => {
  const { root, path } = folderWith(context);
  const failing = () => JSON.parse("{");
  assert.throws(() => withLock(path("a"), () => withLock(path("a"), failing)), SyntaxError);
  assert.deepEqual(readdirSync(root), []);
});
