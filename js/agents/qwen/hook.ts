// Qwen Code reminds every few steps, also after a compaction, but only until the turn ends. What
// is left to us is the person's next prompt. Its `SessionStart` is of no use after a
// compaction: what a hook adds there goes into the system prompt, a request late.
import { within } from "../../history/event-log.js";
import { objectOf, objectsOf } from "../../history/reader.js";
import { launchOf } from "../../runtime/hints/screen.js";
import {
  compaction,
  deny,
  type Payload,
  prompt,
  type Protocol,
  result,
  step,
  stop,
  unique,
  watchBatches,
} from "../../runtime/hooks/protocol.js";
import { readEnd, recordAt, turnsOffTheBranch } from "../../runtime/hooks/transcript.js";

/** The hook for prompts also runs for tool results, which have no submitted prompt. */
const isTyped = ({ submitted_prompt, prompt }: Payload) =>
  submitted_prompt !== undefined || Boolean(prompt?.trim());

/** With no sign of the reply that made a call, a shared name could pause the retry for ever. */
function replyOf({ transcript_path, tool_call_id }: Payload): string {
  const { bytes } = readEnd(transcript_path, 0);
  const at = bytes.lastIndexOf('"type":"assistant"');
  const reply = at < 0 ? undefined : recordAt(bytes, at);
  const calls = objectsOf(objectOf(reply?.message).parts).map((part) =>
    objectOf(part.functionCall),
  );
  return tool_call_id && calls.some(({ id }) => id === tool_call_id)
    ? String(reply?.uuid)
    : unique();
}

/** Only the command line tells. A prompt with no flag before it is answered as with `-p`. */
function hasScreen(): boolean {
  const launch = launchOf(/(^|\/)qwen$|\/qwen-code\//);
  if (!launch) return true;
  const { args, hasTerminal } = launch;
  const isPrompt = (arg: string, at: number) =>
    /^(-p|--prompt)(=|$)/.test(arg) || (at === 0 && !arg.startsWith("-"));
  return hasTerminal && !args.some(isPrompt);
}

export const protocol: Protocol = {
  hasScreen,
  listTool: "todo_write",
  undone: (bytes) => turnsOffTheBranch(bytes, ({ type }) => type === "user"),
  escapesTags: true,
  refuse: deny,
  watch(payload, isForChecks) {
    const event = watchBatches(payload, isForChecks);
    if (!event || (event.type === "prompt" && !isTyped(payload))) return undefined;
    if (!payload.agent_id) {
      // With `-p`, each of the main agent's calls may be a batch of its own.
      if (event.type === "batch") return undefined;
      if (event.type === "call") event.reply = replyOf(payload);
    }
    const isShell = payload.tool_name === "run_shell_command";
    return {
      ...event,
      cwd: within(payload.cwd, isShell && objectOf(payload.tool_input).directory),
    };
  },
  read(payload) {
    switch (payload.hook_event_name) {
      case "PostToolUse": {
        const { llmContent, error } = Object(payload.tool_response);
        return { events: [result(payload, llmContent, Boolean(error))] };
      }
      case "PostCompact":
        return { events: [compaction()] };
      case "UserPromptSubmit":
        return { events: isTyped(payload) ? [prompt(payload), step()] : [step(true)] };
      case "Stop":
        return { events: [stop(payload.last_assistant_message)] };
    }
  },
};
