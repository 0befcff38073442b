import type { Context, Tap, TaskToolName } from "../../types.js";
import type { Conversation, Reply } from "./conversation.js";
import { tapError } from "../../errors.js";
import { Pool } from "./pool.js";
import { type ModelToLlm, tapOptionsOf } from "./settings.js";
import type { Checkpoint, StoreFailure } from "./store.js";
import type { AdapterOptions, Controls } from "./types.js";

/** What differs from one framework to the next, outside any one request. */
export interface Host {
  modelToLlm?: ModelToLlm;
  /** The text of a message that the host marks as the summary of a compaction. */
  summaryOf?: (message: never) => string | undefined;
}

/** Whose request it is. */
export interface Origin<Request> {
  /** For the user's callbacks. */
  request: Request;
  /** The key that the caller attached to this request, or else the host's thread id. */
  thread?: unknown;
  /** The host marks it as a sub-agent's or a summariser's. */
  sub?: boolean | undefined;
  checkpoint?: Checkpoint | undefined;
}

export interface Step<Request, Message> extends Origin<Request> {
  messages: readonly Message[];
  context: Context;
}

export interface Outgoing<Message> {
  /** The same array if nothing was added. */
  messages: Message[];
  /** Takes the reply, where the server may hold the history. Absent if no tap is kept. */
  onReply?: (reply: Reply) => Promise<void>;
}

export interface TaskCall {
  name: TaskToolName;
  input: unknown;
  id?: string | undefined;
}

export interface TaskScope {
  key: string | undefined;
  /** Tells a new tap the list. It ends with the reply that made the call, if the host shows it. */
  history?: readonly unknown[] | undefined;
  format?: string | undefined;
  checkpoint?: Checkpoint | undefined;
}

/** All that the adapters share. Each of them only translates its host's request into a step. */
export class Adapter<Request, Model = never> {
  readonly #options: AdapterOptions<Request, Model>;
  readonly #host: Host;
  readonly #hints = new Set<Promise<void>>();
  readonly pool: Pool;

  constructor(options: AdapterOptions<Request, Model>, host: Host) {
    this.pool = new Pool(options, tapOptionsOf(options, host.modelToLlm));
    this.#options = options;
    this.#host = host;
  }

  readonly controls: Controls = {
    withTap: (key, work) => this.#withTap(key, work),
    forget: (key) => this.pool.forget(key),
    settled: async () => void (await Promise.all(this.#hints)),
    dispose: () => this.pool.dispose(),
  };

  /** The key for requests that bring none, if the options name one. */
  get fixedKey(): string | undefined {
    return typeof this.#options.key === "string" ? this.#options.key : undefined;
  }

  /** Never rejects: on a fault the request goes out with what is known. */
  async request<Message>(step: Step<Request, Message>): Promise<Outgoing<Message>> {
    const untouched = { messages: step.messages as Message[] };
    if (this.isSubAgent(step)) return untouched;
    const key = this.keyOf(step);
    try {
      const enabled = this.#options.enabled ? await this.#enabled(key, step.request) : true;
      if (enabled === false) return untouched;
      const context = enabled === "unknown" ? { ...step.context, hold: true } : step.context;
      if (key === undefined) {
        return { messages: this.pool.fresh((tap) => tap.onPreLlmRequest(step.messages, context)) };
      }
      const send = (conversation: Conversation, unread?: StoreFailure): Outgoing<Message> => {
        const messages = conversation.request(step.messages, context, unread);
        if (!unread) this.#hintAfterCompaction(key, conversation, step.messages);
        return { messages, onReply: (reply) => this.#takeReply(key, conversation, reply, context) };
      };
      return await this.pool.update(key, send, step.checkpoint);
    } catch (error) {
      this.pool.fault(key, "request", error);
      return untouched;
    }
  }

  /** Whether the agent should go on. The continuation then shows in the next request. */
  async continues(step: Step<Request, unknown>): Promise<boolean> {
    if (this.isSubAgent(step)) return false;
    const key = this.keyOf(step);
    if (key === undefined) {
      this.pool.emit({ type: "skipped", reason: "no-key", key });
      return false;
    }
    try {
      if ((await this.#enabled(key, step.request)) !== true) return false;
      const stop = ({ replica }: Conversation, unread?: StoreFailure) =>
        !unread && replica.tap.onStop(step.messages, step.context) !== null;
      return await this.pool.update(key, stop, step.checkpoint);
    } catch (error) {
      this.pool.fault(key, "request", error);
      return false;
    }
  }

  /** The result for the model. A failure is text that starts with "Error:". */
  async runTaskTool({ name, input, id }: TaskCall, scope: TaskScope): Promise<string> {
    const { key, history, format, checkpoint } = scope;
    const run = (tap: Tap, knowsList: boolean) => {
      if (!knowsList && history) tap.onToolCall(history, { format });
      // Ids would start again from 1. The next request brings the list back.
      else if (!knowsList && tap.tasks().length === 0) return NOT_LOADED;
      return tap.runTaskTool(name, input, { id, showOpen: this.#options.showOpenTasks });
    };
    try {
      if (key === undefined) return this.pool.fresh((tap) => run(tap, false));
      const apply = ({ replica }: Conversation) => run(replica.tap, replica.source === "request");
      return await this.pool.update(key, apply, checkpoint);
    } catch (error) {
      this.pool.fault(key, "request", error);
      return `Error: ${error instanceof Error ? error.message : "the task list is unavailable"}`;
    }
  }

  keyOf({ request, thread }: Origin<Request>): string | undefined {
    const { key } = this.#options;
    const named = typeof key === "function" ? this.#ask(() => asKey(key(request))) : undefined;
    // A fixed key comes last, so that it never merges threads that the host keeps apart.
    return named ?? this.#ask(() => asKey(thread)) ?? this.fixedKey;
  }

  isSubAgent({ request, sub }: Origin<Request>): boolean {
    return sub === true || this.#ask(() => this.#options.isSubAgent?.(request)) === true;
  }

  /** A callback that throws counts as left out. */
  #ask<Answer>(callback: () => Answer): Answer | undefined {
    try {
      return callback();
    } catch (error) {
      this.pool.fault(undefined, "callback", error);
      return undefined;
    }
  }

  async #takeReply(key: string, asked: Conversation, reply: Reply, context: Context) {
    if (!context.serverHistory && reply.calls.length > 0) return asked.keepReply(reply);
    try {
      await this.pool.update(key, (conversation) => conversation.reply(reply, context));
    } catch (error) {
      this.pool.fault(key, "reply", error);
    }
  }

  async #enabled(key: string | undefined, request: Request): Promise<boolean | "unknown"> {
    try {
      return !this.#options.enabled || Boolean(await this.#options.enabled(key, request));
    } catch (error) {
      this.pool.fault(key, "callback", error);
      // A tap that has served it shows that the conversation was enabled, and knows what it was sent.
      const served = key !== undefined && this.pool.peek(key)?.replica.source === "request";
      return served ? "unknown" : false;
    }
  }

  async #withTap<Result>(key: string, work: (tap: Tap) => Result): Promise<Awaited<Result>> {
    if (typeof key !== "string" || key === "")
      throw tapError("INVALID_OPTION", "withTap needs a key");
    return await this.pool.keep(key, async ({ replica }) => {
      const unread = await this.pool.update(key, (_, unread) => unread);
      // The change could not be stored, and would be lost without a word.
      if (unread) throw unread.error;
      return this.#lend(key, () => work(replica.tap));
    });
  }

  /** `work` may take long, so it runs between two updates and holds up no request. */
  #lend<Result>(key: string, work: () => Result) {
    return this.pool.keep(key, async ({ replica }): Promise<Awaited<Result>> => {
      try {
        return await work();
      } finally {
        replica.touch();
        if (this.pool.peek(key)) await this.pool.update(key, () => {});
      }
    });
  }

  #hintAfterCompaction(key: string, conversation: Conversation, messages: readonly unknown[]) {
    const { onHint, llm } = this.#options;
    if (!onHint || !llm) return;
    const summary = this.#ask(() => this.#latestSummary(messages));
    if (summary === undefined || summary === conversation.summary) return;
    conversation.summary = summary;
    // A timer lets the agent's own request go first.
    const job = this.#lend(key, async () => {
      await new Promise((resolve) => setTimeout(resolve));
      return conversation.replica.tap.onSummaryRefreshed(summary);
    })
      .then(async ([hint]) => void (hint && (await onHint(hint, key))))
      .catch((error) => this.pool.fault(key, "hint", error))
      .finally(() => this.#hints.delete(job));
    this.#hints.add(job);
  }

  #latestSummary(messages: readonly unknown[]): string | undefined {
    const summaryOf = (message: unknown) => message && this.#host.summaryOf?.(message as never);
    return (summaryOf(messages.findLast(summaryOf)) as string | undefined) || undefined;
  }
}

const NOT_LOADED = "Error: the task list is not loaded yet. Make the same call again.";

/** Anything else, turned into text, could be the same "[object Object]" for every user. */
function asKey(value: unknown): string | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  if (typeof value === "string" || Number.isSafeInteger(value)) return String(value);
  throw tapError("INVALID_OPTION", `a key must be a string, not ${typeof value}`);
}
