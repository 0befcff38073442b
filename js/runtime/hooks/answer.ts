// One run of a command hook: its input in, its output out.
import { basename } from "node:path";
import type { AgentName } from "../../agents/agent.js";
import { CHECK_TAG } from "../../history/event-log.js";
import type { Turn } from "../hints/turn.js";
import { logError } from "../log.js";
import { isAnyCheckOn } from "../places.js";
import { readSettings, type Settings } from "../settings.js";
import type { Payload, Protocol } from "./protocol.js";
import { remind } from "./remind.js";

export const PROTOCOLS: Readonly<Record<string, () => Promise<{ protocol: Protocol }>>> = {
  "claude-code": () => import("../../agents/claude-code/hook.js"),
  codex: () => import("../../agents/codex/hook.js"),
  gemini: () => import("../../agents/gemini/hook.js"),
  qwen: () => import("../../agents/qwen/hook.js"),
};

const CALLS = ["PreToolUse", "BeforeTool"];
const PROMPTS = ["UserPromptSubmit", "BeforeAgent"];
const STOPS = ["Stop", "AfterAgent"];

/**
 * What the hook prints, or `undefined` to stay quiet. It never answers "allow", which would skip
 * the person's permission prompt.
 */
export async function answer(host: string, protocol: Protocol, input: string, isForChecks = false) {
  const payload = parse(input);
  const settings = readSettings();
  const hookEventName = payload.hook_event_name;
  const failed = (error: unknown) => void logError(host, error);
  const verdict = await check(host, protocol, payload, isForChecks).catch(failed);
  if (verdict?.pause && CALLS.includes(hookEventName))
    return protocol.refuse(verdict.text, payload);
  const isOnlyForChecks = isForChecks || Boolean(payload.agent_id);
  const reminder = isOnlyForChecks
    ? undefined
    : await remind(host, protocol, payload, settings).catch(failed);
  const text = [verdict?.text, reminder].filter(Boolean).join("\n\n");
  const isStop = STOPS.includes(hookEventName);
  if (text && isStop) return { decision: "block", reason: text };
  const notice = isOnlyForChecks
    ? undefined
    : await tellHints(host, protocol, payload, settings, !text).catch(failed);
  if (text) return { hookSpecificOutput: { hookEventName, additionalContext: text } };
  return notice ? { systemMessage: notice.text } : undefined;
}

async function check(host: string, protocol: Protocol, payload: Payload, isForChecks: boolean) {
  const event = isAnyCheckOn() && !isOurs(payload) && protocol.watch(payload, isForChecks);
  if (!event) return undefined;
  const { agent_id: agent, cwd = process.cwd() } = payload;
  // A sub-agent's orders and its end are no turn of the person's.
  if (agent && (event.type === "prompt" || event.type === "stop")) return undefined;
  if (agent) event.agent = agent;
  if (event.type === "stop") event.again = Boolean(payload.stop_hook_active);
  const { judge } = await import("../checks.js");
  return judge(host, protocol.conversation?.(payload) ?? payload.session_id, cwd, [event]);
}

/** The text with which a check sent the agent on may come back through the hook for prompts. */
const isOurs = ({ hook_event_name: event, prompt }: Payload) =>
  PROMPTS.includes(event) && Boolean(prompt?.startsWith(CHECK_TAG));

/** A notice comes only between turns, when the person is there to read it. */
async function tellHints(
  host: string,
  protocol: Protocol,
  payload: Payload,
  settings: Settings,
  mayShow: boolean,
) {
  const { hook_event_name: event, transcript_path: transcript } = payload;
  const message =
    PROMPTS.includes(event) && !isOurs(payload) && (payload.submitted_prompt ?? payload.prompt);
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
