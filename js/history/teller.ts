/** Turns a run of messages into the requests that they stand for. */

import { load } from "../load.js";
import { kindOfMessage } from "../wasm/shouldertap.js";
import { type Entry, type Json, type Listener, sizeOf } from "./reader.js";

/** A message's kind as the core reads it, or `undefined` if it is no message. */
export function kindOf(message: Json): Entry["kind"] | "hint" | undefined {
  load();
  return kindOfMessage(message) as ReturnType<typeof kindOf>;
}

export function entryOf(message: Json): Entry {
  const kind = kindOf(message);
  const chars = sizeOf(message);
  return { message, kind: kind === "reply" || kind === "prompt" ? kind : "other", chars };
}

export class Teller {
  #inReply = false;

  constructor(private readonly listener: Listener) {}

  /** A request comes before each run of reply items. */
  add(entry: Entry, model?: string): void {
    if (entry.kind === "reply" && !this.#inReply) this.listener.request(model);
    this.#inReply = entry.kind === "reply";
    this.listener.message(entry);
  }

  /** For agents that keep each reply whole: one that follows another had its own request. */
  endReply(): void {
    this.#inReply = false;
  }

  /** The history that a compaction left. The replies in it had their requests before. */
  compacted(history: Entry[]): void {
    this.listener.compaction();
    for (const entry of history) this.listener.message(entry);
    this.endReply();
  }
}
