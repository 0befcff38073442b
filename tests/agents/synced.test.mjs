import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { pi } from "./drivers/pi.mjs";
import { startHost } from "./support/story.mjs";

test("pi finds the copy from its home folder, and is silent where there is none", async (context) => {
  const { home, model } = await startHost(context, pi, { installed: true });
  assert.ok(!home.read(".pi/agent/settings.json").includes(home.dir));
  for (const isThere of [true, false]) {
    if (!isThere) rmSync(home.path(".local"), { recursive: true });
    const { status, stderr } = await home.attempt("pi", ["-p", "Hello."]);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
    assert.equal(model.requests.at(-1).tools.includes("TaskCreate"), isThere);
  }
});
