/** Mends the events of servers that stray from OpenAI's format in ways that the client misreads. */

import { createParser, type EventSourceParser } from "eventsource-parser";
import type { Fields } from "./model.js";

/** One event of the stream. */
export interface Chunk {
  choices?: { delta?: Delta | null; finish_reason?: string | null }[] | null;
  object?: string;
  error?: unknown;
}

export interface Delta extends Fields {
  tool_calls?: CallPiece[] | null;
}

interface CallPiece extends Fields {
  index?: number | undefined;
  id?: string | null;
  function?: { name?: string | null } | null;
}

/** Puts an error where OpenAI has it. */
const complaint = (data: string) => JSON.stringify({ error: data || {} });

export function mendEvents(): TransformStream<string, string> {
  const renumber = callNumbering();
  let [finished, isDone] = [false, false];
  let parser: EventSourceParser;

  function mended(data: string): string {
    try {
      const chunk = JSON.parse(data) as Chunk;
      if (chunk.object === "error") return complaint(data);
      // Anthropic's pings have no choices.
      const [choice] = (chunk.choices ??= []);
      finished ||= Boolean(choice?.finish_reason);
      choice?.delta?.tool_calls?.forEach(renumber);
      return JSON.stringify(chunk);
    } catch {
      // The client reports it.
      return data.replaceAll("\n", " ");
    }
  }

  return new TransformStream({
    start(stream) {
      const send = (json: string) => isDone || stream.enqueue(`data: ${json}\n\n`);
      parser = createParser({
        onEvent({ event, data }) {
          if (event === "error") return send(complaint(data));
          if (data === "") return;
          if (data !== "[DONE]") return send(mended(data));
          // Some servers give no finish reason, or leave the connection open.
          if (!finished) send('{"choices":[{"finish_reason":"stop"}]}');
          isDone = true;
          stream.terminate();
        },
        // Older versions of llama.cpp write `error:` in place of `data:`.
        onError: ({ field, value = "" }) => field === "error" && send(complaint(value)),
      });
    },
    transform: (text) => parser.feed(text),
  });
}

/** Numbers calls from 0 by their ids. Ollama gives them all index 0, and Gemini gives none. */
function callNumbering(): (piece: CallPiece) => void {
  const byId = new Map<string, number>();
  const latestAt = new Map<number | undefined, number>();
  return (piece) => {
    // Gemini may send a signature in a piece of its own.
    piece.function ??= {};
    const id = `${piece.index} ${piece.id}`;
    if (piece.id && piece.function.name && !byId.has(id)) {
      latestAt.set(piece.index, byId.size);
      byId.set(id, byId.size);
    }
    piece.index = byId.get(id) ?? latestAt.get(piece.index) ?? piece.index;
  };
}
