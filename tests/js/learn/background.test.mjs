// `learn` with nobody watching. The agent is a scripted stand-in.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { PNPM, project } from "./project.mjs";

const learning = new URL("../../../pkg/js/runtime/hints/learning.js", import.meta.url);

test("a run that fails, or whose answer is unreadable, rejects with the cause", async (t) => {
  const { ranIn, write, path } = project(t);
  PNPM.forEach((said, place) => ranIn("app", `c${place}`, [said]));
  const { env } = process;
  t.after(() => (process.env = env));
  process.env = { HOME: path("home"), PATH: path("bin") };
  const { learnThrough } = await import(learning);
  function through(script) {
    write("bin/claude", `#!/bin/sh\n${script}`);
    chmodSync(path("bin/claude"), 0o755);
    return learnThrough({ host: "claude-code", maySend: true, variables: {} }, path("app"));
  }

  await assert.rejects(through("echo Not logged in; exit 1"), /exit code 1: Not logged in$/);
  await assert.rejects(through("echo How can I help?"), /could not be read as a list of rules$/);
  await assert.rejects(through("echo 2.0.1"), /needs Claude Code 2\.1\.169 or later/);
  assert.equal(await through("echo NONE"), true);
});
