import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { callsIn, type Protocol, unique } from "./protocol.js";

export const claudeFolder = () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** Claude Code's own files have what no hook of ours sees: the changes of sub-agents and teams. */
function storedTasks(session: string): unknown[] | undefined {
  const list = process.env.CLAUDE_CODE_TASK_LIST_ID || session;
  const folder = join(claudeFolder(), "tasks", list.replace(/[^\w-]/g, "-"));
  if (!existsSync(folder)) return undefined;
  try {
    return readdirSync(folder)
      .filter((name) => /^\d+\.json$/.test(name))
      .sort((one, other) => parseInt(one) - parseInt(other))
      .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")))
      .map(({ id, subject, status }) => ({ id, subject, status }));
  } catch {
    // One is being written. The calls that we saw will do.
    return undefined;
  }
}

export const protocol: Protocol = {
  listTool: "TodoWrite",
  remindsItself: true,
  read(payload) {
    const tasks = () => storedTasks(payload.session_id);
    switch (payload.hook_event_name) {
      case "PostToolUse":
        return { calls: callsIn(payload, payload.tool_response) };
      case "UserPromptSubmit":
        return { request: unique(), prompt: payload.prompt ?? "" };
      case "SessionStart":
        if (payload.source !== "compact") return undefined;
        return { tasks: tasks(), compaction: unique(), request: unique() };
      case "Stop":
        return { tasks: tasks(), stop: payload.last_assistant_message ?? "" };
    }
  },
};
