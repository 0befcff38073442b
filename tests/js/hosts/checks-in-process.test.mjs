// Checks in stand-ins for pi and opencode: the cases that are hard to bring about in the real ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startOpencode, startPi } from "./in-process.mjs";
import { load, newHome } from "./support.mjs";

const { readChecks, turnOn } = await load("node/checks.js");
const { repositoryOf } = await load("node/repository.js");
const { readEvents } = await load("history/read-events.js");
const { readLog } = await load("runtime/log.js");

const FILE = "project/.shouldertap/checks.toml";
const CHECKS = `check = [
  { rule = "Never deploy.", when = { run = "deploy" } },
  { rule = "Leave the lock alone.", when = { edit = "lock" } },
  { rule = "Verify first.", when = { stop = true }, needs = [{ run = "verify" }] },
]`;
const DEPLOY = { toolName: "bash", toolCallId: "a", input: { command: "deploy" } };
const WRITE = { toolName: "write", toolCallId: "b", input: { path: "lock", content: "x" } };

function homeWithChecks(context) {
  const home = newHome(context);
  home.write(FILE, CHECKS);
  const checks = readChecks(home.path(FILE)).map(({ check }) => check);
  turnOn(repositoryOf(home.project), checks);
  return home;
}

test("pi runs a call when the checks cannot be read", async (context) => {
  const home = homeWithChecks(context);
  const { emit } = await startPi({ cwd: home.project });
  assert.equal((await emit("tool_call", DEPLOY)).block, true);
  home.write(FILE, "[[check");
  assert.equal(await emit("tool_call", { ...DEPLOY, toolCallId: "twin" }), undefined);
});

test("opencode runs a call when its session cannot be looked up", async (context) => {
  const home = homeWithChecks(context);
  let session = async () => ({});
  const { hooks, send } = await startOpencode({
    directory: home.project,
    session: () => session(),
  });
  await send({
    messages: [{ info: { id: "m", sessionID: "s", role: "user" }, parts: [] }],
    stored: [],
  });
  const call = (callID) =>
    hooks["tool.execute.before"]({ tool: "bash", sessionID: "s", callID }, { args: DEPLOY.input });
  await assert.rejects(call("a"), /Never deploy/);
  session = () => Promise.reject(new Error("no answer"));
  await call("b");
  assert.match(readLog("opencode").at(-1).detail, /no answer/);
});

test("an interruption does not send pi on", async (context) => {
  const home = homeWithChecks(context);
  const { emit, send } = await startPi({ cwd: home.project });
  async function end(outcome, stopReason) {
    const messages = [
      { role: "user", content: "Go." },
      { role: "assistant", content: "Done.", stopReason },
    ];
    await send({ messages, stored: messages.map((message) => ({ type: "message", message })) });
    return emit("agent_before_settle", { outcome, entries: [], context: { pendingMessages: [] } });
  }
  await emit("tool_call", WRITE);
  await emit("tool_result", { ...WRITE, content: [], isError: false });
  assert.equal(await end("aborted", "aborted"), undefined);
  assert.equal(await end("completed", "length"), undefined);
  assert.match((await end("completed", "stop")).entries[0].content, /Verify first/);
});

test("pi's note on a script's edit follows the script, and is no refusal if that fails", async (context) => {
  const home = homeWithChecks(context);
  const { emit } = await startPi({ cwd: home.project });
  const nested = { ...WRITE, parentToolCallId: "script" };
  await emit("tool_call", nested);
  assert.equal(await emit("tool_result", { ...nested, content: [], isError: false }), undefined);
  const script = { toolName: "codemode", toolCallId: "script", content: [], isError: true };
  const { content } = await emit("tool_result", script);
  assert.match(content[0].text, /Leave the lock alone/);

  const records = [
    { type: "session", id: "one", cwd: home.project },
    {
      type: "message",
      message: {
        role: "assistant",
        content: [{ type: "toolCall", id: "script", name: "codemode" }],
      },
    },
    { type: "message", message: { role: "toolResult", ...script, content } },
  ];
  const { events } = await readEvents([
    Buffer.from(records.map((it) => `${JSON.stringify(it)}\n`).join("")),
  ]);
  const { failed, refused } = events.find(({ type }) => type === "result");
  assert.deepEqual({ failed, refused }, { failed: true, refused: undefined });
});
