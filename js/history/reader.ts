/** What the reader of each agent's transcripts has in common. */

import { MalformedRecord } from "./faults.js";

export type Json = Record<string, unknown>;

export type SourceName =
  | "claude-code"
  | "codex"
  | "pi"
  | "gemini"
  | "qwen"
  | "opencode"
  | "copilot"
  | "ai-sdk"
  | "messages";

/** One message of the main agent's history. */
export interface Entry {
  message: Json;
  /** A `reply` is the model's and a `prompt` the person's. Tool results and the rest are `other`. */
  kind: "reply" | "prompt" | "other";
  /** Its length as JSON. */
  chars: number;
}

/** A listener is told the conversation as it happened. */
export interface Listener {
  /** The model is called with the messages so far. */
  request(model: string | undefined): void;
  message(entry: Entry): void;
  /** The messages so far are dropped, and those that the compaction left follow. */
  compaction(): void;
  /** The person took back that many of the latest requests. Their messages stay in the history. */
  rewind?(requests: number): void;
}

/** The moment before a request. */
export interface BeforeRequest {
  /** The latest reply and all that came after it. */
  latest: readonly Entry[];
  /** Requests since the list was written, this one included. */
  idle: number;
  isAfterCompaction: boolean;
}

/** Something that the person wrote, or a summary made at a compaction. */
export interface Said {
  text: string;
  kind: "person" | "summary";
  /** ISO 8601. */
  time: string | undefined;
  /** The agent's id of the record. A resumed or forked copy has the same one. */
  id: string | undefined;
}

export interface Words {
  /** The agent's session id. */
  conversation: string | undefined;
  said: Said[];
}

export interface Reader {
  /** Records of a sub-agent were left out. */
  sawSubAgent?: boolean;
  /** Whether a record can be left unparsed, judged by how its text begins. */
  skips?(head: string): boolean;
  /** Throws `MalformedRecord` on a record that is this agent's but cannot be read. */
  read(record: Json): void;
  end?(): void;
}

export interface TranscriptFormat {
  name: SourceName;
  /** The name that people know the format or its agent by. */
  title: string;
  recognises(record: Json): boolean;
  /** Tells the listener what went to the model. */
  history(listener: Listener): Reader;
  /** Fills `words`. Blank texts may be among them. */
  words(words: Words): Reader;
  /** Whether an installed shouldertap could remind here. Left out, it always can. */
  getsReminder?(moment: BeforeRequest): boolean;
  /** When a record was written, for an agent that has no `timestamp`. */
  timeOf?(record: Json): unknown;
}

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const stringOf = (value: unknown) => (typeof value === "string" ? value : undefined);

export const objectOf = (value: unknown): Json => (isObject(value) ? value : {});

export const objectsOf = (value: unknown): Json[] =>
  Array.isArray(value) ? value.filter(isObject) : [];

/** The texts of a message's content, which is a string or a list of parts. */
export const textsOf = (content: unknown): string[] =>
  typeof content === "string"
    ? [content]
    : objectsOf(content).flatMap((part) => stringOf(part.text) ?? []);

/** The object in a tool's output, or an empty one if the output is other text. */
export function parseObject(text: string): Json {
  try {
    return objectOf(JSON.parse(text));
  } catch {
    return {};
  }
}

/** From ISO text or milliseconds. Anything else gives an invalid date. */
export const dateOf = (time: unknown) =>
  new Date(typeof time === "string" || typeof time === "number" ? time : NaN);

/** All that one record says. */
export function saidOf(
  texts: string[],
  { time, id }: { time: unknown; id: unknown },
  kind: Said["kind"] = "person",
): Said {
  const text = texts.filter(Boolean).join("\n").trim();
  return { text, kind, time: dateOf(time).toJSON() ?? undefined, id: stringOf(id) };
}

export function sizeOf(value: unknown): number {
  try {
    return JSON.stringify(value).length;
  } catch {
    throw new MalformedRecord("nested too deeply");
  }
}
