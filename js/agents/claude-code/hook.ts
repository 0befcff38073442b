import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { callsIn } from "../../runtime/hooks/calls.js";
import {
  type Happening,
  type Payload,
  type Protocol,
  unique,
} from "../../runtime/hooks/protocol.js";
import { repliesFrom } from "../../runtime/hooks/transcript.js";
import { home } from "./home.js";

export const TASK_WRITES = ["TodoWrite", "TaskCreate", "TaskUpdate"];
export const SUB_AGENTS = ["Task", "Agent"];
/** From about this idle request on, Claude Code reminds of its own accord. */
const OWN_REMINDER = 10;

/** Claude Code's own files have what no hook of ours sees: the changes of sub-agents and teams. */
function storedTasks(session: string): unknown[] | undefined {
  const list = process.env.CLAUDE_CODE_TASK_LIST_ID || session;
  const folder = join(home(), "tasks", list.replace(/[^\w-]/g, "-"));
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

/** No hook runs on ordinary tools, so the transcript tells how long the list has been idle. */
function nextRequest({ transcript_path: path, session_id }: Payload): Happening {
  const replies = repliesFrom(TASK_WRITES, path, OWN_REMINDER);
  if (replies.length === 0 || replies.length === OWN_REMINDER)
    return { request: unique(), held: true };
  // Sub-agents of one reply share the request that follows it.
  return {
    idle: replies.length,
    tasks: storedTasks(session_id),
    request: `after ${String(replies.at(-1))}`,
  };
}

export const protocol: Protocol = {
  listTool: "TodoWrite",
  read(payload) {
    const tasks = () => storedTasks(payload.session_id);
    switch (payload.hook_event_name) {
      case "PostToolUse": {
        const calls = callsIn(payload, payload.tool_response);
        if (!SUB_AGENTS.includes(payload.tool_name ?? "")) return { calls };
        const isInBackground = Object(payload.tool_response).status === "async_launched";
        return isInBackground ? undefined : { calls, ...nextRequest(payload) };
      }
      case "UserPromptSubmit":
        return { ...nextRequest(payload), request: unique(), prompt: payload.prompt ?? "" };
      case "SessionStart":
        if (payload.source !== "compact") return undefined;
        return { tasks: tasks(), compaction: unique(), request: unique() };
      case "Stop":
        return { tasks: tasks(), stop: payload.last_assistant_message ?? "" };
    }
  },
};
