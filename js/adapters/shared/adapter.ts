import type { CheckVerdict } from "../../checks/types.js";
import type { Context, Tap, TaskToolName, ToolCall } from "../../types.js";
import type { Attempt, Conversation } from "./conversation.js";
import { tapError } from "../../errors.js";
import { Hints } from "./hints.js";
import { takeHeard } from "./projects.js";
import type { SharedProject } from "../../project.js";
import { Pool } from "./pool.js";
import { Recent } from "./recent.js";
import { type ModelToLlm, tapOptionsOf } from "./settings.js";
import type { Checkpoint } from "./store.js";
import type { AdapterOptions, Controls, Reply } from "./types.js";

/** What differs from one framework to the next, outside any one request. */
export interface Framework {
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
  /** Set by `keyOf`, so that the user's `key` function is asked once a request. */
  found?: { key: string | undefined };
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

export interface CheckScope<Request> {
  key: string | undefined;
  /** The history before the reply that made the call, if the host shows it. */
  history?: readonly unknown[] | undefined;
  format: string;
  /** There if the host shows its tools whose call it is. */
  origin?: Origin<Request> | undefined;
}

/** What became of a request: its key's tap took it as a step, or did not, or `enabled` said no. */
type Standing = "followed" | "aside" | "off";

/** The conversation that a reply is for, and its stored id at the time of the request. */
interface Asked {
  conversation: Conversation;
  id: string | undefined;
}

/** All that the adapters share. Each of them only translates its host's request into a step. */
export class Adapter<Request, Model = never> {
  readonly #options: AdapterOptions<Request, Model>;
  readonly #hints: Hints;
  /** For each key's last request. Kept only if there are checks. */
  readonly #standings: Recent<Standing> | undefined;
  readonly pool: Pool;

  constructor(options: AdapterOptions<Request, Model>, host: Framework) {
    this.pool = new Pool(options, tapOptionsOf(options, host.modelToLlm));
    this.#options = options;
    this.#hints = new Hints(this.pool, options, host.summaryOf);
    if (options.checks?.length) this.#standings = new Recent(options.maxConversations);
  }

  get hasChecks(): boolean {
    return this.#standings !== undefined;
  }

  readonly controls: Controls = {
    withTap: (key, work) => this.#withTap(key, work),
    forget: async (key, options) => (options?.erase ? this.pool.erase(key) : this.pool.forget(key)),
    compacted: (key) => this.#withTap(key, (tap) => tap.compacted()),
    settled: () => this.#hints.settled(),
    dispose: () => this.pool.dispose(),
  };

  /** The key for requests that bring none, if the options name one. */
  get fixedKey(): string | undefined {
    return typeof this.#options.key === "string" ? this.#options.key : undefined;
  }

  /** Never rejects: on a fault the request goes out with what is known. */
  async request<Message>(step: Step<Request, Message>): Promise<Outgoing<Message>> {
    const untouched = { messages: step.messages as Message[] };
    const stands = (standing: Standing) => this.#standings?.set(this.keyOf(step) ?? "", standing);
    stands("aside");
    if (this.isSubAgent(step)) return untouched;
    const key = this.keyOf(step);
    try {
      const enabled = this.#options.enabled ? await this.#enabled(key, step.request) : true;
      if (enabled !== true) stands("off");
      if (enabled === false) return untouched;
      const context = enabled === "unknown" ? { ...step.context, hold: true } : step.context;
      if (key === undefined) {
        return { messages: this.pool.fresh((tap) => tap.onPreLlmRequest(step.messages, context)) };
      }
      let heard: SharedProject | undefined;
      const send = (conversation: Conversation, attempt: Attempt) => {
        const count = () => (this.hasChecks ? conversation.replica.tap.status().requests : 0);
        const before = count();
        const messages = conversation.request(step.messages, context, attempt);
        if (enabled === true) stands(count() === before ? "aside" : "followed");
        heard?.dispose();
        heard = takeHeard(conversation.replica.tap);
        return { messages, conversation, isOffline: attempt.isOffline };
      };
      const { messages, conversation, isOffline } = await this.pool.step(
        key,
        send,
        step.checkpoint,
      );
      conversation.unshownCalls = [];
      if (isOffline) heard?.dispose();
      else this.#hints.afterRequest(conversation, step.messages, heard);
      const asked = { conversation, id: conversation.replica.id };
      return { messages, onReply: (reply) => this.#takeReply(asked, reply, context) };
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
      // A continuation that is not stored would be missing from the next worker's request.
      const stop = ({ isOver, replica }: Conversation, { isOffline }: Attempt) =>
        !isOffline && !isOver && replica.tap.onStop(step.messages, step.context) !== null;
      return await this.pool.step(key, stop, step.checkpoint);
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
      const apart = () => this.pool.fresh((tap) => run(tap, false));
      if (key === undefined) return apart();
      const apply = ({ isOver, replica }: Conversation) =>
        isOver ? apart() : run(replica.tap, replica.source === "request");
      return await this.pool.step(key, apply, checkpoint);
    } catch (error) {
      this.pool.fault(key, "request", error);
      return `Error: ${error instanceof Error ? error.message : "the task list is unavailable"}`;
    }
  }

  /** Never rejects: on any fault, the store's too, there is no verdict and the call runs. */
  async checkToolCall(
    call: Parameters<Tap["checkToolCall"]>[0],
    { key, history, format, origin }: CheckScope<Request>,
  ): Promise<CheckVerdict | null> {
    const standing = key === undefined ? undefined : this.#standings?.get(key);
    try {
      if (!this.hasChecks || standing === "off") return null;
      const isMain = !origin || !this.isSubAgent(origin);
      if (key !== undefined && standing === "followed" && isMain) {
        const check = ({ isOver, replica }: Conversation, { isOffline }: Attempt) =>
          isOffline || isOver ? null : replica.tap.checkToolCall(call);
        const verdict = await this.pool.step(key, check, origin?.checkpoint);
        if (!verdict?.pause && this.#taskCallsIn([call], { format }).length === 0) {
          this.pool.peek(key)?.unshownCalls.push(call);
        }
        return verdict;
      }
      // A tap that does not see this agent's steps would pause every retry, so the history decides.
      if (!history) return null;
      const isEnabled = origin
        ? (await this.#enabled(key, origin.request)) === true
        : !this.#options.enabled || standing === "aside";
      const check = (tap: Tap) => {
        tap.onPreLlmRequest(history, { format });
        return tap.checkToolCall(call);
      };
      return isEnabled ? this.pool.fresh(check, { isHeard: false }) : null;
    } catch (error) {
      this.pool.fault(key, "request", error);
      return null;
    }
  }

  keyOf(origin: Origin<Request>): string | undefined {
    return (origin.found ??= { key: this.#findKey(origin) }).key;
  }

  #findKey({ request, thread }: Origin<Request>): string | undefined {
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

  async #takeReply(asked: Asked, reply: Reply, context: Context): Promise<void> {
    const { key } = asked.conversation;
    try {
      // Checks would take a call that they are told of for one that has run.
      if ((!context.serverHistory || this.hasChecks) && reply.calls.length > 0) {
        reply = { ...reply, calls: this.#taskCallsIn(reply.calls, context) };
        if (!context.serverHistory && reply.calls.length === 0) return;
      }
      await this.pool.step(key, (conversation, attempt) => {
        // The key may have passed to another user since the request.
        const { id } = conversation.replica;
        const isSame =
          asked.id === undefined ? conversation === asked.conversation : id === asked.id;
        if (isSame && !conversation.isOver) conversation.reply(reply, context, attempt);
      });
    } catch (error) {
      this.pool.fault(key, "reply", error);
    }
  }

  /** Other calls are not worth a write, and what the tap does not read stays out of the store. */
  #taskCallsIn(calls: ToolCall[], context: Context): Reply["calls"] {
    const effectOf = (call: ToolCall) => (tap: Tap) => {
      const { revision } = tap.status();
      tap.onToolCall(call, context);
      return tap.status().revision === revision ? undefined : JSON.stringify(tap.snapshot());
    };
    const effect = (call: ToolCall) =>
      this.pool.fresh(effectOf(call), { isHeard: false, isChecked: false });
    return calls.flatMap((call) => {
      const [whole, bare] = [effect(call), { ...call, input: undefined }];
      return whole === undefined ? [] : [effect(bare) === whole ? bare : call];
    });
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
    return await this.pool.lend(key, work);
  }
}

const NOT_LOADED = "Error: the task list is not loaded yet. Make the same call again.";

/** Anything else, turned into text, could be the same "[object Object]" for every user. */
function asKey(value: unknown): string | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  if (typeof value === "string" || Number.isSafeInteger(value)) return String(value);
  throw tapError("INVALID_OPTION", `a key must be a string, not ${typeof value}`);
}
