/** A map that drops the entry written longest ago once it is full. */
export class Recent<Value> extends Map<string, Value> {
  readonly #capacity: number;

  constructor(capacity = 1000) {
    super();
    this.#capacity = capacity;
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    for (const oldest of this.keys()) {
      if (this.size < this.#capacity) break;
      this.delete(oldest);
    }
    return super.set(key, value);
  }
}
