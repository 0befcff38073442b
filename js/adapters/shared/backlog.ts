import type { Context, Tap } from "../../types.js";

/** Bounds the memory that a long outage takes. The oldest entries go first. */
const ENTRIES_KEPT = 256;

/**
 * What this process could not store, because the store was down or a checkpoint takes writes only
 * during a run. It is needed when a snapshot that the process has not seen replaces its own tap.
 */
export class Backlog {
  /** Requests that went out with no new reminder. */
  #quiet: { number: number; length: number }[] = [];
  /** Requests and replies of a history that the provider holds. None will be shown again. */
  #serverSteps: { time: number; repeat: () => unknown }[] = [];
  /** Changes from `withTap` that wait for the host's next checkpoint. */
  #hostCalls: ((tap: Tap) => unknown)[] = [];

  noteQuiet(number: number, { length }: readonly unknown[]): void {
    this.#quiet = [...this.#quiet, { number, length }].slice(-ENTRIES_KEPT);
  }

  /**
   * Keeps `tap` from adding a reminder to a request that has already gone out without one. Other
   * requests are not repeated, since they would take the host's waiting texts into the past.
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

  /**
   * Repeats the steps that came after a snapshot was `written`, and says whether there were any.
   */
  repeatServerSteps(written: number): boolean {
    const missed = this.#serverSteps.filter(({ time }) => time >= Math.floor(written));
    for (const { repeat } of missed) repeat();
    return missed.length > 0;
  }

  noteHostCalls(calls: ((tap: Tap) => unknown)[]): void {
    this.#hostCalls = [...this.#hostCalls, ...calls].slice(-ENTRIES_KEPT);
  }

  /** Says whether there were any calls to repeat. */
  repeatHostCalls(tap: Tap): boolean {
    for (const repeat of this.#hostCalls) repeat(tap);
    return this.#hostCalls.length > 0;
  }

  clearHostCalls(): void {
    this.#hostCalls = [];
  }

  clear(): void {
    this.clearHostCalls();
    this.#quiet = [];
    this.#serverSteps = [];
  }
}
