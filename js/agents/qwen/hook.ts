// Qwen Code reminds every few steps, also after a compaction, but only until the turn ends. What
// is left to us is the person's next prompt. Its `SessionStart` is of no use after a
// compaction: what a hook adds there goes into the system prompt, a request late.
import {
  compaction,
  prompt,
  type Protocol,
  result,
  step,
  stop,
} from "../../runtime/hooks/protocol.js";
import { turnsOffTheBranch } from "../../runtime/hooks/transcript.js";
import { hasScreen } from "./screen.js";

export const protocol: Protocol = {
  hasScreen,
  listTool: "todo_write",
  undone: (bytes) => turnsOffTheBranch(bytes, ({ type }) => type === "user"),
  escapesTags: true,
  read(payload) {
    switch (payload.hook_event_name) {
      case "PostToolUse": {
        const { llmContent, error } = Object(payload.tool_response);
        return { events: [result(payload, llmContent, Boolean(error))] };
      }
      case "PostCompact":
        return { events: [compaction()] };
      case "UserPromptSubmit": {
        // It also runs for tool results, which have no submitted prompt.
        const isTyped = payload.submitted_prompt !== undefined || payload.prompt?.trim();
        return { events: isTyped ? [prompt(payload), step()] : [step(true)] };
      }
      case "Stop":
        return { events: [stop(payload.last_assistant_message)] };
    }
  },
};
