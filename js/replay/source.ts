/** What the reader of each kind of transcript has in common. */

export type Json = Record<string, unknown>;

export type SourceName = "claude-code" | "codex" | "messages";

/** One message of the main agent's history. */
export interface Entry {
  message: Json;
  /** A `reply` is the model's and a `prompt` the person's. Tool results and the rest are `other`. */
  kind: "reply" | "prompt" | "other";
  /** Its length as JSON. */
  chars: number;
}

/** Is told the conversation as it happened. */
export interface Listener {
  /** The model is called with the messages so far. */
  request(model: string | undefined): void;
  message(entry: Entry): void;
  /** The messages so far are dropped, and a summary follows. */
  compaction(): void;
}

export interface Source {
  /** Throws on a record that is of this kind but cannot be read. */
  read(record: Json): void;
  end?(): void;
}

export interface SourceKind {
  name: SourceName;
  recognises(record: Json): boolean;
  open(listener: Listener): Source;
}

/** A record that is valid JSON, but not what its type says. */
export class MalformedRecord extends Error {}

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const stringOf = (value: unknown) => (typeof value === "string" ? value : undefined);

export function sizeOf(value: unknown): number {
  try {
    return JSON.stringify(value).length;
  } catch {
    throw new MalformedRecord("nested too deeply");
  }
}
