import { createTap } from "../../index.js";
import type { Context, TapEvent } from "../../types.js";
import { Backlog } from "./backlog.js";
import { HeldHistory, type KeptReply } from "./held-history.js";
import { LastReplies } from "./last-replies.js";
import { LocalTap, type TapSetup } from "./local-tap.js";

/**
 * The kinds of reminder that no worker could rebuild from the history. Only the store knows where
 * they went, so they wait while it is down.
 */
const NEED_THE_STORE: (string | undefined)[] = ["compaction", "host", "continuation"];

/** One try at a change. It is dropped, events and all, if its write does not get through. */
export interface Attempt {
  /** The store has failed, so the change stays in memory for now. */
  readonly isOffline: boolean;
  events: TapEvent[];
  /** Whether to write the change. The change itself may set this to `false`. */
  commits: boolean;
  /** What to do once the change stands. */
  onSuccess?: () => void;
}

/** What an adapter keeps for one key. */
export class Conversation {
  readonly local: LocalTap;
  /** Updates, hints and `withTap` calls under way, which keep it from eviction. */
  uses = 0;
  /** After `forget`, work under way is not written, because the key may have a new conversation. */
  isForgotten = false;
  /** The last summary that was passed on for a hint. */
  summary: string | undefined;
  readonly lastReplies: LastReplies;
  readonly backlog = new Backlog();
  readonly #held: HeldHistory;
  readonly #setup: Omit<TapSetup, "onNews">;
  #attempt: Attempt | undefined;

  constructor(
    readonly key: string,
    setup: Omit<TapSetup, "onNews">,
  ) {
    this.#setup = setup;
    const { onEvent } = setup.options;
    const listen = (event: TapEvent) =>
      this.#attempt ? this.#attempt.events.push(event) : onEvent?.(event);
    this.local = new LocalTap({
      ...setup,
      options: { ...setup.options, onEvent: onEvent || setup.hasStore ? listen : undefined },
      onNews: (time) => this.#catchUp(time),
    });
    this.lastReplies = new LastReplies(this.local);
    this.#held = new HeldHistory(this.local);
  }

  /** Whether a reply, a tool call or a stop could only belong to a conversation that is over. */
  get isOver(): boolean {
    return this.local.hasEnded || this.local.notes.isErased === true;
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
    const { local } = this;
    if (local.hasEnded) {
      if (this.#continuesWith(messages, context)) local.hasEnded = false;
      else this.restart();
    }
    if (local.notes.isErased) {
      local.notes.isErased = undefined;
      local.touch();
    }
    if (local.source === "damaged") context = { ...context, hold: true };
    const outgoing = context.serverHistory
      ? this.#requestIncrement(messages, context, attempt)
      : this.#held.restoreThreadReminders(messages, this.#requestWhole(messages, context, attempt));
    this.backlog.clearHostCalls();
    // The id has to be stored before the reply comes, so that a late reply can be told by it.
    if (this.#setup.hasStore && local.id === undefined) local.touch();
    local.source = "request";
    return outgoing;
  }

  /** Takes a reply that the provider keeps, so that the next request may not show it. */
  reply(reply: KeptReply, context: Context, attempt: Attempt): void {
    const take = () => this.#held.takeReply(reply, context);
    take();
    if (context.serverHistory) this.#noteServerStep(take, attempt);
  }

  /** Remembers the calls of a reply that the provider keeps, until their results come. */
  keepForChecks(reply: KeptReply): void {
    this.#held.keepForChecks(reply);
  }

  restart(options?: { isErased: boolean }): void {
    this.local.restart(options);
    this.backlog.clear();
    this.summary = undefined;
    this.lastReplies.clear();
    this.#held.clear();
  }

  #requestWhole<Message>(messages: readonly Message[], context: Context, attempt: Attempt) {
    const { local } = this;
    const tryOut = () => this.#tryOut(messages, context).outgoing;
    const send = (hold: boolean | undefined) => {
      this.backlog.repeatQuietRequests(local.tap, messages, context, tryOut);
      return local.tap.onPreLlmRequest(messages, hold ? { ...context, hold } : context);
    };
    if (!this.#setup.hasStore) return send(false);

    if (local.isProvisional) local.undo();
    const counts = () => ({ ...local.tap.status(), seen: local.tap.summary().messages });
    const before = counts();
    const reminder = () => attempt.events.find(({ type }) => type === "reminder");
    let outgoing = send(attempt.isOffline && local.notes.hostInputWaits);
    if (attempt.isOffline && NEED_THE_STORE.includes(reminder()?.reason)) {
      local.undo();
      attempt.events = [];
      outgoing = send(true);
    }

    const { requests, revision, seen } = counts();
    const onlyWentBack = seen === before.seen && attempt.events.some(isRewind);
    if (onlyWentBack && !NEED_THE_STORE.includes(reminder()?.reason)) {
      // It may be an old request that was delayed. If it is a true rewind, the next one shows that.
      local.isProvisional = true;
      attempt.commits = false;
    } else if (attempt.isOffline) {
      if (requests > before.requests && !reminder()) this.backlog.noteQuiet(requests, messages);
    } else {
      if (revision !== before.revision && !context.hold) local.notes.hostInputWaits = undefined;
      attempt.onSuccess = () => this.backlog.clear();
    }
    return outgoing;
  }

  #requestIncrement<Message>(messages: readonly Message[], context: Context, attempt: Attempt) {
    const send = () => this.#held.request(messages, context);
    const outgoing = send();
    this.#noteServerStep(send, attempt);
    return outgoing;
  }

  #noteServerStep(repeat: () => unknown, attempt: Attempt): void {
    if (attempt.isOffline) this.backlog.noteServerStep(repeat);
    else attempt.onSuccess = () => this.backlog.clear();
  }

  /** Adds what this process saw and could not store to a snapshot that it has just opened. */
  #catchUp(time: number): void {
    const unheard: Attempt = { isOffline: true, events: [], commits: false };
    const repeat = () => [
      this.backlog.repeatServerSteps(time),
      this.backlog.repeatHostCalls(this.local.tap),
    ];
    if (this.during(unheard, repeat).includes(true)) this.local.keep();
  }

  /** Tells a stored value that expired from one that was deleted for the key's next user. */
  #continuesWith(messages: readonly unknown[], context: Context): boolean {
    if (context.serverHistory) return context.serverHistory === this.local.notes.lastReplyId;
    const { events, requests } = this.#tryOut(messages, context);
    const isBreak = ({ type, reason }: TapEvent) => type === "history" && reason !== "slide";
    // Two conversations may well open with the same words.
    return !events.some(isBreak) && requests > 1;
  }

  /** What a request would do, on a copy of the tap. */
  #tryOut(messages: readonly unknown[], context: Context) {
    const events: TapEvent[] = [];
    const snapshot = this.local.tap.snapshot();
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
