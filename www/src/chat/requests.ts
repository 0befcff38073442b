/** Rebuilds every request of a conversation. The chat keeps no copy of what it sent. */

import { createTap } from "shouldertap";
import type { Mode } from "shouldertap/replay";
import type { Message } from "../models/model.js";
import type { Chat } from "./chat.js";
import { remindersOf } from "./reminders.js";

/** Against the request before: the same prefix, sent before but past a change, or new. */
export type Cache = "reused" | "lost" | "new";

/** A part of a request. Its size is in characters of JSON, as `replay` counts them. */
export interface Piece {
  chars: number;
  cache: Cache;
}

export interface Row extends Piece {
  stored: Message;
  /** What the tap put after the stored text. It was in no cache before, so it is never lost. */
  added: (Piece & { text: string }) | undefined;
}

export interface Request {
  rows: Row[];
  /** Whether a new reminder went out with it. */
  reminded: boolean;
  answered: boolean;
}

/** How many messages each request held. The last may still be waiting, or have failed. */
function lengthsOf(history: Message[]): number[] {
  const answered = history.flatMap(({ role }, at) => (role === "assistant" ? [at] : []));
  return history.length === 0 || answered.at(-1) === history.length - 1
    ? answered
    : [...answered, history.length];
}

/** The messages as they went out in each request, and maybe later ones after them. */
function sentIn(lengths: number[], chat: Chat, mode: Mode): Message[][] {
  const { history } = chat.state;
  const isSticky = mode === "sticky";
  const snapshot = isSticky ? chat.tap.snapshot() : undefined;
  const tap = createTap({ reminders: { ...remindersOf(chat.state), mode }, snapshot });
  // The chat's own snapshot also has a reminder whose request failed and was never repeated.
  const all = isSticky && tap.onPreLlmRequest(history, { hold: true });
  const sent = lengths.map((length) => all || tap.onPreLlmRequest(history.slice(0, length)));
  tap.dispose();
  return sent;
}

export function requestsOf(chat: Chat, mode: Mode): Request[] {
  const { history } = chat.state;
  const lengths = lengthsOf(history);
  const sizes = history.map((message) => JSON.stringify(message).length);
  let before: Row[] = [];
  return sentIn(lengths, chat, mode).map((sent, number) => {
    let intact = true;
    const rows = history.slice(0, lengths[number]).map((stored, at): Row => {
      const text = sent[at]?.content.slice(stored.content.length) ?? "";
      intact &&= at < before.length && text === (before[at]?.added?.text ?? "");
      const chars = JSON.stringify(text).length - '""'.length;
      return {
        stored,
        chars: sizes[at] ?? 0,
        cache: intact ? "reused" : at < before.length ? "lost" : "new",
        added: text === "" ? undefined : { text, chars, cache: intact ? "reused" : "new" },
      };
    });
    before = rows;
    const reminded = rows.some(({ added }) => added?.cache === "new");
    return { rows, reminded, answered: rows.length < history.length };
  });
}

/** The size of the pieces that fared this way. */
export const charsOf = (requests: Request[], cache: Cache) =>
  requests
    .flatMap(({ rows }) => rows.flatMap((row) => [row, row.added]))
    .reduce((sum, piece) => sum + (piece?.cache === cache ? piece.chars : 0), 0);
