import type { Entry } from "../history/reader.js";

/** A message and the number of characters before it in the whole history. */
export interface Placed extends Entry {
  start: number;
}

const MAX_MESSAGES = 512;
const MAX_CHARS = 8_000_000;

/**
 * The recent end of a history. A tap keeps its counters and tasks when the oldest messages are
 * dropped, so a transcript of any length is replayed in the same memory and in linear time.
 */
export class Window {
  entries: Placed[] = [];
  /** The length of the whole history, dropped messages included. */
  end = 0;
  #prompt: Placed | undefined;
  #chars = 0;

  /** `keepsPrompt`: the person's latest message stays in view, as ephemeral mode writes to it. */
  constructor(private readonly keepsPrompt: boolean) {}

  push(entry: Entry): void {
    const placed = { ...entry, start: this.end };
    this.entries.push(placed);
    this.end += entry.chars;
    this.#chars += entry.chars;
    if (entry.kind === "prompt") this.#prompt = placed;
  }

  /** Drops about half when the window is full, but keeps some of the `seen` first entries. */
  slide(seen: number): boolean {
    if (this.entries.length <= MAX_MESSAGES && this.#chars <= MAX_CHARS) return false;
    // The tap finds its place by the first message, and replies are the least alike.
    const cut = this.entries.findIndex((entry, at) => at >= seen / 2 && entry.kind === "reply");
    if (cut < 1 || cut >= seen) return false;
    this.entries = this.entries.slice(cut);
    if (this.keepsPrompt && this.#prompt && !this.entries.includes(this.#prompt)) {
      this.entries.push(this.#prompt);
    }
    this.#chars = this.entries.reduce((sum, entry) => sum + entry.chars, 0);
    return true;
  }
}
