import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { launchOf } from "../../runtime/hints/screen.js";
import { compaction, prompt, result, step, stop, unique } from "../../runtime/hooks/protocol.js";
import { call, deny } from "../../runtime/hooks/protocol.js";
import type { Payload, Protocol } from "../../runtime/hooks/protocol.js";
import { placesOf, readEnd, recordAt } from "../../runtime/hooks/transcript.js";

const STEP_END = '"payload":{"type":"token_count"';
const TURN_START = '"payload":{"type":"task_started"';
const ROLLED_BACK = '"payload":{"type":"thread_rolled_back"';
const RESULT = '_call_output",';
const CALLS = ["function_call", "custom_tool_call"].map((type) => `"payload":{"type":"${type}"`);

/**
 * The hook runs for each call, also for those inside a script. Calls of one reply have to count
 * once, so the step is named after the place of that reply's first call in the transcript.
 */
function stepAfter(payload: Payload, readFrom: number) {
  const { bytes, start } = readEnd(payload.transcript_path, readFrom);
  const lastCall = Math.max(0, ...CALLS.map((call) => bytes.lastIndexOf(call)));
  // A provider that reports no usage leaves only the results between two replies.
  const from = Math.max(0, bytes.lastIndexOf(STEP_END), bytes.lastIndexOf(RESULT, lastCall));
  const places = CALLS.map((call) => bytes.indexOf(call, from)).filter((at) => at >= 0);
  const id = places.length > 0 ? `${start + Math.min(...places)}` : unique();
  return { id, readFrom: start + from };
}

/**
 * Names the reply that made a call, by the place of the last result before it. Results are recorded
 * once a reply is whole, so its calls share the name, while a retry follows its own refusal.
 */
function originOf({ transcript_path, tool_use_id, parent_tool_use_id }: Payload) {
  const { bytes, start } = readEnd(transcript_path, 0);
  const own = bytes.lastIndexOf(`"call_id":${JSON.stringify(parent_tool_use_id ?? tool_use_id)}`);
  // Of the calls inside a script, only the script is recorded by now.
  const script = own < 0 ? bytes.lastIndexOf('"name":"exec"') : -1;
  const isInScript = script > bytes.lastIndexOf(RESULT);
  // With no sign of the reply, a shared name could pause the retry for ever.
  if (own < 0 && !isInScript) return { reply: unique(), isInScript };
  const before = bytes.lastIndexOf(RESULT, Math.max(own, script));
  return { reply: before < 0 ? "first" : `after ${start + before}`, isInScript };
}

/** A refusal throws inside the script, and the same script again would repeat what has run. */
const IN_SCRIPT = "The calls that this script made before this one have run.";

/** A rewind is recorded with the number of turns that it drops. */
function undone(bytes: Buffer): [number, number][] {
  const [stretches, turns] = [[] as [number, number][], placesOf(TURN_START, bytes)];
  for (const at of placesOf(ROLLED_BACK, bytes)) {
    const count = Number(Object(recordAt(bytes, at)?.payload).num_turns);
    const standing = turns.filter(
      (turn) => turn < at && !stretches.some(([from, to]) => from <= turn && turn < to),
    );
    if (count > 0) stretches.push([standing.at(-count) ?? 0, at]);
  }
  return stretches;
}

/** A transcript's first record names its source early, before the long instructions. */
const HEAD_BYTES = 4096;

/** The command line counts first, since `codex` and `codex exec` can resume each other's work. */
function hasScreen({ transcript_path: path }: Payload): boolean {
  const launch = launchOf(/(^|\/)codex[^/]*$/);
  if (launch) return !launch.args.some((arg) => ["exec", "e", "review"].includes(arg));
  if (!path || !existsSync(path)) return true;
  const [file, head] = [openSync(path, "r"), Buffer.alloc(HEAD_BYTES)];
  readSync(file, head);
  closeSync(file);
  return !head.includes('"source":"exec"');
}

export const protocol: Protocol = {
  hasScreen,
  listTool: "update_plan",
  undone,
  refuse: (reason, payload) =>
    deny(originOf(payload).isInScript ? `${reason}\n${IN_SCRIPT}` : reason),
  watch(payload) {
    switch (payload.hook_event_name) {
      case "PreToolUse":
        return call(payload, originOf(payload).reply);
      case "PostToolUse":
        // No hook follows a patch that failed, and checks do not ask how a command ended.
        return result(payload, undefined);
      case "UserPromptSubmit":
        return prompt(payload);
      case "Stop":
        return stop(payload.last_assistant_message);
    }
  },
  read(payload, from) {
    switch (payload.hook_event_name) {
      case "PostToolUse": {
        const { id, readFrom } = stepAfter(payload, from);
        return { events: [result(payload, payload.tool_response), { type: "step", id }], readFrom };
      }
      case "UserPromptSubmit":
        return { events: [prompt(payload), step()] };
      case "SessionStart":
        return payload.source === "compact" ? { events: [compaction(), step()] } : undefined;
      case "Stop":
        return { events: [stop(payload.last_assistant_message)] };
    }
  },
};
