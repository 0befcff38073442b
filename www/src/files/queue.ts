/** Runs long jobs one after another, so that two drops, or a drop and a reset, never interleave. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();
  #stopping = new AbortController();

  run(job: (signal: AbortSignal) => Promise<unknown>): Promise<unknown> {
    const { signal } = this.#stopping;
    const result = this.#last.then(() => job(signal));
    this.#last = result.catch(() => {});
    return result;
  }

  /** Aborts the signal of every job given so far. */
  stop(): void {
    this.#stopping.abort();
    this.#stopping = new AbortController();
  }
}
