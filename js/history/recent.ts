/** The room for items. It exceeds any model's context, and so all that a compaction can keep. */
const MAX_CHARS = 8_000_000;
/** What an item takes beside its text, so that many small ones fill the room too. */
const OVERHEAD = 1000;

/** The latest items of a history, by the agent's ids, for a compaction that keeps some of them. */
export class Recent<Item extends { chars: number }> {
  #items = new Set<{ id: unknown; item: Item }>();
  #chars = 0;

  add(id: unknown, item: Item): void {
    this.#items.add({ id, item });
    this.#chars += item.chars + OVERHEAD;
    for (const oldest of this.#chars > MAX_CHARS ? this.#items : []) {
      this.#items.delete(oldest);
      if ((this.#chars -= oldest.item.chars + OVERHEAD) <= MAX_CHARS / 2) break;
    }
  }

  /** The items from the one with that id on. */
  from(id: unknown): Item[] {
    const items = [...this.#items];
    const start = id === undefined ? -1 : items.findIndex((it) => it.id === id);
    return start < 0 ? [] : items.slice(start).map(({ item }) => item);
  }
}
