// What a coding agent waits for when it runs our hook, on a 50 MB transcript, beside a bare Node.
// Each hook runs by the line in the agent's settings, so the shell and the launcher count too.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hookLine } from "../pkg/js/runtime/install/launcher.js";
import { median, printTable, time } from "./measure.mjs";

const ROUNDS = 21;
const CLI = fileURLToPath(new URL("../pkg/js/cli/main.js", import.meta.url));
const HOME = realpathSync(mkdtempSync(join(tmpdir(), "shouldertap-bench-")));
const cwd = join(HOME, "project");
const transcript = join(HOME, "rollout.jsonl");

const STEP = [
  { type: "response_item", payload: { type: "function_call_output", output: "x".repeat(4_000) } },
  { type: "event_msg", payload: { type: "token_count" } },
  { type: "response_item", payload: { type: "function_call", name: "exec_command", call_id: "c" } },
]
  .map((record) => `${JSON.stringify(record)}\n`)
  .join("");
appendFileSync(transcript, STEP.repeat(50e6 / STEP.length));

// Variables such as NODE_EXTRA_CA_CERTS would slow the bare Node, and so flatter the ratio.
const env = { HOME, PATH: "/usr/bin:/bin" };
const run = ([program, ...args], input) => execFileSync(program, args, { env, cwd, input });

mkdirSync(join(cwd, ".shouldertap"), { recursive: true });
run([process.execPath, CLI, "install", "codex", "--yes"]);

const samples = new Map();
function sample(name, command, input) {
  let printed;
  const took = time(() => (printed = String(run(command, input))));
  if (name) samples.set(name, [...(samples.get(name) ?? []), took]);
  return printed;
}

const plan = ["Ship", "Test", "Tag", "Tell"].map((step) => ({ step, status: "pending" }));
const todos = [{ content: "Ship", status: "in_progress" }];
let calls = 0;
let session_id;
function hook(name, args, hook_event_name, fields) {
  const tool_use_id = `c${++calls}`;
  appendFileSync(transcript, STEP.replace('"c"', `"${tool_use_id}"`));
  const common = { session_id, transcript_path: transcript, cwd, hook_event_name, tool_use_id };
  return sample(name, ["/bin/sh", "-c", hookLine(args)], JSON.stringify({ ...common, ...fields }));
}
const tool = (tool_name, tool_input) => ({ tool_name, tool_input, tool_response: "ok" });
const shell = (command) => tool("Bash", { command });
const idle = (name) => hook(name, "codex", "PostToolUse", shell("ls"));
const bareNode = () => sample('node -e ""', [process.execPath, "-e", ""]);

for (let round = 0; round < ROUNDS; round++) {
  session_id = `s${round}`;
  bareNode();
  hook("No check is on: before a call", "codex --checks", "PreToolUse", shell("ls"));
  idle("Codex: the first call in a conversation");
  hook("Codex: a plan is written", "codex", "PostToolUse", tool("update_plan", { plan }));
  for (let step = 2; step < 8; step++) idle(step === 7 && "Codex: an ordinary step");
  assert.match(idle("Codex: a reminder is due"), /Ship/);
  hook("Codex: the turn ends", "codex", "Stop");
  hook("Codex: a prompt with tasks open", "codex", "UserPromptSubmit", { prompt: "Go on." });
  hook(
    "Claude Code: a list is written",
    "claude-code",
    "PostToolUse",
    tool("TodoWrite", { todos }),
  );
  hook("Claude Code: a prompt", "claude-code", "UserPromptSubmit", { prompt: "Go on." });
  const compacted = { source: "compact" };
  assert.match(hook("Claude Code: a compaction", "claude-code", "SessionStart", compacted), /Ship/);
}

const CHECKS = 100;
const EARLIER_CALLS = 2000;
const KINDS = [
  (n) => `when = { run = "deploy${n} now" }\nunless = { run = "deploy${n} now --dry-run" }`,
  (n) => `when = { edit = "src/**/*.ts", text = '(?i)\\bold${n}\\(\\w+\\)' }`,
  (n) =>
    `when = { run = "git commit" }\nafter = { edit = "lib${n}/**" }\nneeds = [{ run = "lint${n}" }]`,
  (n) => `when = { stop = true }\nafter = { edit = "app${n}/**" }\nneeds = [{ run = "test${n}" }]`,
];
const checkAt = (_, n) => `[[check]]\nrule = "Rule ${n}."\n${KINDS[n % KINDS.length](n)}\n`;
const checks = Array.from({ length: CHECKS }, checkAt).join("\n");
writeFileSync(join(cwd, ".shouldertap", "checks.toml"), checks);
run([process.execPath, CLI, "audit", "--allow"]);

// The conversation's past goes through the same code in this process, which saves minutes.
process.env.HOME = HOME;
const { judge } = await import("../pkg/js/runtime/checks.js");
session_id = "long";
for (const host of ["claude-code", "codex"]) {
  for (let at = 0; at < EARLIER_CALLS; at += 50) {
    const events = Array.from({ length: 50 }, (_, n) => {
      const call = {
        id: `e${at + n}`,
        name: "Bash",
        input: { command: `echo ${n} > src/${at}.ts` },
      };
      return [{ type: "call", ...call }, { type: "result", ...call }, { type: "batch" }];
    });
    await judge(host, session_id, cwd, events.flat());
  }
}
for (let round = 0; round < ROUNDS; round++) {
  const named = (what) => `${CHECKS} checks, ${EARLIER_CALLS} calls in: ${what}`;
  const claude = (what, ...rest) =>
    hook(named(`Claude Code, ${what}`), "claude-code --checks", ...rest);
  const edit = tool("Write", {
    file_path: join(cwd, "src/a.ts"),
    content: `old${4 * round + 1}(x)`,
  });
  bareNode();
  assert.equal(claude("a call that is let be", "PreToolUse", shell("git status && ls")), "");
  assert.match(claude("a call is paused", "PreToolUse", shell(`deploy${4 * round} now`)), /deny/);
  hook("", "claude-code --checks", "PreToolUse", { ...edit, tool_use_id: `w${round}` });
  assert.match(
    claude("an edit gets a note", "PostToolUse", { ...edit, tool_use_id: `w${round}` }),
    /Rule/,
  );
  claude("a reply's calls end", "PostToolBatch");
  hook(named("Codex, before a call"), "codex --checks", "PreToolUse", shell("ls"));
  idle(named("Codex, after a call, with reminders"));
}
rmSync(HOME, { recursive: true });

const bare = median(samples.get('node -e ""'));
printTable(
  `A whole hook process on a 50 MB transcript, median of ${ROUNDS}`,
  [...samples].map(([call, times]) => ({
    call,
    ms: (median(times) / 1000).toFixed(0),
    ratio: (median(times) / bare).toFixed(2),
  })),
);
