// What the four agents with command hooks have in common. All took Claude Code's shape.
import type { AgentEvent } from "../../history/events.js";

/** A hook's input. Only the first two fields are checked before a protocol reads it. */
export interface Payload {
  hook_event_name: string;
  session_id: string;
  transcript_path?: string | null;
  cwd?: string;
  /** Set only for a hook that runs inside a sub-agent. */
  agent_id?: string;
  source?: string;
  prompt?: string;
  submitted_prompt?: string;
  /** The agent has been sent on in this turn already. */
  stop_hook_active?: boolean;
  last_assistant_message?: string | null;
  prompt_response?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_response?: unknown;
  tool_use_id?: string;
  /** The id in the transcript, where `tool_use_id` is another. */
  tool_call_id?: string;
  /** The call that this one is a part of. */
  parent_tool_use_id?: string;
}

/** What one run of a hook learnt. */
export interface Reading {
  events: AgentEvent[];
  /** Where the next reading of the transcript starts. */
  readFrom?: number;
}

export interface Protocol {
  /** The events for reminders, or `undefined` if this run of the hook has none. */
  read: (payload: Payload, readFrom: number) => Reading | undefined;
  /** The event for checks. `isForChecks` says that the hook is one that ends in `--checks`. */
  watch: (payload: Payload, isForChecks: boolean) => AgentEvent | undefined;
  /** The answer that keeps a call from running, and gives the model `reason` as its result. */
  refuse: (reason: string, payload: Payload) => object;
  /** The stretches of a transcript's `bytes` that the person has rewound. */
  undone: (bytes: Buffer) => [from: number, to: number][];
  /** The tool that writes the whole list, to look for in a conversation that we join late. */
  listTool: string;
  /** Whether a person watches the agent. */
  hasScreen: (payload: Payload) => boolean;
  /** What names the conversation, where `session_id` does not. */
  conversation?: (payload: Payload) => string;
  /** The agent escapes angle brackets and adds a tag of its own. */
  escapesTags?: boolean;
}

/** An id for a request or a compaction that no other run of a hook can see. */
export const unique = () => `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2)}`;

/** A step that no other run of a hook can see. */
export const step = (held = false): AgentEvent => ({ type: "step", id: unique(), held });

export const compaction = (): AgentEvent => ({ type: "compaction", id: unique() });

export const prompt = ({ prompt: text = "" }: Payload): AgentEvent => ({ type: "prompt", text });

export const stop = (text: string | null | undefined): AgentEvent => ({
  type: "stop",
  text: text ?? "",
});

/** `reply` names the model's reply that made the call, where no hook tells of a batch's end. */
export function call(payload: Payload, reply?: string): AgentEvent {
  const { tool_name: name = "", tool_input: input, tool_use_id: id } = payload;
  return { type: "call", id, name, input, ...(reply && { reply }) };
}

export const deny = (reason: string) => ({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: reason,
  },
});

/** `watch` for an agent that has a hook for failures and one for the end of a reply's calls. */
export function watchBatches(payload: Payload, isForChecks: boolean): AgentEvent | undefined {
  switch (payload.hook_event_name) {
    case "PreToolUse":
      return call(payload);
    case "PostToolUse":
      // A task tool sets off the hook for reminders as well.
      return isForChecks
        ? result(payload, undefined, Boolean(Object(payload.tool_response).error))
        : undefined;
    case "PostToolUseFailure":
      return result(payload, undefined, true);
    case "PostToolBatch":
      return { type: "batch" };
    case "UserPromptSubmit":
      return prompt(payload);
    case "Stop":
      return stop(payload.last_assistant_message);
  }
}

export function result(payload: Payload, output: unknown, failed = false): AgentEvent {
  const { tool_name: name = "", tool_input: input, tool_use_id: id } = payload;
  return { type: "result", id, name, input, output, failed };
}
