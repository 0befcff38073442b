import { createTap } from "../../index.js";
import type { Context, TapEvent, ToolCall } from "../../types.js";
import { Backlog } from "./backlog.js";
import { TapReplica, type TapSetup } from "./tap-replica.js";
import type { Reply } from "./types.js";

/**
 * Any worker rebuilds the other reminders from the history. Where these went is known only from the
 * store, so they wait until it is back.
 */
const NEED_THE_STORE: (string | undefined)[] = ["compaction", "host", "continuation"];

export type { Reply };

/** Enough for the first replies of a few sub-agents to pass by the one that matters. */
const REPLIES_KEPT = 4;

/** One try at a change. It is dropped, events and all, if its write does not get through. */
export interface Attempt {
  /** The store has failed, so the change stays in memory for now. */
  readonly isOffline: boolean;
  events: TapEvent[];
  /** Cleared by a change that is not to be written. */
  commits: boolean;
  /** What to do once the change stands. */
  onSuccess?: () => void;
}

/** What an adapter keeps for one key. */
export class Conversation {
  readonly replica: TapReplica;
  /** Updates, hints and `withTap` calls under way, which keep it from eviction. */
  uses = 0;
  /** What is still under way must not be written then, because the key may have a new user. */
  isForgotten = false;
  /** The last summary that was passed on for a hint. */
  summary: string | undefined;
  /** The calls that checks let run since the last request. A provider's history hides them. */
  unshownCalls: ToolCall[] = [];
  readonly #setup: Omit<TapSetup, "onNews">;
  readonly #backlog = new Backlog();
  #attempt: Attempt | undefined;

  constructor(
    readonly key: string,
    setup: Omit<TapSetup, "onNews">,
  ) {
    this.#setup = setup;
    const { onEvent } = setup.options;
    const listen = (event: TapEvent) =>
      this.#attempt ? this.#attempt.events.push(event) : onEvent?.(event);
    this.replica = new TapReplica({
      ...setup,
      options: { ...setup.options, onEvent: onEvent || setup.hasStore ? listen : undefined },
      onNews: (time) => this.#catchUp(time),
    });
  }

  /** Whether a reply, a tool call or a stop could only belong to a conversation that is over. */
  get isOver(): boolean {
    return this.replica.hasEnded || this.replica.notes.isErased === true;
  }

  /** Runs `change`, and gathers the tap's events in `attempt`. */
  during<Result>(attempt: Attempt, change: () => Result): Result {
    this.#attempt = attempt;
    try {
      return change();
    } finally {
      this.#attempt = undefined;
    }
  }

  request<Message>(messages: readonly Message[], context: Context, attempt: Attempt): Message[] {
    const { replica } = this;
    if (replica.hasEnded) {
      if (this.#continuesWith(messages, context)) replica.hasEnded = false;
      else this.restart();
    }
    if (replica.notes.isErased) {
      replica.notes.isErased = undefined;
      replica.touch();
    }
    if (replica.source === "damaged") context = { ...context, hold: true };
    const outgoing = context.serverHistory
      ? this.#requestIncrement(messages, context, attempt)
      : this.#requestWhole(messages, context, attempt);
    // The id has to be stored before the reply comes, so that a late reply can be told by it.
    if (this.#setup.hasStore && replica.id === undefined) replica.touch();
    replica.source = "request";
    return outgoing;
  }

  /** Takes a reply that the server keeps, so that the next request may not show it. */
  reply(reply: Reply, context: Context, attempt: Attempt): void {
    const { replica } = this;
    if (context.serverHistory) {
      const read = () => {
        replica.notes.lastReplyId = reply.id;
        this.#readCalls(reply, context);
      };
      read();
      this.#noteServerStep(read, attempt);
    } else if (reply.calls.length > 0) {
      // Only the next request tells whether they are needed, or whether its history shows them.
      replica.notes.replies = [...(replica.notes.replies ?? []), reply].slice(-REPLIES_KEPT);
    } else {
      replica.notes.lastReplyId = reply.id;
    }
    // The next request may go to another worker, with no history to learn this from.
    if (typeof context.serverHistory !== "string") replica.touch();
  }

  restart(options?: { isErased: boolean }): void {
    this.replica.restart(options);
    this.#backlog.clear();
    this.summary = undefined;
    this.unshownCalls = [];
  }

  #requestWhole<Message>(messages: readonly Message[], context: Context, attempt: Attempt) {
    const { replica } = this;
    const tryOut = () => this.#tryOut(messages, context).outgoing;
    const send = (hold: boolean | undefined) => {
      this.#backlog.repeatQuietRequests(replica.tap, messages, context, tryOut);
      return replica.tap.onPreLlmRequest(messages, hold ? { ...context, hold } : context);
    };
    if (!this.#setup.hasStore) return send(false);

    if (replica.isProvisional) replica.undo();
    const standing = () => ({ ...replica.tap.status(), seen: replica.tap.summary().messages });
    const before = standing();
    const reminder = () => attempt.events.find(({ type }) => type === "reminder");
    let outgoing = send(attempt.isOffline && replica.notes.hostInputWaits);
    if (attempt.isOffline && NEED_THE_STORE.includes(reminder()?.reason)) {
      replica.undo();
      attempt.events = [];
      outgoing = send(true);
    }

    const { requests, revision, seen } = standing();
    const onlyWentBack = seen === before.seen && attempt.events.some(isRewind);
    if (onlyWentBack && !NEED_THE_STORE.includes(reminder()?.reason)) {
      // It may be an old request that was delayed. If it is a true rewind, the next one shows that.
      replica.isProvisional = true;
      attempt.commits = false;
    } else if (attempt.isOffline) {
      if (requests > before.requests && !reminder()) this.#backlog.noteQuiet(requests, messages);
    } else {
      if (revision !== before.revision && !context.hold) replica.notes.hostInputWaits = undefined;
      attempt.onSuccess = () => this.#backlog.clear();
    }
    return outgoing;
  }

  #requestIncrement<Message>(messages: readonly Message[], context: Context, attempt: Attempt) {
    const { unshownCalls } = this;
    const send = () => {
      const following = this.#followReply(context);
      // With an output, the tap knows the call again if the request does show it.
      for (const call of unshownCalls)
        this.replica.tap.onToolCall({ ...call, output: "" }, context);
      return this.replica.tap.onPreLlmRequest(messages, following);
    };
    const outgoing = send();
    this.#noteServerStep(send, attempt);
    return outgoing;
  }

  #noteServerStep(repeat: () => unknown, attempt: Attempt): void {
    if (attempt.isOffline) this.#backlog.noteServerStep(repeat);
    else attempt.onSuccess = () => this.#backlog.clear();
  }

  #followReply(context: Context): Context {
    const { notes } = this.replica;
    const first = notes.replies?.find(({ id }) => id === context.serverHistory);
    if (first) this.#readCalls(first, context);
    notes.replies = notes.replies?.filter((reply) => reply !== first);
    // The id of the last reply tells a retry from a repeated message.
    if (context.serverHistory !== true) return context;
    return { ...context, serverHistory: notes.lastReplyId ?? true };
  }

  #readCalls({ calls }: Reply, context: Context): void {
    for (const call of calls) this.replica.tap.onToolCall(call, context);
  }

  /** Adds what this process saw during an outage to a snapshot from before it. */
  #catchUp(time: number): void {
    const unheard: Attempt = { isOffline: true, events: [], commits: false };
    if (this.during(unheard, () => this.#backlog.repeatServerSteps(time))) this.replica.keep();
  }

  /** Tells a stored value that expired from one that was deleted for the key's next user. */
  #continuesWith(messages: readonly unknown[], context: Context): boolean {
    if (context.serverHistory) return context.serverHistory === this.replica.notes.lastReplyId;
    const { events, requests } = this.#tryOut(messages, context);
    const isBreak = ({ type, reason }: TapEvent) => type === "history" && reason !== "slide";
    // Two conversations may well open with the same words.
    return !events.some(isBreak) && requests > 1;
  }

  /** What a request would do, on a copy of the tap. */
  #tryOut(messages: readonly unknown[], context: Context) {
    const events: TapEvent[] = [];
    const snapshot = this.replica.tap.snapshot();
    const copy = createTap({
      ...this.#setup.options,
      snapshot,
      onEvent: (one) => events.push(one),
    });
    try {
      const outgoing = copy.onPreLlmRequest(messages, context);
      return { outgoing, events, requests: copy.status().requests };
    } finally {
      copy.dispose();
    }
  }
}

const isRewind = ({ type, reason }: TapEvent) => type === "history" && reason === "rewind";
