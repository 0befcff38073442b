import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentEvent } from "../../history/events.js";
import { objectOf, objectsOf } from "../../history/reader.js";
import { compaction, prompt, result, step, stop, unique } from "../../runtime/hooks/protocol.js";
import { deny, watchBatches } from "../../runtime/hooks/protocol.js";
import type { Payload, Protocol } from "../../runtime/hooks/protocol.js";
import {
  lineStart,
  placesOf,
  readEnd,
  recordAt,
  turnsOffTheBranch,
} from "../../runtime/hooks/transcript.js";
import { home } from "./home.js";
import { OWN_REMINDER, SUB_AGENTS } from "./transcript.js";

export const TASK_WRITES = ["TodoWrite", "TaskCreate", "TaskUpdate"];

/** Claude Code's own files have what no hook of ours sees: the changes of sub-agents and teams. */
function storedList({ session_id: session }: Payload): AgentEvent[] {
  const list = process.env.CLAUDE_CODE_TASK_LIST_ID || session;
  const folder = join(home(), "tasks", list.replace(/[^\w-]/g, "-"));
  if (!existsSync(folder)) return [];
  try {
    const tasks = readdirSync(folder)
      .filter((name) => /^\d+\.json$/.test(name))
      .sort((one, other) => parseInt(one) - parseInt(other))
      .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")))
      .map(({ id, subject, status }) => ({ id, subject, status }));
    return [{ type: "list", tasks }];
  } catch {
    // A task's file is being written. The calls that the hooks saw will do.
    return [];
  }
}

const isReply = (record?: Record<string, unknown>) =>
  record?.type === "assistant" && !record.isSidechain;

/** The ids of the replies from the last task write on, up to Claude Code's own reminder. */
function repliesSinceWrite({ transcript_path }: Payload): unknown[] {
  const { bytes } = readEnd(transcript_path, 0);
  // A slow call is named once more after its reply, in a `call-started` record.
  const call = TASK_WRITES.flatMap((it) => placesOf(`"name":"${it}","input"`, bytes))
    .sort((one, other) => one - other)
    .findLast((at) => isReply(recordAt(bytes, at)));
  if (call === undefined) return [];
  const ids = new Set<unknown>();
  for (let at = lineStart(bytes, call); ids.size < OWN_REMINDER; at++) {
    at = bytes.indexOf('"type":"assistant"', at);
    if (at < 0) break;
    const record = recordAt(bytes, at);
    if (isReply(record)) ids.add(Object(record?.message).id);
  }
  return [...ids];
}

/** No hook runs on ordinary tools, so the transcript tells how long the list has been idle. */
function stepAfter(event: AgentEvent, payload: Payload): AgentEvent[] {
  const replies = repliesSinceWrite(payload);
  if (replies.length === 0 || replies.length === OWN_REMINDER) return [event, step(true)];
  // Sub-agents of one reply share the step that follows it.
  const id = event.type === "prompt" ? unique() : `after ${String(replies.at(-1))}`;
  const idle: AgentEvent = { type: "idle", id, steps: replies.length };
  return [idle, ...storedList(payload), event, { type: "step", id }];
}

function isPrompt({ type, message, isMeta, isCompactSummary }: Record<string, unknown>): boolean {
  const holdsResult = objectsOf(objectOf(message).content).some((it) => it.type === "tool_result");
  return type === "user" && !holdsResult && !isMeta && !isCompactSummary;
}

/** `claude -p` and the SDKs name themselves `sdk-cli`, `sdk-ts` and `sdk-py` to their hooks. */
const hasScreen = () => !process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk-");

export const protocol: Protocol = {
  hasScreen,
  listTool: "TodoWrite",
  undone: (bytes) => turnsOffTheBranch(bytes, isPrompt),
  watch: watchBatches,
  refuse: deny,
  read(payload) {
    switch (payload.hook_event_name) {
      case "PostToolUse": {
        const ended = result(payload, payload.tool_response);
        if (!SUB_AGENTS.includes(payload.tool_name ?? "")) return { events: [ended] };
        const isInBackground = Object(payload.tool_response).status === "async_launched";
        return isInBackground ? undefined : { events: stepAfter(ended, payload) };
      }
      case "UserPromptSubmit":
        return { events: stepAfter(prompt(payload), payload) };
      case "SessionStart":
        if (payload.source !== "compact") return undefined;
        return { events: [...storedList(payload), compaction(), step()] };
      case "Stop":
        return { events: [...storedList(payload), stop(payload.last_assistant_message)] };
    }
  },
};
