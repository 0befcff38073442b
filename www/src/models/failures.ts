/** Turns what went wrong with a server into a sentence that says what to do. */

import { t } from "../text/index.js";
import type { Connection } from "./connection.js";
import { type Cut, FilteredError, PATIENCE_MINUTES } from "./model.js";

const QUOTED_CHARS = 240;

/** What the stream itself showed to be wrong. `complaint` is the server's own error. */
export class StreamFailure extends Error {
  constructor(
    readonly kind: "unreadable" | "reported" | "dropped" | Cut,
    readonly complaint?: unknown,
  ) {
    super(kind);
  }
}

/** The error for the person. It has no `cause`, because the client's error may quote the key. */
export function errorFor(error: unknown, connection: Connection, baseUrl: string, key: string) {
  const sentence = sentenceFor(error, connection, baseUrl, key);
  return isFiltered(error, connection) ? new FilteredError(sentence) : new Error(sentence);
}

/** A filter ends the stream, or refuses the request with a code of its own, as Azure's does. */
const isFiltered = (error: unknown, { opening }: Connection) =>
  (error instanceof StreamFailure && error.kind === "filter") ||
  Object(parsed(opening)).error?.code === "content_filter";

export function sentenceFor(error: unknown, connection: Connection, baseUrl: string, key: string) {
  const [advice, complaint] = diagnose(error, connection, baseUrl);
  const words = masked(wordsOf(complaint), key).replace(/\s+/g, " ").trim();
  const quote = words.length > QUOTED_CHARS ? `${words.slice(0, QUOTED_CHARS)}…` : words;
  return quote ? t.server.quoted(advice, quote) : advice;
}

function diagnose(error: unknown, connection: Connection, baseUrl: string): [string, unknown?] {
  const { response, opening, timedOut } = connection;
  if (timedOut) return [t.server.silent(PATIENCE_MINUTES)];
  if (!response) return [t.server.unreachable(baseUrl)];
  if (isFiltered(error, connection)) return [t.server.filter, !response.ok && parsed(opening)];
  if (!response.ok) return [adviceOn(response.status, baseUrl), parsed(opening)];
  if (error instanceof StreamFailure) {
    const { kind, complaint } = error;
    return [t.server[kind], typeof complaint === "string" ? parsed(complaint) : complaint];
  }

  const type = response.headers.get("content-type") ?? "";
  if (type.includes("event-stream") || /^data:/m.test(opening)) return [t.server.dropped];
  const complaint = Object(parsed(opening)).error;
  return complaint ? [t.server.reported, complaint] : [t.server.notStreamed];
}

function adviceOn(status: number, baseUrl: string): string {
  if (status === 401) return t.server.key;
  if (status === 402) return t.server.credit;
  if (status === 403) return t.server.forbidden;
  if (status === 404 || status === 405) return t.server.notFound(status, baseUrl);
  if (status === 429) return t.server.rateLimit;
  return status === 408 || status >= 500 ? t.server.down(status) : t.server.refused(status);
}

/** A body as JSON or as plain text. A page of HTML and broken JSON say nothing to the person. */
function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return /^\s*[<{[]|<\/\w+>/.test(body) ? "" : body;
  }
}

/** Servers nest their message in several ways: Gemini in a list, Mistral under `detail`. */
function wordsOf(complaint: unknown): string {
  if (typeof complaint === "string") return complaint;
  const { error, message, detail, msg, 0: first } = Object(complaint);
  const inner: unknown = error ?? message ?? detail ?? msg ?? first;
  return inner ? wordsOf(inner) : "";
}

/** Hides the key, and any long part of it. A key of a few letters is a placeholder. */
function masked(text: string, key: string): string {
  if (key.length < 4) return text;
  const plain = text.replaceAll(key, "***").replaceAll(encodeURIComponent(key), "***");
  return plain.replace(/[\w-]{8,}/g, (it) => (key.includes(it) ? "***" : it));
}
