// What a coding agent waits for when it runs our hook, on a 50 MB transcript, beside a bare Node.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { median, printTable, time } from "./measure.mjs";

const ROUNDS = 21;
const CLI = fileURLToPath(new URL("../pkg/js/cli/main.js", import.meta.url));
const HOME = mkdtempSync(join(tmpdir(), "shouldertap-bench-"));
const transcript = join(HOME, "rollout.jsonl");

const STEP = [
  { type: "response_item", payload: { type: "function_call_output", output: "x".repeat(4_000) } },
  { type: "event_msg", payload: { type: "token_count" } },
  { type: "response_item", payload: { type: "function_call", name: "exec_command" } },
]
  .map((record) => `${JSON.stringify(record)}\n`)
  .join("");
appendFileSync(transcript, STEP.repeat(50e6 / STEP.length));

// Variables such as NODE_EXTRA_CA_CERTS would slow the bare Node, and so flatter the ratio.
const node = (args, input) => execFileSync(process.execPath, args, { env: { HOME }, input });

const samples = new Map();
function sample(name, args, input) {
  let printed;
  const took = time(() => (printed = String(node(args, input))));
  if (name) samples.set(name, [...(samples.get(name) ?? []), took]);
  return printed;
}

const plan = ["Ship", "Test", "Tag", "Tell"].map((step) => ({ step, status: "pending" }));
const todos = [{ content: "Ship", status: "in_progress" }];
let calls = 0;
for (let round = 0; round < ROUNDS; round++) {
  function hook(name, host, hook_event_name, fields) {
    appendFileSync(transcript, STEP);
    const common = { session_id: `s${round}`, transcript_path: transcript, cwd: HOME };
    const payload = { ...common, hook_event_name, tool_use_id: `c${++calls}`, ...fields };
    return sample(name, [CLI, "hook", host], JSON.stringify(payload));
  }
  const tool = (tool_name, tool_input) => ({ tool_name, tool_input, tool_response: "ok" });
  const idle = (name) => hook(name, "codex", "PostToolUse", tool("Bash", { command: "ls" }));

  sample('node -e ""', ["-e", ""]);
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
