import type { Context, ToolCall } from "../../types.js";
import type { Block, LocalTap, Terms } from "./local-tap.js";
import type { Reply } from "./types.js";

/** Enough for the replies of a few sub-agents to pass by the one that matters. */
const REPLIES_KEPT = 4;
/** Bounds the size of the stored value. The oldest go first. */
const THREAD_REMINDERS_KEPT = 100;

/** A reply that the provider keeps, with its calls sorted. */
export interface KeptReply extends Pick<Reply, "id" | "takesOnlyResults"> {
  taskCalls: ToolCall[];
  /** Empty unless there are checks. */
  otherCalls: ToolCall[];
  /** The tools that items of the request added. */
  addedTools: readonly string[];
}

/** Fills in what a request does not show when the provider holds the history. */
export class HeldHistory {
  /** For the checks. These stay in memory, because a call's input may hold a secret. */
  #otherCalls: Pick<Reply, "id" | "calls">[] = [];

  constructor(private readonly local: LocalTap) {}

  /** Takes the reply to a request that had this `context`. */
  takeReply(reply: KeptReply, context: Context): void {
    const { notes } = this.local;
    const { id, taskCalls: calls } = reply;
    this.#noteTerms(reply, context);
    if (context.serverHistory || calls.length === 0) {
      notes.lastReplyId = id;
      this.#readCalls(calls, context);
    } else {
      // Only the next request tells whether they are needed, or whether its history shows them.
      notes.replies = [...(notes.replies ?? []), { id, calls }].slice(-REPLIES_KEPT);
    }
    // The next request may go to another worker, with no history to learn this from.
    if (typeof context.serverHistory !== "string") this.local.touch();
  }

  keepForChecks({ id, otherCalls: calls }: KeptReply): void {
    if (calls.length === 0) return;
    this.#otherCalls = [...this.#otherCalls, { id, calls }].slice(-REPLIES_KEPT);
  }

  /** Adds reminders to a request that holds only the new `messages`. */
  request<Message>(messages: readonly Message[], given: Context): Message[] {
    const { tap, notes } = this.local;
    const first = notes.replies?.find(({ id }) => id === given.serverHistory);
    if (first) this.#readCalls(first.calls, given);
    notes.replies = notes.replies?.filter((reply) => reply !== first);

    const followed = this.#followedId(given);
    const terms = this.#termsAfter(followed);
    const context = {
      ...given,
      // The id of the last reply tells a retry from a repeated message.
      serverHistory: followed ?? true,
      tools: given.tools && terms ? [...given.tools, ...terms.addedTools] : given.tools,
      hold: given.hold || terms?.takesOnlyResults,
    };
    // With its call before it, each result tells the checks whether that call ran, or failed.
    const calls = this.#otherCalls.find(({ id }) => id === followed)?.calls;
    if (calls) tap.onToolCall([messageWith(calls), ...messages], context);
    const outgoing = tap.onPreLlmRequest(messages, context);
    if (notes.hostInputWaits) this.#noteThreadReminder(messages, outgoing);
    return outgoing;
  }

  /**
   * Anthropic's tool runner starts each thread with the whole history. The tap rebuilds its own
   * reminders there, but not the host's texts, and Claude refuses a past that has changed.
   */
  restoreThreadReminders<Message>(messages: readonly Message[], outgoing: Message[]): Message[] {
    const { threadReminders } = this.local.notes;
    if (!threadReminders) return outgoing;
    const blocks = new Map(threadReminders.map(({ callId, block }) => [callId, block]));
    const originals = new Map(messages.map((message) => [answeredCall(message), message]));
    return outgoing.map((message) => {
      const callId = answeredCall(message);
      const block = callId && blocks.get(callId);
      if (!block) return message;
      const content = blocksOf(originals.get(callId));
      const isThere = content.some((one) => Object(one).text === Object(block).text);
      return { ...message, content: isThere ? content : [...content, block] };
    });
  }

  clear(): void {
    this.#otherCalls = [];
  }

  #noteThreadReminder(messages: readonly unknown[], outgoing: readonly unknown[]): void {
    if (outgoing.at(-1) === messages.at(-1)) return;
    const { notes } = this.local;
    notes.hostInputWaits = undefined;
    const callId = answeredCall(messages.at(-1));
    const block = blocksOf(outgoing.at(-1))[blocksOf(messages.at(-1)).length];
    if (!callId || !block) return;
    const all = [...(notes.threadReminders ?? []), { callId, block }];
    notes.threadReminders = all.slice(-THREAD_REMINDERS_KEPT);
  }

  #noteTerms({ id, addedTools, takesOnlyResults = false }: KeptReply, context: Context): void {
    const { notes } = this.local;
    const before = context.serverHistory ? this.#termsAfter(this.#followedId(context)) : undefined;
    const tools = [...new Set([...(before?.addedTools ?? []), ...addedTools])];
    if (!id || (tools.length === 0 && !takesOnlyResults)) return;
    const others = (notes.terms ?? []).filter((terms) => terms !== before);
    const terms = { replyId: id, addedTools: tools, takesOnlyResults };
    notes.terms = [...others, terms].slice(-REPLIES_KEPT);
    this.local.touch();
  }

  #termsAfter(replyId: string | undefined): Terms | undefined {
    return this.local.notes.terms?.find((terms) => terms.replyId === replyId);
  }

  /** A request to OpenAI's `conversation` does not name the reply that it follows. */
  #followedId({ serverHistory }: Context): string | undefined {
    return typeof serverHistory === "string" ? serverHistory : this.local.notes.lastReplyId;
  }

  #readCalls(calls: ToolCall[], context: Context): void {
    for (const call of calls) this.local.tap.onToolCall(call, context);
  }
}

/** The tap tells each message by its shape, so this one suits results in any format. */
const messageWith = (calls: ToolCall[]) => ({
  role: "assistant",
  tool_calls: calls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } })),
});

function blocksOf(message: unknown): Block[] {
  const { content } = Object(message);
  return Array.isArray(content) ? content : [];
}

function answeredCall(message: unknown): string | undefined {
  const [first] = blocksOf(message);
  return first?.type === "tool_result" ? first.tool_use_id : undefined;
}
