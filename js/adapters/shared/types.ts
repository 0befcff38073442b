import type { CompanionOptions, HintMessage, Llm, PerPurpose } from "../../companion/types.js";
import type { Tap, TapEvent, TapOptions, ToolCall } from "../../types.js";

/** Where snapshots outlive the process, as JSON strings. Keyv, Redis and a `Map` fit. */
export interface Store {
  get(key: string): unknown;
  set(key: string, value: string): unknown;
  /**
   * Sets `value` only if the key still holds `expected` (`undefined`: nothing), in one atomic step,
   * and says whether it did. With it, workers that write at once lose nothing, and `set` is unused.
   */
  compareAndSet?:
    | ((key: string, expected: string | undefined, value: string) => boolean | PromiseLike<boolean>)
    | undefined;
}

/** A model reply, as far as a server-held history needs it. */
export interface Reply {
  id: string | undefined;
  calls: ToolCall[];
}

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
  /** A function comes before the host's thread id. A string names the one conversation without. */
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
  /** Takes the hint that a compaction, or a project's quotes, led to. Without it no hint is asked for. */
  onHint?: ((hint: HintMessage, key: string) => unknown) | undefined;
  /** What it throws is ignored. */
  onEvent?: ((event: AdapterEvent) => void) | undefined;
}

export interface StopOptions {
  /** Sends the agent on when it stops with open tasks, at most twice a turn. Needs a key. */
  continueOnStop?: boolean | undefined;
}

/** What every adapter offers beside its hook. No member relies on `this`. */
export interface Controls {
  /**
   * Calls `work` once with a conversation's tap, and stores what it changed. Rejects if that fails,
   * with the code `CONFLICT` if another worker's change stands in the way. Do not keep the tap.
   */
  withTap: <Result>(key: string, work: (tap: Tap) => Result) => Promise<Awaited<Result>>;
  /** Frees a conversation's tap. Its snapshot stays in the store, unless `erase` empties it. */
  forget: (key: string, options?: { erase?: boolean | undefined }) => Promise<void>;
  /** The conversation's next history that does not go on from the last is a compaction. */
  compacted: (key: string) => Promise<void>;
  /** Resolves when the hints under way are delivered and stored. */
  settled: () => Promise<void>;
  /** Frees every tap. A later request starts a new one. */
  dispose: () => void;
}
