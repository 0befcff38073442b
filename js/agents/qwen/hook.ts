// Qwen Code reminds every few steps, also after a compaction, but only until the turn ends. What
// is left to us is the person's next prompt. Its `SessionStart` is of no use after a
// compaction: what a hook adds there goes into the system prompt, a request late.
import { callsIn } from "../../runtime/hooks/calls.js";
import { type Protocol, unique } from "../../runtime/hooks/protocol.js";

export const protocol: Protocol = {
  listTool: "todo_write",
  escapesTags: true,
  read(payload) {
    switch (payload.hook_event_name) {
      case "PostToolUse": {
        const { llmContent, error } = Object(payload.tool_response);
        return { calls: callsIn(payload, llmContent, Boolean(error)) };
      }
      case "PostCompact":
        return { compaction: unique() };
      case "UserPromptSubmit":
        // It also runs for tool results, which have no submitted prompt.
        if (payload.submitted_prompt === undefined && !payload.prompt?.trim())
          return { request: unique(), held: true };
        return { request: unique(), prompt: payload.prompt ?? "" };
      case "Stop":
        return { stop: payload.last_assistant_message ?? "" };
    }
  },
};
