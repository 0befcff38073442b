import type { CheckVerdict } from "../../checks/types.js";
import type { Context, Tap, TaskToolName, ToolCall } from "../../types.js";
import type { Attempt, Conversation } from "./conversation.js";
import { tapError } from "../../errors.js";
import type { KeptReply } from "./held-history.js";
import { Hints } from "./hints.js";
import { takeHeard } from "./projects.js";
import type { SharedProject } from "../../project.js";
import { Pool } from "./pool.js";
import { Recent } from "./recent.js";
import { type ModelToLlm, tapOptionsOf } from "./settings.js";
import type { Checkpoint } from "./store.js";
import type { AdapterOptions, Controls, MarkOf, Reply } from "./types.js";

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
  /** The host marks the request as a sub-agent's. */
  sub?: boolean | undefined;
  checkpoint?: Checkpoint | undefined;
  /** Set by `keyOf`, so that the user's `key` function is asked once a request. */
  found?: { key: string | undefined };
}

export interface Step<Request, Message> extends Origin<Request> {
  messages: readonly Message[];
  context: Context;
  /** Left out for a request whose reply is no step of the agent, such as one without tools. */
  markOf?: MarkOf<Message> | undefined;
  /** The provider keeps the reply, so a later request may follow it without showing it. */
  isKept?: boolean | undefined;
  /** The tools that items of `messages` add. They stay on offer while the provider holds those. */
  addedTools?: readonly string[] | undefined;
}

export interface Outgoing<Message> {
  /** The same array if nothing was added. */
  messages: Message[];
  /** Takes the model's reply, and never rejects. Absent if no tap follows the request. */
  onReply?: (reply: Reply) => Promise<void>;
  /** Whether the conversation has tasks, which a shortened history could lose. */
  hasTasks?: () => boolean;
}

export interface TaskCall {
  name: TaskToolName;
  input: unknown;
  id?: string | undefined;
}

export interface TaskScope {
  key: string | undefined;
  /**
   * The history tells a new tap the list. It ends with the reply that made the call, if the host
   * shows it.
   */
  history?: readonly unknown[] | undefined;
  format?: string | undefined;
  checkpoint?: Checkpoint | undefined;
}

export interface CheckScope<Request> {
  key: string | undefined;
  /** The history before the reply that made the call, if the host shows it. */
  history?: readonly unknown[] | undefined;
  format: string;
  /** Given if the host lets a tool know which agent has called it. */
  origin?: Origin<Request> | undefined;
}

/** Whether the key's tap counted a request as a step of the agent, or `enabled` said no. */
type Treatment = "counted" | "not-counted" | "disabled";

/** The conversation that a reply is for, and its stored id at the time of the request. */
interface Requester {
  conversation: Conversation;
  id: string | undefined;
}

/** All that the adapters share. Each of them only translates its host's request into a step. */
export class Adapter<Request, Model = never> {
  readonly #options: AdapterOptions<Request, Model>;
  readonly #hints: Hints;
  /** How each key's last request was treated. Kept only if there are checks. */
  readonly #treatments: Recent<Treatment> | undefined;
  readonly pool: Pool;

  constructor(options: AdapterOptions<Request, Model>, host: Framework) {
    this.pool = new Pool(options, tapOptionsOf(options, host.modelToLlm));
    this.#options = options;
    this.#hints = new Hints(this.pool, options, host.summaryOf);
    if (options.checks?.length) this.#treatments = new Recent(options.maxConversations);
  }

  get hasChecks(): boolean {
    return this.#treatments !== undefined;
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
    const treat = (treatment: Treatment) =>
      this.#treatments?.set(this.keyOf(step) ?? "", treatment);
    treat("not-counted");
    if (this.isSubAgent(step)) return untouched;
    const key = this.keyOf(step);
    try {
      const enabled = this.#options.enabled ? await this.#enabled(key, step.request) : true;
      if (enabled !== true) treat("disabled");
      if (enabled === false) return untouched;
      const context = enabled === "unknown" ? { ...step.context, hold: true } : step.context;
      if (key === undefined) {
        return { messages: this.pool.fresh((tap) => tap.onPreLlmRequest(step.messages, context)) };
      }
      let heard: SharedProject | undefined;
      const send = (conversation: Conversation, attempt: Attempt) => {
        const count = () => (this.hasChecks ? conversation.local.tap.status().requests : 0);
        const before = count();
        const { markOf } = step;
        const goesOn = markOf && conversation.lastReplies.areFollowedBy(step.messages, markOf);
        const known = goesOn ? { ...context, compacted: true } : context;
        const messages = conversation.request(step.messages, known, attempt);
        if (enabled === true) treat(count() === before ? "not-counted" : "counted");
        heard?.dispose();
        heard = takeHeard(conversation.local.tap);
        return { messages, conversation, isOffline: attempt.isOffline };
      };
      const { messages, conversation, isOffline } = await this.pool.step(
        key,
        send,
        step.checkpoint,
      );
      if (isOffline) heard?.dispose();
      else this.#hints.afterRequest(conversation, step.messages, heard);
      if (context.agent) return { messages };
      const requester = { conversation, id: conversation.local.id };
      return {
        messages,
        onReply: (reply) => this.#takeReply(requester, step, reply),
        hasTasks: () => this.#hasTasks(conversation),
      };
    } catch (error) {
      this.pool.fault(key, "request", error);
      return untouched;
    }
  }

  /** Whether the agent should go on. The continuation then shows in the next request. */
  async continues<Message>(step: Step<Request, Message>): Promise<boolean> {
    if (this.isSubAgent(step)) return false;
    const key = this.keyOf(step);
    if (key === undefined) {
      this.pool.emit({ type: "skipped", reason: "no-key", key });
      return false;
    }
    try {
      if ((await this.#enabled(key, step.request)) !== true) return false;
      // A continuation that is not stored would be missing from the next worker's request.
      const stop = ({ isOver, local }: Conversation, { isOffline }: Attempt) =>
        !isOffline && !isOver && local.tap.onStop(step.messages, step.context) !== null;
      return await this.pool.step(key, stop, step.checkpoint);
    } catch (error) {
      this.pool.fault(key, "request", error);
      return false;
    }
  }

  /** Gives the tool's result for the model. A failure is text that starts with "Error:". */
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
      const apply = ({ isOver, local }: Conversation) =>
        isOver ? apart() : run(local.tap, local.source === "request");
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
    const treatment = key === undefined ? undefined : this.#treatments?.get(key);
    try {
      if (!this.hasChecks || treatment === "disabled") return null;
      const isMain = !origin || !this.isSubAgent(origin);
      if (key !== undefined && treatment === "counted" && isMain) {
        const check = ({ isOver, local }: Conversation, { isOffline }: Attempt) =>
          isOffline || isOver ? null : local.tap.checkToolCall(call);
        return await this.pool.step(key, check, origin?.checkpoint);
      }
      // A tap that does not see this agent's steps would pause every retry, so the history decides.
      if (!history) return null;
      const isEnabled = origin
        ? (await this.#enabled(key, origin.request)) === true
        : !this.#options.enabled || treatment === "not-counted";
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

  /** Tells the checks of a call that failed, where the history will not mark it as an error. */
  async callFailed(key: string, call: ToolCall): Promise<void> {
    if (this.#treatments?.get(key) !== "counted") return;
    const tell = ({ isOver, local }: Conversation) =>
      isOver || local.tap.onToolCall({ ...call, isError: true });
    try {
      await this.pool.step(key, tell);
    } catch (error) {
      this.pool.fault(key, "request", error);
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

  async #takeReply<Message>(requester: Requester, step: Step<Request, Message>, reply: Reply) {
    const { key, lastReplies } = requester.conversation;
    const { context, markOf } = step;
    try {
      const mark = markOf && lastReplies.add(reply.mark, step.messages, markOf);
      const mayMove = (this.#options.store ?? step.checkpoint) && !context.serverHistory;
      // Only the end of a turn is stored, so that the steps of a tool loop need no write.
      const storesMark = mayMove && mark && !mark.isCall && this.#hasTasks(requester.conversation);
      const kept = step.isKept ? this.#sortCalls(reply, step) : undefined;
      if (kept) requester.conversation.keepForChecks(kept);
      const storesKept = kept && (context.serverHistory || isNeededAfterWholeHistory(kept, reply));
      if (!storesMark && !storesKept) return;
      const take = (conversation: Conversation, attempt: Attempt) => {
        // The key may have passed to another user since the request.
        const { id } = conversation.local;
        const isSame =
          requester.id === undefined
            ? conversation === requester.conversation
            : id === requester.id;
        if (!isSame || conversation.isOver) return;
        if (storesMark) conversation.lastReplies.store(mark);
        if (storesKept) conversation.reply(kept, context, attempt);
      };
      await this.pool.step(key, take, step.checkpoint);
    } catch (error) {
      this.pool.fault(key, "reply", error);
    }
  }

  #hasTasks(conversation: Conversation): boolean {
    const isLive = this.pool.peek(conversation.key) === conversation;
    return isLive && conversation.local.tap.tasks().length > 0;
  }

  #sortCalls<Message>(
    reply: Reply,
    { context, addedTools = [] }: Step<Request, Message>,
  ): KeptReply {
    // Checks would take a call that the tap is told of now for one that has run.
    const needsSorting = !context.serverHistory || this.hasChecks;
    const taskCalls = needsSorting ? this.#taskCallsIn(reply.calls, context) : reply.calls;
    const isOther = ({ id }: ToolCall) => !taskCalls.some((call) => call.id === id);
    const otherCalls = this.hasChecks ? reply.calls.filter(isOther) : [];
    const { id, takesOnlyResults } = reply;
    return { id, takesOnlyResults, taskCalls, otherCalls, addedTools };
  }

  /** The calls that a tap reads. They may be stored, so each keeps its input only if needed. */
  #taskCallsIn(calls: ToolCall[], context: Context): ToolCall[] {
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
      // If a tap has served the conversation, it was enabled, and must keep its earlier reminders.
      const served = key !== undefined && this.pool.peek(key)?.local.source === "request";
      return served ? "unknown" : false;
    }
  }

  async #withTap<Result>(key: string, work: (tap: Tap) => Result): Promise<Awaited<Result>> {
    if (typeof key !== "string" || key === "")
      throw tapError("INVALID_OPTION", "withTap needs a key");
    return await this.pool.withTap(key, work);
  }
}

/** `context.agent` for the host's `mark`. A sub-agent's request never reaches a tap. */
export function agentOf(mark: unknown): "summariser" | undefined {
  return mark === "summariser" || mark === "summarizer" ? "summariser" : undefined;
}

/** A reply to a whole history is usually shown by the next request, and so needs no write. */
function isNeededAfterWholeHistory(kept: KeptReply, { calls }: Reply): boolean {
  const setsTerms = kept.takesOnlyResults || kept.addedTools.length > 0;
  return setsTerms || kept.taskCalls.length > 0 || calls.length === 0;
}

const NOT_LOADED = "Error: the task list is not loaded yet. Make the same call again.";

/**
 * A key must be text or a whole number. Anything else could turn into the same "[object Object]"
 * for every user.
 */
function asKey(value: unknown): string | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  if (typeof value === "string" || Number.isSafeInteger(value)) return String(value);
  throw tapError("INVALID_OPTION", `a key must be a string, not ${typeof value}`);
}
