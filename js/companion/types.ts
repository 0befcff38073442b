/** Why the model is called. `"memory"` words a rule for `accept`, or a revision. */
export type Purpose = "hint" | "summary" | "consistency" | "memory";

export interface LlmRequest {
  purpose: Purpose;
  /** One system message, then one user message. Secrets are already masked. */
  messages: { role: "system" | "user"; content: string }[];
  /** Aborted at the time limit and on `dispose`. */
  signal: AbortSignal;
}

/**
 * `usage` may be the provider's own object: `inputTokens`, `input_tokens`, `prompt_tokens` and
 * `promptTokenCount` are all read, with their counterparts for output.
 */
export type LlmReply = string | { text: string; usage?: object | null | undefined };

/**
 * The host's model. It may throw or never answer. The prompt asks for a reply in this form:
 *
 * - `hint`: `NONE`, or lines that start with `HINT:`, `RULE:`, `QUOTE:` (one or more) and perhaps
 *   `CONFLICT:`. One plain sentence is shown as a hint without evidence. A hint is held back if it
 *   is longer than two sentences, gives a score or apologises.
 * - `consistency`: `NONE`, or the lines `REMARK:` and `CONFLICT:`. One plain sentence is accepted
 *   if it shares words with a line of the layers.
 * - `summary`: the new summary.
 * - `memory`: for `accept`, the rule as one line. For `proposeMemory`, `NONE` or lines that start
 *   with `ADD:`, `REMOVE:`, or `REPLACE:` and `WITH:`.
 *
 * Thinking in `<think>` tags and a code fence around the answer are skipped. `なし` means `NONE`.
 */
export type Llm = (request: LlmRequest) => LlmReply | PromiseLike<LlmReply>;

/** One value for each purpose. `default` serves those left out. */
export type PerPurpose<T> = { [Key in Purpose | "default"]?: T | undefined };

/** A text, or a function that is asked for it each time it is needed. */
export type LayerSource =
  string | (() => string | null | undefined | PromiseLike<string | null | undefined>);

/**
 * Replaces the options for one call. A tap without a `foundation` or `memory` option remembers the
 * last one passed, and every method except `onSummaryRefreshed` falls back on it.
 */
export interface Layers {
  foundation?: LayerSource | undefined;
  memory?: LayerSource | undefined;
  /** A few things that the person said, word for word. Each counts as two mentions in a summary. */
  excerpts?: readonly string[] | undefined;
}

export interface HintOptions {
  /**
   * Completed turns to wait after a hint, unless three changed summaries come first. Default 8;
   * 0 turns the wait off.
   */
  cooldown?: number | undefined;
  /** `"auto"` (default) follows the summary. Otherwise a tag such as `"ja"`, or a name. */
  language?: string | undefined;
  /**
   * Whether a shared project keeps the person's short messages, masked, and shows them to the model
   * that makes hints. Default `true`. A tap outside a shared project never does.
   */
  quotes?: boolean | undefined;
}

/** The price of a million tokens, in any currency. */
export interface Price {
  input: number;
  output: number;
}

export interface CompanionOptions {
  /** Without a model there are no hints. */
  llm?: Llm | PerPurpose<Llm> | undefined;
  /** Principles that hold beyond this project. */
  foundation?: LayerSource | undefined;
  /**
   * Long-lived rules of this project. The tap updates its copy of a string on each `accept`. A
   * function is called each time, so store the result of one `accept` before the next.
   */
  memory?: LayerSource | undefined;
  /** The summary to start from. It replaces a snapshot's and causes no call. */
  summary?: string | undefined;
  /** What `decisions()` gave in other conversations of this project, so that a no stays a no. */
  decisions?: readonly HintRecord[] | undefined;
  hints?: false | HintOptions | undefined;
  /** Milliseconds that a model call or a layer function may take. Default 30,000. */
  timeout?: number | undefined;
  /**
   * The most characters in one prompt. Default 32,000, of which quotes take up to a third. If a
   * hint's prompt does not fit, code blocks are left out of the summary and the memory, and the
   * summary's lines about the person get a section of their own. Then the longest sections lose
   * their middle, and a `prompt-cut` event says so.
   */
  promptBudget?: number | undefined;
  /** For the cost in `usage()`. */
  prices?: Price | PerPurpose<Price> | undefined;
}

export type LayerName = "foundation" | "memory" | "summary";

export interface Hint {
  id: string;
  /** The line that `accept` would add. */
  rule?: string;
  /** Words of the summary, or of the person, that were checked to be there. */
  evidence?: string;
  /** The line that this seems to disagree with, and the layer that holds it. */
  conflict?: { layer: LayerName; line: string };
}

/** A message to show to the person. `onPreLlmRequest` leaves it out if a history holds it. */
export interface HintMessage {
  role: "assistant";
  content: string;
  hint: Hint;
}

/** Something that was put to the person, and what became of it. Plain JSON. */
export interface HintRecord extends Hint {
  /** An objection comes from `checkConsistency`, a proposal from `proposeMemory`. */
  kind: "hint" | "objection" | "proposal";
  status: "pending" | "accepted" | "dismissed";
  content: string;
}

export interface DiffLine {
  kind: "context" | "added" | "removed";
  /** From 1: in the new text for an added line, otherwise in the old one. */
  line: number;
  text: string;
}

/** A change to project memory that has not been made. `accept(id)` makes it. */
export interface MemoryChange {
  id: string;
  /** The whole text as it would be. */
  memory: string;
  /** The changed lines with their neighbours. Empty if memory holds the rule already. */
  diff: DiffLine[];
}

export interface AcceptOptions {
  /** The person's own wording, on one line. */
  rule?: string | undefined;
  /** The text to add it to, in place of the `memory` option. */
  memory?: string | undefined;
}

export interface SummaryRefresh {
  /** The new summary, or the old one if the model failed. */
  summary: string;
  refreshed: boolean;
  hints: HintMessage[];
}

export interface SummaryStatus {
  /** The latest summary, with secrets masked. Empty before the first. */
  text: string;
  /** Whether `onPreLlmRequest` has seen messages since that summary. */
  stale: boolean;
  /** How many messages have come since. */
  messages: number;
  /** How many of those messages were the person's. */
  turns: number;
}

export interface PurposeUsage {
  calls: number;
  /** Calls that threw or ran out of time. */
  failures: number;
  /** Tokens, as the model reported them. */
  inputTokens: number;
  outputTokens: number;
  /** Characters sent, for models that report no tokens. */
  promptChars: number;
  /** Present when `prices` covers the purpose. */
  cost?: number;
}

export type Usage = Record<Purpose | "total", PurposeUsage>;

export interface CompanionEvent {
  type:
    | "hint"
    | "hint-held"
    | "objection"
    | "objection-held"
    | "summary"
    | "summary-held"
    | "proposal"
    | "proposal-held"
    | "decision"
    | "prompt-cut"
    | "llm-error"
    | "layer-error"
    | "project-error";
  /**
   * Why it was held, which section was cut, or how the call failed. For a decision, `accepted`,
   * `dismissed` or `undismissed`.
   */
  reason?: string;
  /** The characters that were shown or, for `prompt-cut`, left out. */
  chars?: number;
  id?: string;
  purpose?: Purpose;
  /** What the model or a layer function threw, masked, or what is wrong with a file. */
  message?: string;
}

/** A tap's methods for hints and summaries. None stores memory: `accept` returns the new text. */
export interface Companion {
  /**
   * Takes the new summary, as a string or as the last of some messages. Gives `[]` or one hint.
   *
   * The model is also told which themes recur across summaries. Most of a summary is copied from
   * the one before, so a theme counts only when it comes in new words. Headings, code, lists of
   * paths, our own hints and changed numbers do not count. A summary counts even if the model is
   * not asked about it, because of a cooldown or a call that is still running.
   */
  onSummaryRefreshed: (
    summary: string | readonly unknown[],
    layers?: Layers,
  ) => Promise<HintMessage[]>;
  /** Asks about the last summary now, whatever the cooldown. Rejects with `BUSY` during a call. */
  refreshHint: (layers?: Layers) => Promise<HintMessage[]>;
  /** The memory with the rule added, for the host to store. Asks `llm` if there is no rule yet. */
  accept: (id: string, options?: AcceptOptions) => Promise<string>;
  /** What `accept` would give, with a diff to show. Decides nothing. */
  previewAccept: (id: string, options?: AcceptOptions) => Promise<MemoryChange>;
  /** Keeps the rule from being suggested again. For "not now", do nothing. */
  dismiss: (id: string) => void;
  /** Takes a dismissal back: the hint is pending again. */
  undismiss: (id: string) => void;
  /** Hints that wait for a decision, oldest first. */
  pendingHints: () => HintRecord[];
  /** What was accepted or dismissed, with its evidence, oldest first. */
  decisions: () => HintRecord[];
  /**
   * Folds the messages since the last summary into it, without tool results and system messages.
   * Then it looks for a hint in the new summary.
   */
  refreshSummary: (messages: readonly unknown[], layers?: Layers) => Promise<SummaryRefresh>;
  /** The latest summary, and whether the conversation has moved on since. */
  summary: () => SummaryStatus;
  /** `[]`, or one soft objection whose `hint.conflict` names the line that `text` goes against. */
  checkConsistency: (text: string, layers?: Layers) => Promise<HintMessage[]>;
  /** A revision of memory to approve with `accept(id)`, or `null` if there is nothing to change. */
  proposeMemory: (layers?: Layers) => Promise<MemoryChange | null>;
  /** The layers as one block for a system prompt, masked and uncut. Empty if all three are. */
  background: (layers?: Layers) => Promise<string>;
  usage: () => Usage;
}
