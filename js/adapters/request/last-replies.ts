import { Recent } from "../shared/recent.js";

/** What a reply is known by when it comes back in a history. */
export interface ReplyMark {
  /** The id of its last tool call, or else its text. */
  value: string;
  isCall: boolean;
}

/** Enough for an agent that waits on a few sub-agents under its own key. */
const WAITING_AGENTS = 4;

/**
 * The newest replies of each conversation. A history that was cut down to its first message and its
 * newest step looks like a branch, but no branch can hold the reply that the model has just given.
 */
export class LastReplies {
  readonly #byKey: Recent<ReplyMark[]>;

  constructor(conversations: number | undefined) {
    this.#byKey = new Recent(conversations);
  }

  /** `history` is what the request shows, and `markOf` knows which of its messages are replies. */
  follow<Message>(
    key: string | undefined,
    history: readonly Message[],
    markOf: (message: Message) => ReplyMark | undefined,
  ): { goesOn: boolean; replied(reply: ReplyMark | undefined): void } {
    if (key === undefined) return { goesOn: false, replied() {} };
    const newest = history.findLast(markOf);
    const followed = newest && markOf(newest)?.value;
    return {
      goesOn: this.#byKey.get(key)?.some(({ value }) => value === followed) ?? false,
      replied: (reply) => {
        // Only a tool call can still be waiting for its next request.
        const waiting = (this.#byKey.get(key) ?? []).filter(
          ({ value, isCall }) => isCall && value !== followed,
        );
        // A reused id or a repeated text would also be found after a rewind.
        const isNew = reply && !history.some((message) => markOf(message)?.value === reply.value);
        this.#byKey.set(key, [...waiting, ...(isNew ? [reply] : [])].slice(-WAITING_AGENTS));
      },
    };
  }
}

/** The mark of a reply with this last call and this text. */
export function replyMark(callId: string | undefined, text: () => string): ReplyMark | undefined {
  const value = callId || text().trim();
  return value ? { value, isCall: Boolean(callId) } : undefined;
}
