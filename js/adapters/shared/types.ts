import type { CompanionOptions, HintMessage, Llm, PerPurpose } from "../../companion/types.js";
import type { Tap, TapEvent, TapOptions, ToolCall } from "../../types.js";

/**
 * Where snapshots outlive the process, as JSON strings. Keyv, Redis and a `Map` fit.
 *
 * Without `compareAndSet`, the adapter reads again just before and just after each write. That
 * catches every race in a synchronous store, and most races over a network.
 *
 * The adapter reads before each request, and writes only if there is something new. A request that
 * holds only the start of the stored history may be an old one that was delayed, and is not
 * written. A value is a tap's snapshot with one more field, `adapter`.
 *
 * After an outage or a write whose answer was lost, a worker corrects the value at its next
 * request. If another worker builds on the value before that, a waiting text can land in an earlier
 * request.
 */
export interface Store {
  /** Gives `undefined` or `null` if there is no value, and throws if it cannot tell. */
  get(key: string): unknown;
  /** Throws or gives `false` if it fails. */
  set(key: string, value: string): unknown;
  /**
   * Sets `value` only if the key still holds `expected` (`undefined`: nothing), in one atomic step,
   * and says whether it did. With it, workers that write at once lose nothing, and `set` is unused.
   */
  compareAndSet?:
    | ((key: string, expected: string | undefined, value: string) => boolean | PromiseLike<boolean>)
    | undefined;
}

/** A reply of the model's, as far as the next request depends on it. */
export interface Reply {
  id: string | undefined;
  calls: ToolCall[];
  mark: ReplyMark | undefined;
  /** A tool that the provider runs has no result yet, so the next request may hold only results. */
  takesOnlyResults?: boolean | undefined;
}

/** What a reply is known by when it comes back in a history. */
export interface ReplyMark {
  /** The id of its last tool call, or else its text. */
  value: string;
  isCall: boolean;
}

/**
 * Something failed, and the request went out all the same. With the reason `callback`, a `key` or
 * `isSubAgent` that threw counts as left out. After `enabled` threw, a conversation in memory keeps
 * its reminders and gets no new one, and any other is left alone. After `project` failed, there are
 * no hints until it answers again. With `request`, the request went out as it came. With `reply`,
 * the task calls of a reply were not read. With `hint`, a hint could not be stored or `onHint`
 * threw.
 */
export interface FaultEvent {
  type: "fault";
  reason: "store-read" | "store-write" | "snapshot" | "callback" | "request" | "reply" | "hint";
  error: unknown;
}

/** A tap's events and the adapter's own, each with the key of its conversation. */
export type AdapterEvent = (TapEvent | FaultEvent | { type: "evicted" }) & {
  key: string | undefined;
};

export interface ProjectOptions extends Pick<
  CompanionOptions,
  "foundation" | "memory" | "decisions"
> {
  /** Conversations with the same id share what the person said, the hints and the decisions. */
  id?: string | undefined;
}

/** `Request` is what the host shows of one model call, and `Model` is the host's model object. */
export interface AdapterOptions<Request, Model = never> extends Omit<
  TapOptions,
  "snapshot" | "onEvent" | "llm"
> {
  /**
   * A function overrides the host's thread id. A string is the key for requests that bring none.
   */
  key?: string | ((request: Request) => string | undefined) | undefined;
  /** `false` leaves the request alone. Give one conversation the same answer every time. */
  enabled?:
    ((key: string | undefined, request: Request) => boolean | PromiseLike<boolean>) | undefined;
  /** Marks sub-agents and summarisers that the host does not. */
  isSubAgent?: ((request: Request) => boolean) | undefined;
  store?: Store | undefined;
  /** Milliseconds that one call of the store or of `project` may take. Default 2,000. */
  storeTimeout?: number | undefined;
  /** Taps kept in memory; the least recently used goes first. Default 1,000. */
  maxConversations?: number | undefined;
  /** Ends each result of the built-in task tools with the open tasks. */
  showOpenTasks?: boolean | undefined;
  llm?: Llm | Model | PerPurpose<Llm | Model> | undefined;
  /** A conversation's project: its memory layers, and the id under which it shares hints. */
  project?: ((key: string) => ProjectOptions | PromiseLike<ProjectOptions>) | undefined;
  /**
   * Takes the hint that a compaction, or a project's quotes, led to. Without it no hint is asked
   * for.
   */
  onHint?: ((hint: HintMessage, key: string) => unknown) | undefined;
  /** Takes the events of every tap and of the adapter. What it throws is ignored. */
  onEvent?: ((event: AdapterEvent) => void) | undefined;
}

export interface StopOptions {
  /** Sends the agent on when it stops with open tasks, at most twice a turn. Needs a key. */
  continueOnStop?: boolean | undefined;
}

/** What every adapter offers beside its hook. No member relies on `this`. */
export interface Controls {
  /**
   * Calls `work` once with a conversation's tap, and stores what it changed, even if it throws.
   * Requests go on meanwhile. Do not keep the tap.
   *
   * It rejects with the store's error, or with the code `CONFLICT` if another worker changed what
   * `work` read, ended the conversation or wrote first ten times. The change is then taken back,
   * unless the store took a write whose answer was lost, or a request stored the change while
   * `work` was awaiting something.
   */
  withTap: <Result>(key: string, work: (tap: Tap) => Result) => Promise<Awaited<Result>>;
  /**
   * Frees a conversation's tap. Its snapshot stays in the store, unless `erase` replaces it with an
   * empty one, which every worker then takes up. Replies, hints, tool calls and `withTap` calls
   * that were under way are then dropped. Stop the old agent first, since a further request of its
   * own cannot be told from the new conversation's.
   */
  forget: (key: string, options?: { erase?: boolean | undefined }) => Promise<void>;
  /** The conversation's next history that does not go on from the last is a compaction. */
  compacted: (key: string) => Promise<void>;
  /** Resolves when the hints under way are delivered and stored. */
  settled: () => Promise<void>;
  /** Frees every tap. A later request starts a new one. */
  dispose: () => void;
}

/** Gives the mark of a message that is a reply of the model's. */
export type MarkOf<Message> = (message: Message) => ReplyMark | undefined;
