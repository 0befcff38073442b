/** Where a list went unwritten, and whether it then turned out to be stale. */

import type { Task } from "../types.js";

/** A run of requests with an open task, up to the one whose reply wrote the list, or to the end. */
export interface Gap {
  first: number;
  last: number;
  /** It ended with two or more tasks closed at once, or with the list abandoned. A proxy. */
  stale: boolean;
}

export const holds = ({ first, last }: Gap, request: number) => first <= request && request <= last;

export class Gaps {
  readonly all: Gap[] = [];
  #lastWrite = 0;
  /** By subject, since the ids of a list that is written whole are only places in it. */
  #open: string[] = [];
  /** The gap that the latest writes ended, with what was open during it. */
  #ended: { gap: Gap; wasOpen: string[] } | undefined;

  /** Takes the open tasks after the reply to `request` has written the list. */
  wrote(request: number, open: Task[]): void {
    if (request > this.#lastWrite + 1) {
      const gap = this.#add(request, false);
      this.#ended = gap && { gap, wasOpen: this.#open };
    }
    [this.#lastWrite, this.#open] = [request, open.map(({ subject }) => subject)];
    // Tools that close one task a call catch up over several replies in a row.
    if (this.#ended) {
      const stillOpen = new Set(this.#open);
      this.#ended.gap.stale = this.#ended.wasOpen.filter((it) => !stillOpen.has(it)).length >= 2;
    }
  }

  end(requests: number, open: Task[]): void {
    if (requests > this.#lastWrite) this.#add(requests, open.length > 0);
  }

  #add(last: number, stale: boolean): Gap | undefined {
    if (this.#open.length === 0) return undefined;
    const gap = { first: this.#lastWrite + 1, last, stale };
    this.all.push(gap);
    return gap;
  }
}
