import type { Context, ToolCall } from "../../types.js";
import type { StoreFailure } from "./store.js";
import type { TapReplica } from "./tap-replica.js";

/** A model reply, as far as a server-held history needs it. */
export interface Reply {
  id: string | undefined;
  calls: ToolCall[];
}

/** A request that went out while the store could not be read. */
interface HeldRequest {
  number: number;
  length: number;
}

/** Enough for the first replies of a few sub-agents to pass by the one that matters. */
const REPLIES_KEPT = 4;

/** What an adapter keeps for one key. */
export class Conversation {
  /** Updates, hints and `withTap` calls under way, which keep it from eviction. */
  uses = 0;
  /** The last summary that was passed on for a hint. */
  summary: string | undefined;
  #held: HeldRequest[] = [];
  #replies: Reply[] = [];
  #lastReplyId: string | undefined;

  constructor(readonly replica: TapReplica) {}

  /** Adds nothing new while the stored state is unknown, because that may know better. */
  request<Message>(messages: readonly Message[], given: Context, unread?: StoreFailure): Message[] {
    const { tap, source } = this.replica;
    let context = unread || source === "damaged" ? { ...given, hold: true } : given;
    if (context.serverHistory) context = this.#followReply(context);
    else this.#repeatHolds(messages, context);
    const outgoing = tap.onPreLlmRequest(messages, context);
    this.replica.source = "request";
    if (!unread) this.#held = [];
    else if (!context.serverHistory) {
      this.#held.push({ number: tap.status().requests, length: messages.length });
    }
    return outgoing;
  }

  /** Takes a reply that the server keeps, so that the next request may not show it. */
  reply(reply: Reply, context: Context): void {
    this.#lastReplyId = reply.id;
    if (context.serverHistory) this.#readCalls(reply, context);
    // The next turn may follow this reply, with no history to count the idle requests from.
    else this.replica.touch();
  }

  /** Keeps the calls of a reply to a whole history. Only the next request tells if they are needed. */
  keepReply(reply: Reply): void {
    this.#replies = [...this.#replies, reply].slice(-REPLIES_KEPT);
  }

  #followReply(context: Context): Context {
    const first = this.#replies.find(({ id }) => id === context.serverHistory);
    if (first) this.#readCalls(first, context);
    this.#replies = this.#replies.filter((reply) => reply !== first);
    // The id of the last reply tells a retry from a repeated message.
    if (context.serverHistory !== true) return context;
    return { ...context, serverHistory: this.#lastReplyId ?? true };
  }

  #readCalls({ calls }: Reply, context: Context): void {
    for (const call of calls) this.replica.tap.onToolCall(call, context);
  }

  /** A snapshot from before an outage would put a reminder into requests that went without. */
  #repeatHolds(messages: readonly unknown[], context: Context): void {
    for (const { number, length } of this.#held) {
      if (number <= this.replica.tap.status().requests || length > messages.length) continue;
      this.replica.tap.onPreLlmRequest(messages.slice(0, length), { ...context, hold: true });
    }
  }
}
