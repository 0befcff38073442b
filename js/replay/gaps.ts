/** Where a list went unwritten, and whether it then turned out to be stale. */

import type { Task } from "../types.js";

/** A run of requests with an open task, up to the one whose reply wrote the list, or to the end. */
export interface Gap {
  first: number;
  last: number;
  /** It ended with two or more tasks closed at once, or with the list abandoned. A proxy. */
  stale: boolean;
  /** The provider's id of the call that it follows. A fork's copy of the gap has the same one. */
  after?: string;
}

export const holds = ({ first, last }: Gap, request: number) => first <= request && request <= last;

/** A write, or the list that a rewind went back to. */
interface List {
  request: number;
  /** The open tasks' subjects. The ids of a list that is written whole are only places in it. */
  open: string[];
  call?: string | undefined;
}

/** How many earlier lists are kept for a rewind to go back to. */
const MAX_LISTS = 1000;

export class Gaps {
  readonly all: Gap[] = [];
  #lists: List[] = [];
  /** The gap that the latest writes ended, with what was open during it. */
  #ended: { gap: Gap; wasOpen: string[] } | undefined;

  get #list(): List {
    return this.#lists.at(-1) ?? { request: 0, open: [] };
  }

  get hasOpenTask(): boolean {
    return this.#list.open.length > 0;
  }

  /** Takes the open tasks after the reply to `request` has written the list. */
  wrote(request: number, tasks: Task[], call: string | undefined): void {
    if (request > this.#list.request + 1) {
      const gap = this.#add(request, false);
      this.#ended = gap && { gap, wasOpen: this.#list.open };
    }
    const open = tasks.map(({ subject }) => subject);
    if (this.#lists.push({ request, open, call }) > MAX_LISTS) this.#lists.shift();
    // Tools that close one task a call catch up over several replies in a row.
    if (this.#ended) {
      const stillOpen = new Set(open);
      this.#ended.gap.stale = this.#ended.wasOpen.filter((it) => !stillOpen.has(it)).length >= 2;
    }
  }

  /** The requests after `kept`, up to `requests`, were taken back, and left nothing stale. */
  rewound(kept: number, requests: number): void {
    this.end(requests, false);
    for (const gap of this.all) gap.stale &&= gap.last <= kept;
    // Some agents keep their tasks outside the conversation, where what was closed stays closed.
    const latest = new Set(this.#list.open);
    this.#lists = this.#lists.filter(({ request }) => request <= kept);
    this.#lists.push({ request: requests, open: this.#list.open.filter((it) => latest.has(it)) });
    this.#ended = undefined;
  }

  end(requests: number, isAbandoned: boolean): void {
    if (requests > this.#list.request) this.#add(requests, isAbandoned);
  }

  #add(last: number, stale: boolean): Gap | undefined {
    if (!this.hasOpenTask) return undefined;
    const { request, call } = this.#list;
    const gap = { first: request + 1, last, stale, ...(call && { after: call }) };
    this.all.push(gap);
    return gap;
  }
}
