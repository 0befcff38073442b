/**
 * Rebuilds every request of a conversation from its clean history. The chat keeps no copy of what
 * it sent, as a new sticky tap gives the same bytes again.
 */

import { createTap } from "shouldertap";
import type { Mode } from "shouldertap/replay";
import type { Message } from "../models/model.js";

export interface Request {
  rows: Row[];
  /** Whether a new reminder went out with it. */
  reminded: boolean;
}

export interface Row {
  stored: Message;
  /** What the tap put after the stored text. */
  added: string;
  /** Against the request before: the same prefix, sent before but past a change, or new. */
  cache: "reused" | "lost" | "new";
}

export function requestsOf(history: Message[], mode: Mode): Request[] {
  let reminded = false;
  const tap = createTap({
    reminders: { mode },
    onEvent: (event) => (reminded ||= event.type === "reminder"),
  });
  const requests: Request[] = [];
  for (const [length, message] of history.entries()) {
    if (message.role !== "assistant") continue;
    reminded = false;
    const stored = history.slice(0, length);
    const sent = tap.onPreLlmRequest(stored);
    const before = requests.at(-1)?.rows ?? [];
    let intact = true;
    const rows = stored.map((stored, at): Row => {
      const added = sent[at]?.content.slice(stored.content.length) ?? "";
      intact &&= added === before[at]?.added;
      return { stored, added, cache: intact ? "reused" : at < before.length ? "lost" : "new" };
    });
    requests.push({ rows, reminded });
  }
  tap.dispose();
  return requests;
}

/** The characters, as JSON, of the rows that fared this way. */
export const charsOf = ({ rows }: Request, cache: Row["cache"]) =>
  rows
    .filter((row) => row.cache === cache)
    .map(({ stored, added }) => JSON.stringify({ ...stored, content: stored.content + added }))
    .join("").length;
