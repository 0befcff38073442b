import { createTap } from "../../index.js";
import type { Context, Tap, TapOptions, ToolCall } from "../../types.js";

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

/** One keyed tap, and how it stands to its stored snapshot. */
export class Conversation {
  readonly tap: Tap;
  /** Hints and `withTap` calls under way, which keep it from eviction. */
  borrowers = 0;
  /** Whether this instance has seen a request, and so knows the list. */
  served = false;
  /** The last summary that was passed on for a hint. */
  summary: string | undefined;
  /** Set while the store cannot be read: it may know more, so nothing is added or written. */
  storeFailure: { error: unknown } | undefined;
  /** Set when the snapshot was unusable, until the next request. */
  holdNext = false;

  #lastRead: string | undefined;
  #lastWritten: string | undefined;
  #storedRevision: number;
  #changed = false;
  #held: HeldRequest[] = [];
  #holdsToRepeat: HeldRequest[] = [];
  #replies: Reply[] = [];
  #lastReplyId: string | undefined;

  constructor(options: TapOptions, stored: string | undefined, former?: Conversation) {
    this.tap = createTap(options);
    this.#lastRead = this.#lastWritten = stored;
    this.#storedRevision = this.tap.status().revision;
    if (former) this.#holdsToRepeat = former.#held;
  }

  /** Takes note of what the store holds. `false` if someone else wrote it. */
  recognises(stored: string | undefined): boolean {
    if (stored !== undefined && stored !== this.#lastWritten && stored !== this.#lastRead) {
      return false;
    }
    // Our last write is missing: it expired, or its step was never committed.
    if (stored !== this.#lastWritten) this.#changed = true;
    this.#lastRead = stored;
    return true;
  }

  markChanged(): void {
    this.#changed = true;
  }

  /** The snapshot to write, if the store lacks it. If the write fails, the next read shows it. */
  takeSnapshot(): string | undefined {
    const { revision } = this.tap.status();
    if (this.storeFailure || (!this.#changed && revision === this.#storedRevision)) return;
    const snapshot = JSON.stringify(this.tap.snapshot());
    this.#storedRevision = revision;
    this.#changed = false;
    this.#held = [];
    if (snapshot === this.#lastRead && snapshot === this.#lastWritten) return;
    return (this.#lastWritten = snapshot);
  }

  request<Message>(messages: readonly Message[], given: Context): Message[] {
    let context = this.holdNext || this.storeFailure ? { ...given, hold: true } : given;
    if (context.serverHistory) context = this.#followReply(context);
    else this.#repeatHolds(messages, context);
    const outgoing = this.tap.onPreLlmRequest(messages, context);
    this.served = true;
    this.holdNext = false;
    if (this.storeFailure && !context.serverHistory) {
      this.#held.push({ number: this.tap.status().requests, length: messages.length });
    }
    return outgoing;
  }

  /** Takes a reply that the server keeps, so that the next request may not show it. */
  reply(reply: Reply, context: Context): void {
    this.#lastReplyId = reply.id;
    if (context.serverHistory) this.#readCalls(reply, context);
    // The next turn may follow this reply, with no history to count the idle requests from.
    else this.markChanged();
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
    for (const call of calls) this.tap.onToolCall(call, context);
  }

  /** A snapshot from before an outage would put a reminder into requests that went without. */
  #repeatHolds(messages: readonly unknown[], context: Context): void {
    for (const { number, length } of this.#holdsToRepeat.splice(0)) {
      if (number <= this.tap.status().requests || length > messages.length) continue;
      this.tap.onPreLlmRequest(messages.slice(0, length), { ...context, hold: true });
    }
  }
}
