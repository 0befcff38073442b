/** Rebuilds every request of a conversation. The chat keeps no copy of what it sent. */

import { createTap } from "shouldertap";
import type { Mode } from "shouldertap/replay";
import type { Message, Sent } from "../models/model.js";
import { outgoing } from "../models/outgoing.js";
import type { Chat } from "./chat.js";

/** Against the request before: the same prefix, sent before but past a change, or new. */
export type Cache = "reused" | "lost" | "new";

/** A part of a request. Its size is in characters of JSON, as `replay` counts them. */
export interface Piece {
  chars: number;
  cache: Cache;
}

export interface Row extends Piece {
  /** Missing for the stand-in of a reply that never came. */
  stored: Message | undefined;
  /** The message as its server got it, apart from a reminder. */
  sent: Sent;
  /** The reminder that the tap put after the text. It was in no cache before, so it is never lost. */
  added: (Piece & { text: string }) | undefined;
}

export interface Request {
  rows: Row[];
  /** Whether a new reminder went out with this request. */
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

/** What the tap returned for each request, and maybe later messages after it. */
function tappedIn(lengths: number[], chat: Chat, mode: Mode): Message[][] {
  const { history } = chat.state;
  const isSticky = mode === "sticky";
  const snapshot = isSticky ? chat.tap.snapshot() : undefined;
  const tap = createTap({ reminders: { version: chat.state.timing, mode }, snapshot });
  // The chat's own snapshot also has a reminder whose request failed and was never repeated.
  const all = isSticky && tap.onPreLlmRequest(history, { hold: true });
  const tapped = lengths.map((length) => all || tap.onPreLlmRequest(history.slice(0, length)));
  tap.dispose();
  return tapped;
}

/** The whole history as one server would get it. `at` is each message's place in the history. */
const historyFor = (history: Message[], baseUrl: string | undefined) =>
  history.flatMap((message, at) =>
    outgoing(history, at, baseUrl).map((sent) => {
      const stored = sent.role === message.role ? message : undefined;
      return { at, stored, sent, chars: JSON.stringify(sent).length };
    }),
  );

export function requestsOf(chat: Chat, mode: Mode): Request[] {
  const { history, destinations } = chat.state;
  const lengths = lengthsOf(history);
  const tapped = tappedIn(lengths, chat, mode);
  let server: { baseUrl: string | undefined; history: ReturnType<typeof historyFor> } | undefined;
  let before: Row[] = [];

  return lengths.map((length, number) => {
    const baseUrl = destinations.findLast(({ at }) => at <= length)?.baseUrl;
    let cached = before.length;
    if (!server || server.baseUrl !== baseUrl) {
      server = { baseUrl, history: historyFor(history, baseUrl) };
      // Another server has seen none of the requests so far.
      cached = 0;
    }
    let [intact, reminded] = [true, false];
    const messages = server.history.filter(({ at }) => at < length);
    const rows = messages.map(({ at, ...message }, place): Row => {
      const { stored } = message;
      const text = (stored && tapped[number]?.[at]?.content.slice(stored.content.length)) ?? "";
      const isSame = text === (before[place]?.added?.text ?? "");
      intact &&= place < cached && isSame;
      reminded ||= text !== "" && !isSame;
      const chars = JSON.stringify(text).length - '""'.length;
      return {
        ...message,
        cache: intact ? "reused" : place < cached ? "lost" : "new",
        added: text === "" ? undefined : { text, chars, cache: intact ? "reused" : "new" },
      };
    });
    before = rows;
    return { rows, reminded, answered: length < history.length };
  });
}

/** The size of the pieces that fared this way. */
export const charsOf = (requests: Request[], cache: Cache) =>
  requests
    .flatMap(({ rows }) => rows.flatMap((row) => [row, row.added]))
    .reduce((sum, piece) => sum + (piece?.cache === cache ? piece.chars : 0), 0);
