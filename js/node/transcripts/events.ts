/** The events of one conversation, with those of its sub-agents. */

import { isDeepStrictEqual } from "node:util";
import { type Elsewhere, within } from "../../history/event-log.js";
import type { AgentEvent } from "../../history/events.js";
import type { ReadOptions } from "../../history/read.js";
import { byTime, readEvents } from "../../history/read-events.js";
import type { SourceName } from "../../history/reader.js";
import { filesUnder } from "./folders.js";
import { openTranscript } from "./open.js";

export interface ConversationEvents {
  source: SourceName;
  /** The folder in which the conversation began. */
  cwd: string | undefined;
  /** Each call is followed by its result, with only other agents' events between them. */
  events: AgentEvent[];
}

export interface EventOptions extends ReadOptions {
  /** Stands in where the transcript does not record its folder, as in older Gemini CLI chats. */
  cwd?: string | undefined;
  /** Told of a sub-agent's transcript that cannot be read. The others still are. */
  onSkip?: ((name: string, error: unknown) => void) | undefined;
}

const namesIn = async (place: Elsewhere) =>
  Array.isArray(place) ? place : filesUnder(place.folder || ".", place.files);

/** A sub-agent that was forked begins with a copy of its parent's calls. */
function withoutCopies(child: AgentEvent[], parents: AgentEvent[]): AgentEvent[] {
  const inputs = new Map(parents.flatMap((it) => (it.type === "call" ? [[it.id, it.input]] : [])));
  const isCopy = (event: AgentEvent) =>
    event.type === "result" && event.id && isDeepStrictEqual(inputs.get(event.id), event.input);
  return child.slice(child.findLastIndex(isCopy) + 1);
}

/**
 * `name` is one that `findTranscripts` gives: a file, or a session of opencode's database.
 * Rejects with `INVALID_INPUT` when it is no transcript of a coding agent.
 */
export async function eventsOf(
  name: string,
  options: EventOptions = {},
): Promise<ConversationEvents> {
  const main = await readEvents(openTranscript(name), options);
  const cwd = main.cwd ?? options.cwd;
  let { events } = main;
  // Sub-agents may have their own, and a set is iterated as it grows.
  const children = new Set(await namesIn(main.subAgents(name)));
  for (const child of children) {
    try {
      const read = await readEvents(openTranscript(child), { signal: options.signal });
      const own = read.events.filter(({ agent }) => agent);
      const agents = new Set(own.map(({ agent }) => agent));
      // Its own file has more than the lines that were copied into its parent's.
      events = events.filter(({ agent }) => !agents.has(agent));
      events = events.concat(withoutCopies(own, events));
      for (const name of await namesIn(read.subAgents(child))) children.add(name);
    } catch (error) {
      options.signal?.throwIfAborted();
      options.onSkip?.(child, error);
    }
  }
  for (const event of events) event.cwd = within(cwd, event.cwd);
  return { source: main.source, cwd, events: byTime(events) };
}
