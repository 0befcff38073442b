/** Answers one prompt. */
export type Model = (prompt: string, signal: AbortSignal) => Promise<string>;

/** What would be sent to a model. */
export interface Plan {
  /** Messages, or sentences from long ones and from summaries. */
  passages: number;
  conversations: number;
  prompts: number;
  /** An estimate. */
  tokens: number;
}

export interface Quote {
  text: string;
  file: string;
  /** ISO 8601. */
  time?: string;
  from: "person" | "summary";
}

export interface Suggestion {
  /** Names it in `accept` and `dismiss`. */
  id: string;
  rule: string;
  kind: "new" | "repeated-despite-memory" | "conflict";
  /** Whether a model named it. If not, `rule` is one of the person's sentences. */
  judged: boolean;
  conversations: number;
  /** One for each conversation, up to ten. */
  quotes: Quote[];
  /** The line of memory that it repeats or contradicts. */
  memory?: string;
}

export interface Listing {
  conversations: number;
  /** Best first. */
  suggestions: Suggestion[];
  /** How many were past the limit. */
  more: number;
}
