// One run of a command hook: its input in, its output out.
import { basename } from "node:path";
import type { AgentName } from "../../agents/agent.js";
import type { Turn } from "../hints/turn.js";
import { logError } from "../log.js";
import { readSettings, type Settings } from "../settings.js";
import type { Payload, Protocol } from "./protocol.js";
import { remind } from "./remind.js";

export const PROTOCOLS: Readonly<Record<string, () => Promise<{ protocol: Protocol }>>> = {
  "claude-code": () => import("../../agents/claude-code/hook.js"),
  codex: () => import("../../agents/codex/hook.js"),
  gemini: () => import("../../agents/gemini/hook.js"),
  qwen: () => import("../../agents/qwen/hook.js"),
};

const PROMPTS = ["UserPromptSubmit", "BeforeAgent"];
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
  const notice = await tellHints(host, protocol, payload, settings, !text).catch((error: unknown) =>
    logError(host, error),
  );
  if (text) return { hookSpecificOutput: { hookEventName, additionalContext: text } };
  return notice ? { systemMessage: notice.text } : undefined;
}

/** A notice comes only between turns, when the person is there to read it. */
async function tellHints(
  host: string,
  protocol: Protocol,
  payload: Payload,
  settings: Settings,
  mayShow: boolean,
) {
  const { hook_event_name: event, transcript_path: transcript } = payload;
  const message = PROMPTS.includes(event) && (payload.submitted_prompt ?? payload.prompt);
  const isStart = event === "SessionStart" && payload.source !== "compact";
  if (!message && !(mayShow && (isStart || STOPS.includes(event)))) return undefined;
  const hints = await import("../hints/turn.js");
  const turn: Turn = {
    host: host as AgentName,
    // Gemini CLI's file names hold only a piece of the id.
    session: transcript ? basename(transcript) : payload.session_id,
    folder: payload.cwd ?? process.cwd(),
    settings,
    get hasScreen() {
      return protocol.hasScreen(payload);
    },
  };
  if (message) return void (await hints.personSpoke(turn, message));
  return isStart ? hints.conversationOpened(turn) : hints.turnEnded(turn);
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
