import { tapError } from "../../errors.js";
import type { Pool } from "./pool.js";

/** Tells the host of requests that an adapter cannot serve. A cause recurs, so it is told once. */
export class Notices {
  readonly #pool: Pool;
  readonly #told = new Set<string>();

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  /**
   * `problem` is a fixed sentence. Whatever differs from one request to the next is the `cause`.
   */
  unreadable(problem: string, cause?: unknown): void {
    if (!this.#isNew(problem)) return;
    this.#pool.fault(undefined, "request", tapError("INVALID_INPUT", problem, cause));
  }

  skipped(reason: "signed-body" | "unknown-endpoint"): void {
    if (this.#isNew(reason)) this.#pool.emit({ type: "skipped", reason, key: undefined });
  }

  #isNew(notice: string): boolean {
    return this.#told.size < this.#told.add(notice).size;
  }
}
