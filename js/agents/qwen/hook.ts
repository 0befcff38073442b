// Qwen Code reminds every few steps, also after a compaction, but only until the turn ends. What
// is left to us is the person's next prompt. Its `SessionStart` is of no use after a
// compaction: what a hook adds there goes into the system prompt, a request late.
import { within } from "../../history/event-log.js";
import {
  compaction,
  deny,
  type Payload,
  prompt,
  type Protocol,
  result,
  step,
  stop,
  watchBatches,
} from "../../runtime/hooks/protocol.js";
import { turnsOffTheBranch } from "../../runtime/hooks/transcript.js";
import { hasScreen } from "./screen.js";

/** The hook for prompts also runs for tool results, which have no submitted prompt. */
const isTyped = ({ submitted_prompt, prompt }: Payload) =>
  submitted_prompt !== undefined || Boolean(prompt?.trim());

export const protocol: Protocol = {
  hasScreen,
  listTool: "todo_write",
  undone: (bytes) => turnsOffTheBranch(bytes, ({ type }) => type === "user"),
  escapesTags: true,
  refuse: deny,
  watch(payload, isForChecks) {
    const event = watchBatches(payload, isForChecks);
    if (!event || (event.type === "prompt" && !isTyped(payload))) return undefined;
    const folder =
      payload.tool_name === "run_shell_command" && Object(payload.tool_input).directory;
    return { ...event, cwd: within(payload.cwd, folder) };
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
