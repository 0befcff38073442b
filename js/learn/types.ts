/**
 * Answers a prompt of numbered excerpts with `NONE`, or with these lines for each rule:
 *
 * - `RULE: Use pnpm, not npm.`
 * - `SAID: 1, 4, 7`, the excerpts that show it. A number that the prompt lacked is dropped, and so
 *   are quoted words that nobody said.
 * - Optionally `MEMORY: …` or `CONFLICT: …`, a line of memory that says the same or the opposite.
 * - Optionally `SAME: …`, a known or declined rule that it rewords, copied exactly. Without this,
 *   rules that differ in a content word stay apart.
 * - Optionally `SCOPE: personal`, for a habit or a fact about the person's machine.
 */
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
  /** When the line that it repeats entered memory. Only what was said later is then counted. */
  since?: string;
  /** Where its conversations ran, from the top of the work tree. */
  folders: string[];
  /** Whether the model took it for a habit, or for a fact about the person's machine. */
  personal: boolean;
}

/** When a line entered memory, as ISO 8601, if that is known. */
export type EnteredAt = (line: string) => string | undefined;

export interface Standing extends Omit<Suggestion, "id" | "kind" | "memory"> {
  /** A line that somebody else wrote into memory has none. */
  id?: string;
  status: "saved" | "waiting" | "declined";
  /** The words of its line, if memory holds it now. */
  line?: string;
}

export interface Listing {
  conversations: number;
  /** Best first. */
  suggestions: Suggestion[];
  /** How many were past the limit. */
  more: number;
}
