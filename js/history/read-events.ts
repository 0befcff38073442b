/** What the agents did in a transcript, as the events that their hooks give. Needs nothing of Node. */

import { events as claudeCode } from "../agents/claude-code/events.js";
import { events as codex } from "../agents/codex/events.js";
import { events as gemini } from "../agents/gemini/events.js";
import { events as opencode } from "../agents/opencode/events.js";
import { events as pi } from "../agents/pi/events.js";
import { events as qwen } from "../agents/qwen/events.js";
import { EventLog } from "./event-log.js";
import type { AgentEvent } from "./events.js";
import { type Bytes, NoConversation, type ReadOptions, readTranscript } from "./read.js";
import type { TranscriptFormat, Reader, SourceName } from "./reader.js";

const READERS: Partial<Record<SourceName, (log: EventLog) => Reader>> = {
  "claude-code": claudeCode,
  codex,
  gemini,
  opencode,
  pi,
  qwen,
};

/** Rejects with `INVALID_INPUT` when the bytes are no transcript of one of these agents. */
export async function readEvents(bytes: Bytes, options: ReadOptions = {}) {
  const log = new EventLog();
  function open({ name, title }: TranscriptFormat): Reader {
    const reader = READERS[name]?.(log);
    if (reader) return reader;
    throw new NoConversation(`tool calls are not read from ${title}`, "unknown-format");
  }
  const { source } = await readTranscript(bytes, open, options);
  log.end();
  return { source, cwd: log.cwd, events: byTime(log.events), subAgents: log.subAgents };
}

/** Interleaves the agents. Each one's events keep their order, whatever its clock did. */
export function byTime(events: AgentEvent[]): AgentEvent[] {
  const latest = new Map<string | undefined, number>();
  const timed = events.map((event) => {
    const at = Math.max(latest.get(event.agent) ?? 0, Date.parse(event.time ?? "") || 0);
    latest.set(event.agent, at);
    return { at, event };
  });
  return timed.sort((one, other) => one.at - other.at).map(({ event }) => event);
}
