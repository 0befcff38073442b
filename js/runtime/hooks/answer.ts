// One run of a command hook: its input in, its output out.
import { logError } from "../log.js";
import { readSettings } from "../settings.js";
import type { Payload, Protocol } from "./protocol.js";
import { remind } from "./remind.js";

export const PROTOCOLS: Readonly<Record<string, () => Promise<{ protocol: Protocol }>>> = {
  "claude-code": () => import("../../agents/claude-code/hook.js"),
  codex: () => import("../../agents/codex/hook.js"),
  gemini: () => import("../../agents/gemini/hook.js"),
  qwen: () => import("../../agents/qwen/hook.js"),
};

const STOPS = ["Stop", "AfterAgent"];

/** What to print, or `undefined` to stay quiet. */
export async function answer(host: string, protocol: Protocol, input: string) {
  const payload = parse(input);
  if (payload.agent_id) return undefined;
  const settings = readSettings();
  const hookEventName = payload.hook_event_name;
  const text = await remind(host, protocol, payload, settings);
  const isStop = STOPS.includes(hookEventName);
  if (text && isStop) return { decision: "block", reason: text };
  if (text) return { hookSpecificOutput: { hookEventName, additionalContext: text } };

  // Between turns, when the person is there to read it.
  const isStart = hookEventName === "SessionStart" && payload.source !== "compact";
  if (!isStop && !isStart) return undefined;
  const { takeNotice } = await import("../notices.js");
  const notice = await takeNotice(host, payload.cwd ?? process.cwd(), settings).catch(
    (error: unknown) => logError(host, error),
  );
  return notice ? { systemMessage: notice.text } : undefined;
}

function parse(input: string): Payload {
  let payload: Partial<Payload>;
  try {
    payload = Object(JSON.parse(input.trim()));
  } catch {
    // The parser's message would put a piece of the conversation in the log.
    throw new Error("the hook's input is not JSON");
  }
  for (const field of ["hook_event_name", "session_id"] as const) {
    if (typeof payload[field] !== "string") throw new Error(`the hook's input has no ${field}`);
  }
  return payload as Payload;
}
