import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventsOf } from "../../../pkg/js/node/transcripts/events.js";
import { opencodeDatabase, upgrade } from "./opencode-database.mjs";
import { temporaryFolder, write } from "./support.mjs";

const folder = temporaryFolder();
let files = 0;
const read = (records, name = `${++files}/chat.jsonl`) =>
  eventsOf(write(join(folder, name), records));
const at = (second) => new Date(second * 1000).toISOString();
const only = (type, { events }) => events.filter((event) => event.type === type);
const callsOf = (read) => only("call", read).map(({ name, input, cwd }) => [name, input, cwd]);

/** A few words for each event. */
const story = ({ events }) =>
  events.map(({ agent, type, id, text, refused, failed }) =>
    [
      agent && `${agent}:`,
      type,
      /call|result/.test(type) && id,
      text,
      refused && "refused",
      failed && "failed",
    ]
      .filter(Boolean)
      .join(" "),
  );
const outcomes = (read) => story(read).filter((line) => !/\b(call|step)\b/.test(line));

function recorded(host) {
  const text = readFileSync(new URL(`../hosts/recorded/${host}.jsonl`, import.meta.url), "utf8");
  return text.trim().split("\n").map(JSON.parse);
}

for (const [host, hook, header] of [
  ["codex", "PostToolUse", []],
  ["gemini", "AfterTool", [{ sessionId: "s", projectHash: "p" }]],
]) {
  test(`the recorded transcript of ${host} gives the calls that its hooks were sent`, async () => {
    const runs = recorded(host);
    const sent = runs.map((run) => run.payload).filter((it) => it.hook_event_name === hook);
    const calls = only("call", await read([...header, ...runs.flatMap((run) => run.written)]));
    assert.ok(sent.length > 20);
    assert.deepEqual(
      calls.map(({ name, input, id }, at) => [name, input, sent[at].tool_use_id && id]),
      sent.map((it) => [it.tool_name, it.tool_input, it.tool_use_id]),
    );
  });
}

for (const [host, callsIn] of [
  [
    "pi",
    ({ content }) =>
      [content]
        .flat()
        .filter((it) => it?.type === "toolCall")
        .map((it) => [it.id, it.name, it.arguments]),
  ],
  [
    "opencode",
    ({ parts }) =>
      parts.filter((it) => it.type === "tool").map((it) => [it.callID, it.tool, it.state.input]),
  ],
]) {
  test(`the recorded session of ${host} gives the calls that our code in it was shown`, async () => {
    const lines = recorded(host);
    const hooks = lines.at(-1);
    const shown = hooks.flatMap((it) => it.messages).flatMap((at) => callsIn(lines[at]));
    const all = await read(hooks.at(-1).stored.map((at) => lines[at]));
    assert.ok(shown.length > 20);
    assert.deepEqual(
      only("call", all).map(({ id, name, input }) => [id, name, input]),
      [...new Map(shown.map((call) => [call[0], call])).values()],
    );
    assert.equal(only("compaction", all).length, 1);
    assert.match(only("prompt", all)[0].text, /Fix the shop/);
  });
}

const user = (content, more) => ({ type: "user", message: { role: "user", content }, ...more });
const reply = (id, content, more, inner) => ({
  type: "assistant",
  message: { id, content, ...inner },
  ...more,
});
const use = (id, command = "ls", name = "Bash") => ({
  type: "tool_use",
  id,
  name,
  input: { command },
});
const answer = (id, content, isError, more) =>
  user([{ type: "tool_result", tool_use_id: id, content, is_error: isError }], more);

test("a turn of Claude Code is a prompt, steps, calls with their results, and a stop", async () => {
  const all = await read([
    user("Fix it.<system-reminder>Be brief.</system-reminder>"),
    reply("m1", "Looking."),
    reply("m1", [use("a"), use("b")]),
    answer("a", "x".repeat(9000) + "end"),
    answer("b", "Exit code 1", true),
    { type: "system", subtype: "compact_boundary" },
    user("This session is being continued from a previous conversation", {
      isCompactSummary: true,
    }),
    reply("m2", "Done."),
  ]);
  assert.deepEqual(story(all), [
    "prompt Fix it.",
    "step",
    "call a",
    "result a",
    "call b",
    "result b failed",
    "compaction",
    "step",
    "stop Done.",
  ]);
  assert.match(only("result", all)[0].output, /^x{2000}\n…\nx{1997}end$/);
});

test("a call of Claude Code is refused only if it did not run", async () => {
  const rejected = "The user doesn't want to proceed with this tool use.";
  const all = await read([
    reply(
      "m1",
      [..."abcdef"].map((id) => use(id)),
    ),
    answer("a", rejected, true),
    answer("b", "It needs approval.", true, { toolDenialKind: "permission-rule" }),
    answer("c", "<tool_use_error>Sibling tool call errored</tool_use_error>", true),
    { type: "progress", data: { type: "bash_progress" }, parentToolUseID: "d" },
    answer("d", rejected, true),
    answer("e", rejected, false),
  ]);
  assert.deepEqual(outcomes(all), [
    "result a refused",
    "result b refused",
    "result c refused",
    "result d failed",
    "result e",
    "result f failed",
  ]);
});

test("an interruption, an API error and a limit are no stop of Claude Code", async () => {
  const all = await read([
    reply("m1", "First I"),
    user("[Request interrupted by user]"),
    reply("m2", "Then I"),
    reply("m3", "API Error: 500", {}, { model: "<synthetic>" }),
    user("Go on."),
    reply("m4", "Next I", {}, { stop_reason: "max_tokens" }),
    user("Go on."),
    reply("m5", [{ type: "thinking", thinking: "Nothing is left." }]),
    { type: "system", subtype: "stop_hook_summary" },
  ]);
  assert.deepEqual(outcomes(all), ["prompt Go on.", "prompt Go on.", "stop"]);
});

test("a cd holds for the later calls of its reply, and Windows paths stay as they are", async () => {
  const [top, web] = [
    { cwd: "C:\\app", gitBranch: "main" },
    { cwd: "C:\\app\\web", gitBranch: "fix" },
  ];
  const all = await read([
    reply("m1", [use("a", "cd web", "PowerShell"), use("b")], top),
    answer("a", "", false, web),
    answer("b", "", false, web),
  ]);
  assert.equal(all.cwd, "C:\\app");
  assert.deepEqual(
    only("result", all).map(({ name, cwd, branch }) => [name, cwd, branch]),
    [
      ["PowerShell", "C:\\app", "main"],
      ["Bash", "C:\\app\\web", "fix"],
    ],
  );
});

test("a sub-agent of Claude Code counts once, from its own file, its parent's, or both", async () => {
  const side = (second) => ({ isSidechain: true, agentId: "kid", timestamp: at(second) });
  const child = [
    user("Search.", side(2)),
    reply("k1", [use("k")], side(3)),
    answer("k", "", false, side(4)),
  ];
  const progress = child.map((message) => ({
    type: "progress",
    data: { type: "agent_progress", agentId: "kid", message },
  }));
  const parent = (...inner) => [
    reply("m1", [use("a", "", "Agent")], { timestamp: at(1) }),
    ...inner,
    answer("a", "", false, { timestamp: at(5) }),
  ];
  write(join(folder, "claude/s/subagents/agent-kid.jsonl"), child);
  for (const [records, name] of [
    [parent(...child)],
    [parent(...progress)],
    [parent(), "claude/s.jsonl"],
    [parent(...progress), "claude/s.jsonl"],
  ]) {
    assert.deepEqual(story(await read(records, name)), [
      "step",
      "call a",
      "kid: step",
      "kid: call k",
      "kid: result k",
      "result a",
    ]);
  }
});

test("a sub-agent's damaged transcript is told of, and the rest is read", async () => {
  const damaged = write(join(folder, "damaged/s/subagents/agent-1.jsonl"), "{");
  const skipped = [];
  const main = write(join(folder, "damaged/s.jsonl"), [reply("m1", "Done.")]);
  const all = await eventsOf(main, { onSkip: (name) => skipped.push(name) });
  assert.deepEqual([skipped, outcomes(all)], [[damaged], ["stop Done."]]);
});

const item = (payload, second) => ({
  type: "response_item",
  payload,
  timestamp: second && at(second),
});
const event = (type, more) => ({ type: "event_msg", payload: { type, ...more } });
const meta = (more) => ({ type: "session_meta", payload: { id: "s", cwd: "/app", ...more } });
const message = (role, text) => item({ type: "message", role, content: [{ text }] });
const exchange = (call_id, name, input, output = "", second = 0) => [
  item({ type: "function_call", call_id, name, arguments: JSON.stringify(input) }, second),
  item({ type: "function_call_output", call_id, output }, second),
];
const PATCH = "*** Begin Patch\n*** Add File: /app/a.txt\n+hi\n*** End Patch";

test("Codex's commands and patches are named as its hooks name them, also inside scripts", async () => {
  const completed = (item) => event("item_completed", { item });
  const all = await read([
    meta(),
    ...exchange("a", "shell", { command: ["bash", "-lc", "npm test"], workdir: "web/../api" }),
    ...exchange("b", "shell", { command: ["git", "commit", "-m", "it's done"] }),
    ...exchange("c", "shell", { command: ["apply_patch", PATCH] }),
    ...exchange("d", "exec_command", { cmd: `cd web && apply_patch <<'EOF'\n${PATCH}\nEOF` }),
    completed({ type: "FileChange", id: "d", changes: {} }),
    item({
      type: "custom_tool_call",
      call_id: "e",
      name: "exec",
      input: "await tools.exec_command()",
    }),
    completed({
      type: "CommandExecution",
      id: "f",
      command: ["/bin/bash", "-c", "ls"],
      cwd: "file:///my%20app/c++",
    }),
    completed({
      type: "FileChange",
      id: "g",
      changes: { "/app/a.txt": { type: "add", content: "hi\n" } },
    }),
    completed({ type: "CommandExecution", id: "h", command: ["pwd"], source: "user_shell" }),
  ]);
  assert.deepEqual(callsOf(all), [
    ["Bash", { command: "npm test" }, "/app/api"],
    ["Bash", { command: "git commit -m 'it'\\''s done'" }, "/app"],
    ["apply_patch", { command: PATCH }, "/app"],
    ["apply_patch", { command: PATCH }, "/app/web"],
    ["Bash", { command: "ls" }, "/my app/c++"],
    ["apply_patch", { command: PATCH }, "/app"],
  ]);
});

test("Codex's refusals, failures and aborted turns are told apart", async () => {
  const run = (id, output) => exchange(id, "exec_command", { cmd: "ls" }, output);
  const turn = (text) => [
    event("task_started"),
    message("user", text),
    event("user_message", { message: text }),
  ];
  const all = await read([
    meta(),
    ...turn("Fix it."),
    ...run("a", "Command blocked by PreToolUse hook: no"),
    ...run("b", "Process exited with code 3\nOutput:\n"),
    ...run("c", "Process exited with code 0\nOutput:\nExit code: 1"),
    message("assistant", "Now I"),
    event("turn_aborted"),
    ...turn("Go on."),
    message("assistant", "Waiting."),
    message("user", "<subagent_notification>{}</subagent_notification>"),
    message("assistant", "Done."),
    event("task_complete"),
  ]);
  assert.deepEqual(outcomes(all), [
    "prompt Fix it.",
    "result a refused",
    "result b failed",
    "result c",
    "prompt Go on.",
    "stop Done.",
  ]);
});

test("a thread that Codex forked on a later day adds only its own calls", async () => {
  const id = "01a2c246-ec6c-7d13-91ee-994ea53499d2";
  const first = exchange("a", "exec_command", { cmd: "ls" }, "", 1);
  write(join(folder, `codex/2026/01/02/rollout-x-${id}.jsonl`), [
    meta({ id: "kid", source: { subagent: {} } }),
    ...first,
    ...exchange("k", "exec_command", { cmd: "pwd" }, "", 3),
  ]);
  const spawn = exchange("b", "spawn_agent", {}, JSON.stringify({ agent_id: id }), 2);
  const all = await read([meta(), ...first, ...spawn], "codex/2026/01/01/rollout-x.jsonl");
  assert.deepEqual(outcomes(all), ["result a", "result b", "kid: result k"]);
});

test("pi's abandoned branches ran, and its paused and aborted calls did not", async () => {
  const entry = (id, parentId, message) => ({ type: "message", id, parentId, message });
  const calls = (id, stopReason) => ({
    role: "assistant",
    stopReason,
    content: [{ type: "toolCall", id, name: "bash", arguments: {} }],
  });
  const error = (toolCallId, text) => ({
    role: "toolResult",
    toolCallId,
    isError: true,
    content: [{ text }],
  });
  const all = await read([
    { type: "session", id: "s", cwd: "/app" },
    entry("1", null, { role: "user", content: "Try." }),
    entry("2", "1", calls("a", "toolUse")),
    entry("3", "2", error("a", "Command exited with code 1")),
    entry("4", null, { role: "user", content: "Again." }),
    entry("5", "4", calls("b", "toolUse")),
    entry("6", "5", error("b", "[shouldertap check] Lint first.")),
    entry("7", "6", calls("c", "aborted")),
    entry("8", "7", { role: "assistant", stopReason: "length", content: "So" }),
    entry("9", "8", { role: "assistant", stopReason: "stop", content: "Done." }),
  ]);
  assert.deepEqual(outcomes(all), [
    "prompt Try.",
    "result a failed",
    "prompt Again.",
    "result b refused",
    "result c refused",
    "stop Done.",
  ]);
  assert.equal(only("call", all)[0].cwd, "/app");
});

test("Gemini CLI's calls have their folder, and outlast a rewind", async () => {
  const name = "run_shell_command";
  const runs = (id, second, status, response) => ({
    id,
    type: "gemini",
    timestamp: at(second),
    toolCalls: [
      { id, name, args: { dir_path: "web" }, status, result: [{ functionResponse: { response } }] },
    ],
  });
  write(join(folder, "gemini/s/kid.jsonl"), [
    { sessionId: "kid", projectHash: "p", kind: "subagent" },
    runs("k", 2, "success", {}),
  ]);
  const context =
    "<session_context>\n- **Workspace Directories:**\n  - C:\\app\n</session_context>";
  const all = await read(
    [
      { sessionId: "s", projectHash: "p" },
      { id: "0", type: "user", content: context },
      runs("a", 1, "scheduled"),
      runs("a", 1, "success", { output: "Output: (empty)\nExit Code: 3" }),
      { $rewindTo: "a" },
      runs("b", 3, "error", { error: "Tool execution blocked: no" }),
      { id: "1", type: "gemini", content: "Now I" },
      { id: "2", type: "info", content: "Request cancelled." },
      { id: "3", type: "user", content: "Go on." },
      { id: "4", type: "gemini", content: "Done." },
    ],
    "gemini/session-1.jsonl",
  );
  assert.deepEqual(outcomes(all), [
    "result a failed",
    "kid: result k",
    "result b refused",
    "prompt Go on.",
    "stop Done.",
  ]);
  assert.deepEqual(new Set(only("call", all).map(({ cwd }) => cwd)), new Set(["C:\\app\\web"]));
});

test("Qwen Code's denials, commands and sub-agents are read", async () => {
  const record = (type, second, part, more) => ({
    uuid: `${second}`,
    sessionId: "s",
    cwd: "/app",
    timestamp: at(second),
    type,
    message: { parts: [part] },
    ...more,
  });
  const run = (id, second, more) => [
    record(
      "assistant",
      second,
      { functionCall: { id, name: "run_shell_command", args: { directory: "/app/web" } } },
      more,
    ),
    record(
      "tool_result",
      second + 1,
      { functionResponse: { id, response: { error: "no" } } },
      more,
    ),
  ];
  write(
    join(folder, "qwen/subagents/s/agent-kid.jsonl"),
    run("k", 5, { isSidechain: true, agentId: "kid" }),
  );
  const all = await read(
    [
      record(
        "system",
        1,
        {},
        {
          systemPayload: { phase: "invocation", rawCommand: "/review the cart", sentToModel: true },
        },
      ),
      record("user", 2, { text: "You are a reviewer." }),
      ...run("a", 3, { toolCallResult: { executionStatus: "not_started" } }),
      record("assistant", 7, { text: "Done." }),
    ],
    "qwen/chats/s.jsonl",
  );
  assert.deepEqual(outcomes(all), [
    "prompt the cart",
    "result a refused",
    "kid: result k failed",
    "stop Done.",
  ]);
  assert.deepEqual([all.cwd, only("call", all)[0].cwd], ["/app", "/app/web"]);
});

const shellState = (status, more) => ({
  status,
  input: { command: "ls", workdir: "web" },
  ...more,
});
const PAUSED = "[shouldertap check] Lint first.";
const OPENCODE_OUTCOMES = [
  "prompt Go.",
  "result a failed",
  "result b refused",
  "ses_2: result k",
  "stop Done.",
];

test("a session of opencode 1 has its refusals, its folders and its child sessions", async () => {
  const path = join(folder, "one/opencode.db");
  const database = opencodeDatabase(path);
  database.exec(
    "INSERT INTO session VALUES ('ses_1', NULL, '/app', 0), ('ses_2', 'ses_1', '/app', 0)",
  );
  const tool = (callID, state) => ({ type: "tool", tool: "bash", callID, state });
  const words = (text) => ({ type: "text", text });
  [
    ["ses_1", { role: "user" }, words("Go.")],
    ["ses_1", {}, tool("a", shellState("completed", { metadata: { exit: 3 } }))],
    ["ses_1", { finish: "stop" }, tool("b", shellState("error", { error: PAUSED }))],
    ["ses_2", {}, tool("k", shellState("completed"))],
    ["ses_2", { finish: "stop" }, words("Found.")],
    ["ses_1", { error: { name: "MessageAbortedError" } }, words("Now I")],
    ["ses_1", { finish: "stop" }, words("Done.")],
  ].forEach(([session, more, part], created) => {
    const info = JSON.stringify({ role: "assistant", time: { created }, ...more });
    database.run("INSERT INTO message VALUES (?, ?, ?, ?)", [
      `m${created}`,
      session,
      created,
      info,
    ]);
    database.run("INSERT INTO part VALUES (0, ?, ?)", [`m${created}`, JSON.stringify(part)]);
  });
  database.close();
  const all = await eventsOf(`${path}#ses_1`);
  assert.deepEqual(outcomes(all), OPENCODE_OUTCOMES);
  assert.deepEqual([all.cwd, only("call", all)[0].cwd], ["/app", "/app/web"]);
});

test("a session of opencode 2 has them too", async () => {
  const path = join(folder, "two/opencode.db");
  const database = upgrade(opencodeDatabase(path));
  database.exec(
    "INSERT INTO session_v2 VALUES ('ses_1', NULL, '/app', 0), ('ses_2', 'ses_1', '/app', 0)",
  );
  const tool = (id, state) => ({ content: [{ type: "tool", name: "shell", id, state }] });
  [
    ["ses_1", "user", { text: "Go." }],
    ["ses_1", "assistant", tool("a", shellState("completed", { metadata: { exit: 3 } }))],
    ["ses_1", "assistant", tool("b", shellState("error", { error: { message: PAUSED } }))],
    ["ses_2", "assistant", tool("k", shellState("completed"))],
    ["ses_1", "synthetic", { text: "Two tasks are open." }],
    ["ses_1", "assistant", { finish: "stop", content: [{ type: "text", text: "Done." }] }],
  ].forEach(([session, type, more], created) => {
    const row = [
      `m${created}`,
      session,
      type,
      created,
      JSON.stringify({ time: { created }, ...more }),
    ];
    database.run("INSERT INTO session_message VALUES (?, ?, ?, ?, ?)", row);
  });
  database.close();
  const all = await eventsOf(`${path}#ses_1`);
  assert.deepEqual(outcomes(all), OPENCODE_OUTCOMES);
  assert.deepEqual([all.cwd, only("call", all)[0].cwd], ["/app", "/app/web"]);
});

test("a transcript that records no tool events of a coding agent is refused by name", async () => {
  await assert.rejects(read([{ role: "user", content: "Hi." }]), {
    code: "INVALID_INPUT",
    message: /^tool calls are not read from /,
  });
});
