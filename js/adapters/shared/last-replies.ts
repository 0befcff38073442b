import type { LocalTap } from "./local-tap.js";
import type { MarkOf, ReplyMark } from "./types.js";

/** Enough for an agent that waits on a few sub-agents under its own key. */
const WAITING_AGENTS = 4;

/**
 * The newest replies of a conversation. A history that was cut down to its first message and its
 * newest step looks like a branch, but no branch can hold the reply that the model has just given.
 */
export class LastReplies {
  #marks: ReplyMark[] = [];

  constructor(private readonly local: LocalTap) {}

  /** Whether the newest reply in `history` is one that the model has just given. */
  areFollowedBy<Message>(history: readonly Message[], markOf: MarkOf<Message>): boolean {
    const followed = newestIn(history, markOf);
    if (followed === undefined) return false;
    const { notes } = this.local;
    if (notes.closingReply !== undefined && notes.closingReply === hashOf(followed)) {
      // Once the next turn has begun, a history that goes back to this reply is a rewind.
      notes.closingReply = undefined;
      this.local.touch();
      return true;
    }
    return this.#marks.some(({ value }) => value === followed);
  }

  /** Notes the `reply` to `history`. Gives it back if it can be told from the earlier replies. */
  add<Message>(reply: ReplyMark | undefined, history: readonly Message[], markOf: MarkOf<Message>) {
    const followed = newestIn(history, markOf);
    // Only a tool call can still be waiting for its next request.
    const waiting = this.#marks.filter(({ value, isCall }) => isCall && value !== followed);
    // A reused id or a repeated text would also be found after a rewind.
    const isNew = reply && !history.some((message) => markOf(message)?.value === reply.value);
    this.#marks = [...waiting, ...(isNew ? [reply] : [])].slice(-WAITING_AGENTS);
    return isNew ? reply : undefined;
  }

  /** Stores the reply that ended a turn, since another worker may serve the next turn. */
  store({ value }: ReplyMark): void {
    if (this.local.isProvisional) return;
    this.local.notes.closingReply = hashOf(value);
    this.local.touch();
  }

  clear(): void {
    this.#marks = [];
  }
}

/** The mark of a reply with this last call and this text. */
export function replyMark(callId: string | undefined, text: () => string): ReplyMark | undefined {
  const value = callId || text().trim();
  return value ? { value, isCall: Boolean(callId) } : undefined;
}

function newestIn<Message>(history: readonly Message[], markOf: MarkOf<Message>) {
  const newest = history.findLast(markOf);
  return newest && markOf(newest)?.value;
}

/** FNV-1a, which keeps the reply's words out of the store. Web Crypto has no synchronous hash. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return hash;
}
