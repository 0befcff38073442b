import { callsIn } from "../../runtime/hooks/calls.js";
import { type Payload, type Protocol, unique } from "../../runtime/hooks/protocol.js";
import { readEnd } from "../../runtime/hooks/transcript.js";

const STEP_END = '"payload":{"type":"token_count"';
const RESULT = '_call_output",';
const CALLS = ["function_call", "custom_tool_call"].map((type) => `"payload":{"type":"${type}"`);

/**
 * The hook runs for each call, also for those inside a script. Calls of one reply have to count
 * once, so the request is named after the place of that reply's first call in the transcript.
 */
function requestAfter(payload: Payload, readFrom: number) {
  const { bytes, start } = readEnd(payload.transcript_path, readFrom);
  const lastCall = Math.max(0, ...CALLS.map((call) => bytes.lastIndexOf(call)));
  // A provider that reports no usage leaves only the results between two replies.
  const from = Math.max(0, bytes.lastIndexOf(STEP_END), bytes.lastIndexOf(RESULT, lastCall));
  const places = CALLS.map((call) => bytes.indexOf(call, from)).filter((at) => at >= 0);
  const request = places.length > 0 ? `${start + Math.min(...places)}` : unique();
  return { request, readFrom: start + from };
}

export const protocol: Protocol = {
  listTool: "update_plan",
  read(payload, readFrom) {
    switch (payload.hook_event_name) {
      case "PostToolUse":
        return {
          calls: callsIn(payload, payload.tool_response),
          ...requestAfter(payload, readFrom),
        };
      case "UserPromptSubmit":
        return { request: unique(), prompt: payload.prompt ?? "" };
      case "SessionStart":
        return payload.source === "compact"
          ? { compaction: unique(), request: unique() }
          : undefined;
      case "Stop":
        return { stop: payload.last_assistant_message ?? "" };
    }
  },
};
