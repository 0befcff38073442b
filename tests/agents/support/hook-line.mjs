// What the hook's line must do in every shell that reads it.
import assert from "node:assert/strict";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import which from "which";
import { Home } from "./home.mjs";

const CLI = fileURLToPath(new URL("../../../pkg/js/cli/main.js", import.meta.url));
const COPY = ".local/share/shouldertap";
const LOG = ".local/state/shouldertap/logs/codex.jsonl";
const isWindows = process.platform === "win32";

const TASK = "領収書を直す";
const PLAN = {
  hook_event_name: "PostToolUse",
  tool_name: "update_plan",
  tool_use_id: "1",
  tool_input: { plan: [{ step: TASK, status: "pending" }] },
  tool_response: "Plan updated",
};
const COMPACTED = { hook_event_name: "SessionStart", source: "compact" };

/** Keeps the launcher from the Nodes that this machine has outside PATH. */
export const NO_SYSTEM_NODE = { HOMEBREW_PREFIX: "/nowhere", N_PREFIX: "/nowhere" };

/** `shell` is a program and the arguments that come before the line. */
export function testHookLine(name, [shell, ...flags], variables = {}) {
  test(`the hook's line under ${name}`, async (context) => {
    const home = new Home();
    context.after(() => home.remove());
    if (isWindows) {
      const { ComSpec, PATH, PATHEXT, SystemRoot } = process.env;
      Object.assign(home.env, { ComSpec, PATH, PATHEXT, SystemRoot, USERPROFILE: home.dir });
    } else {
      // The system's folders may hold a Node. conda-forge's pwsh starts with `dirname`.
      for (const tool of ["cat", "dirname"]) home.link(tool, which.sync(tool));
      home.env.PATH = home.path("bin");
    }
    Object.assign(home.env, NO_SYSTEM_NODE, variables);
    home.write(".config/shouldertap/settings.json", { hints: false });
    await home.run(process.execPath, [CLI, "install", "codex", "--yes"]);
    const { hooks } = JSON.parse(home.read(".codex/hooks.json"));

    async function send(payload) {
      const [{ command }] = hooks[payload.hook_event_name][0].hooks;
      const input = JSON.stringify({ session_id: "a", ...payload });
      const { status, stdout, stderr } = await home.attempt(shell, [...flags, command], { input });
      assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
      return stdout;
    }
    async function assertWorks(session_id) {
      assert.equal(await send({ ...PLAN, session_id }), "");
      const { hookSpecificOutput } = JSON.parse(await send({ ...COMPACTED, session_id }));
      assert.ok(hookSpecificOutput.additionalContext.includes(TASK));
    }
    function writeNode(path, script) {
      home.write(path, `#!/bin/sh\n${script}\n`);
      chmodSync(home.path(path), 0o755);
    }
    const unix = { skip: isWindows };
    const managed = ".nvm/versions/node/v22.1.0/bin/node";

    await context.test("works with the Node that ran install", () => assertWorks("first"));

    await context.test("passes over a Node that is gone, broken or old", unix, async () => {
      home.write(`${COPY}/launcher/node-path`, "/gone/node\n");
      writeNode("bin/node", "echo Library not loaded >&2; exit 134");
      writeNode(".nvm/versions/node/v20.18.3/bin/node", "echo v20.18.3");
      writeNode(managed, `echo >>~/started; exec "${process.execPath}" "$@"`);
      await assertWorks("moved");
    });

    await context.test("starts no Node for checks until one is on", unix, async () => {
      rmSync(home.path("started"));
      for (const isOn of [false, true]) {
        if (isOn) home.write(".local/state/shouldertap/checks-on", "");
        assert.equal(await send({ hook_event_name: "PreToolUse" }), "");
        assert.equal(existsSync(home.path("started")), isOn);
      }
    });

    await context.test("is silent with no Node, and doctor says why", unix, async () => {
      rmSync(home.path(managed));
      const log = home.read(LOG);
      assert.equal(await send(COMPACTED), "");
      assert.equal(home.read(LOG), log);
      assert.match(await home.run(process.execPath, [CLI, "doctor"]), /hook fails: no Node 20\.19/);
    });

    await context.test("is silent when the copy is broken or gone", async () => {
      home.write(`${COPY}/launcher/node-path`, `${process.execPath}\n`);
      for (const path of [`${COPY}/pkg`, ".local"]) {
        rmSync(home.path(path), { recursive: true });
        assert.equal(await send(COMPACTED), "");
      }
    });
  });
}
