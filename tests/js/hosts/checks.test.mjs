// Checks in the command hooks, on made-up payloads. tests/agents/checks.test.mjs has the real programs.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { answerTo, cli, contextOf, load, newHome } from "./support.mjs";

const { readChecks, turnOn } = await load("node/checks.js");
const { readLog } = await load("runtime/log.js");
const { projectState } = await load("runtime/projects.js");
const { writeState } = await load("runtime/state-files.js");

const FILE = "project/.shouldertap/checks.toml";
const check = (rule, ...lines) => `[[check]]\nrule = "${rule}"\n${lines.join("\n")}\n`;
const PUSH = check("Never push.", 'when = { run = "git push" }');
const TODO = check("No TODO.", 'when = { edit = "src/*", text = "TODO" }');
const TEST = check(
  "Test first.",
  "when = { stop = true }",
  'after = { edit = "src/*" }',
  'needs = [{ run = "npm test" }]',
);

function allow(home) {
  const checks = readChecks(home.path(FILE)).map((it) => it.check);
  return turnOn({ main: home.project, workTree: home.project }, checks);
}

async function withChecks(context, host, text, settings) {
  const home = newHome(context, settings);
  home.write(FILE, text);
  await allow(home);
  const transcript_path = home.path("transcript.jsonl");
  const send = (hook_event_name, fields, isForChecks = /Tool/.test(hook_event_name)) =>
    answerTo(host, { hook_event_name, cwd: home.project, transcript_path, ...fields }, isForChecks);
  const record = (line) => appendFileSync(transcript_path, `${JSON.stringify(line)}\n`);
  return { home, send, record };
}

let calls = 0;
const tool = (tool_name, tool_input) => ({ tool_name, tool_input, tool_use_id: `c${++calls}` });
const bash = (command) => tool("Bash", { command });
const refusalIn = (output) => output?.hookSpecificOutput?.permissionDecisionReason;

async function run(send, call, end = "PostToolUse") {
  assert.equal(await send("PreToolUse", call), undefined);
  return send(end, call);
}

test("a sub-agent's batch does not let the main agent's twin through", async (context) => {
  const { send } = await withChecks(context, "claude-code", PUSH);
  assert.match(refusalIn(await send("PreToolUse", bash("git push"))), /Never push/);
  await send("PostToolBatch", { agent_id: "a" });
  assert.ok(refusalIn(await send("PreToolUse", bash("git push"))));
  await send("PostToolBatch");
  assert.equal(await send("PreToolUse", bash("git push")), undefined);
});

test("in Qwen Code, neither a batch nor the prompt hook for results ends a reply", async (context) => {
  const { send, record } = await withChecks(context, "qwen", PUSH);
  record({ uuid: "r", type: "assistant", message: { parts: [{ functionCall: { id: "t" } }] } });
  const push = () => ({ ...tool("run_shell_command", { command: "git push" }), tool_call_id: "t" });
  assert.ok(refusalIn(await send("PreToolUse", push())));
  await send("PostToolBatch");
  await send("UserPromptSubmit", { prompt: "" });
  assert.ok(refusalIn(await send("PreToolUse", push())));
});

test("a command that fails has run, and an edit that fails has not", async (context) => {
  const { home, send } = await withChecks(context, "claude-code", TEST + TODO);
  const write = (content) => tool("Write", { file_path: home.path("project/src/a"), content });
  assert.equal(await run(send, write("TODO"), "PostToolUseFailure"), undefined);
  assert.equal(await send("Stop", { last_assistant_message: "Done." }), undefined);
  await run(send, write("Fine"));
  const output = await run(send, bash("echo TODO > src/b; npm test"), "PostToolUseFailure");
  assert.equal(output.hookSpecificOutput.hookEventName, "PostToolUseFailure");
  assert.match(contextOf(output), /No TODO/);
  assert.equal(await send("Stop", { last_assistant_message: "Done." }), undefined);
});

test("of a task tool's two hooks, one is for checks and one for reminders", async (context) => {
  const { home, send } = await withChecks(context, "claude-code", PUSH);
  const { protocol } = await load("agents/claude-code/hook.js");
  const call = tool("TodoWrite", { todos: [{ content: "Ship", status: "pending" }] });
  const payload = { hook_event_name: "PostToolUse", session_id: "one", cwd: home.project, ...call };
  assert.deepEqual(
    [true, false].map((it) => protocol.watch(payload, it)?.type),
    ["result", undefined],
  );
  const input = JSON.stringify(payload);
  await cli(home, ["hook", "claude-code", "--plugin", "--checks"], { input });
  assert.deepEqual(readLog("claude-code"), []);
  await send("PostToolUse", call, false);
  assert.equal(readLog("claude-code")[0].did, "task-write");
});

test("a check and the stop guard send the agent on together, once", async (context) => {
  const settings = { hints: false, stopGuard: true };
  const { send } = await withChecks(context, "claude-code", TEST, settings);
  await send("UserPromptSubmit", { prompt: "Ship it." });
  const todos = [{ content: "Tag the release", status: "in_progress" }];
  await send("PostToolUse", { ...tool("TodoWrite", { todos }), tool_response: "ok" }, false);
  await run(send, bash("echo a > src/a"));
  const stop = { last_assistant_message: "Next I will tag the release." };
  const { decision, reason } = await send("Stop", stop);
  assert.equal(decision, "block");
  assert.match(reason, /^\[shouldertap check\][^]*Test first[^]*Tag the release/);
  assert.equal(await send("Stop", { ...stop, stop_hook_active: true }), undefined);
});

test("in a script of Codex, the pause says what has run", async (context) => {
  const { send, record } = await withChecks(context, "codex", PUSH);
  const script = (call_id) =>
    record({ payload: { type: "custom_tool_call", call_id, name: "exec" } });
  script("s1");
  for (const twin of [bash("git push"), bash("git push")]) {
    assert.match(refusalIn(await send("PreToolUse", twin)), /before this one have run/);
  }
  record({ payload: { type: "custom_tool_call_output", call_id: "s1" } });
  script("s2");
  assert.equal(await send("PreToolUse", bash("git push")), undefined);
});

for (const [host, event, name] of [
  ["codex", "PreToolUse", "Bash"],
  ["gemini", "BeforeTool", "run_shell_command"],
  ["qwen", "PreToolUse", "run_shell_command"],
]) {
  test(`${host}: with no transcript, a retry still goes through`, async (context) => {
    const { send } = await withChecks(context, host, PUSH);
    const push = () => send(event, tool(name, { command: "git push" }));
    assert.match(JSON.stringify(await push()), /"deny"/);
    assert.equal(await push(), undefined);
  });
}

for (const [host, before, after, field] of [
  ["qwen", "PreToolUse", "PostToolUse", "directory"],
  ["gemini", "BeforeTool", "AfterTool", "dir_path"],
]) {
  test(`${host}: a command runs in its ${field}`, async (context) => {
    const { send } = await withChecks(context, host, TODO);
    const call = tool("run_shell_command", { command: "echo TODO > a", [field]: "src" });
    await send(before, call);
    assert.match(contextOf(await send(after, call, host === "qwen")), /No TODO/);
  });
}

test("the person is told once of each check that is new or changed", async (context) => {
  const home = newHome(context);
  let time = 1e9;
  function save(text) {
    home.write(FILE, text);
    utimesSync(home.path(FILE), ++time, time);
  }
  const told = async (hook_event_name = "Stop") =>
    (await answerTo("claude-code", { hook_event_name, cwd: home.project }))?.systemMessage;

  save(PUSH + TODO);
  process.env.CLAUDE_CODE_ENTRYPOINT = "sdk-cli";
  assert.equal(await told(), undefined, "a scripted run does not use the line up");
  delete process.env.CLAUDE_CODE_ENTRYPOINT;
  assert.match(await told("SessionStart"), /^shouldertap: 2 checks are new .* audit --allow`.*$/);
  assert.ok(!existsSync(home.path(".local/state/shouldertap/checks-on")));
  assert.equal(await told(), undefined);

  save(`# A comment changes no check.\n${PUSH}${TODO}`);
  assert.equal(await told(), undefined);
  save(PUSH.replace("Never push.", "プッシュしないこと") + TODO);
  assert.match(await told(), /チェックが 1 件/);
  save(TEST);
  await allow(home);
  assert.equal(await told(), undefined);
});

test("the person is not told of a check that they declined, until it changes", async (context) => {
  const home = newHome(context);
  const told = async () =>
    (await answerTo("claude-code", { hook_event_name: "Stop", cwd: home.project }))?.systemMessage;
  home.write(FILE, PUSH);
  const keys = readChecks(home.path(FILE)).map(({ key }) => key);
  await writeState(projectState(home.project, "checks-declined.json"), { keys });
  assert.equal(await told(), undefined);

  home.write(FILE, PUSH.replace("git push", "git push --force"));
  utimesSync(home.path(FILE), 1e9, 1e9);
  assert.match(await told(), /1 check is new or changed/);
});

test("a mistake in the file goes to the log, and the call runs", async (context) => {
  const { home, send } = await withChecks(context, "claude-code", PUSH);
  home.write(FILE, `${PUSH}unless = {`);
  assert.equal(await send("Stop"), undefined);
  assert.equal(await send("PreToolUse", bash("git push")), undefined);
  assert.match(readLog("claude-code").find(({ did }) => did === "error").detail, /checks\.toml:4/);
});
