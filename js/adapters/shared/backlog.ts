import type { Context, Tap } from "../../types.js";

/** Bounds the memory that a long outage takes. The oldest entries go first. */
const ENTRIES_KEPT = 256;

/**
 * What went on while the store was down. It is needed when the store comes back with a snapshot
 * that this process has not seen, and that replaces its own tap.
 */
export class Backlog {
  /** Requests that went out with no new reminder. */
  #quiet: { number: number; length: number }[] = [];
  /** Requests and replies of a history that the provider holds. None will be shown again. */
  #serverSteps: { time: number; repeat: () => unknown }[] = [];

  noteQuiet(number: number, { length }: readonly unknown[]): void {
    this.#quiet = [...this.#quiet, { number, length }].slice(-ENTRIES_KEPT);
  }

  /**
   * Holds back each reminder that `tap` would put into a request that went without. No other is
   * repeated, since the host's waiting texts would join the conversation there, in the past.
   */
  repeatQuietRequests(
    tap: Tap,
    messages: readonly unknown[],
    context: Context,
    tryOut: () => unknown[],
  ): void {
    let outgoing: unknown[] | undefined;
    for (const { number, length } of this.#quiet) {
      if (number <= tap.status().requests || length > messages.length) continue;
      outgoing ??= tryOut();
      // A message that gets no reminder comes back as the same object.
      const end = outgoing.indexOf(messages[length - 1]);
      if (end >= 0 && outgoing[end + 1] === messages[length]) continue;
      tap.onPreLlmRequest(messages.slice(0, length), { ...context, hold: true });
      outgoing = undefined;
    }
  }

  noteServerStep(repeat: () => unknown): void {
    this.#serverSteps = [...this.#serverSteps, { time: Date.now(), repeat }].slice(-ENTRIES_KEPT);
  }

  /** Repeats those that came after a snapshot was written, and says whether there were any. */
  repeatServerSteps(written: number): boolean {
    const missed = this.#serverSteps.filter(({ time }) => time >= Math.floor(written));
    for (const { repeat } of missed) repeat();
    return missed.length > 0;
  }

  clear(): void {
    this.#quiet = [];
    this.#serverSteps = [];
  }
}
