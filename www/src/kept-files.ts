import { PREFIX } from "./storage.js";

type Change = "written" | "forgotten";

/** What one view keeps over a reload. Cache storage takes large files, and sends nothing. */
export class KeptFiles {
  readonly #cacheName: string;
  /** Those that need not be written again. */
  #stored = new WeakSet<Blob>();
  readonly #otherTabs: BroadcastChannel;

  constructor(name = "") {
    this.#cacheName = PREFIX + name;
    this.#otherTabs = new BroadcastChannel(this.#cacheName);
  }

  /** A tab that did not follow the others would write its old state over theirs. */
  onElsewhere(change: Change, listener: () => unknown): void {
    this.#otherTabs.addEventListener("message", ({ data }) => data === change && listener());
  }

  tellOtherTabs(change: Change): void {
    this.#otherTabs.postMessage(change);
  }

  async get(name: string): Promise<Response | undefined> {
    try {
      return await caches.match(name, { cacheName: this.#cacheName });
    } catch {
      // Storage is turned off. The person hears of it at the first write.
      return undefined;
    }
  }

  async blob(name: string): Promise<Blob | undefined> {
    const blob = await (await this.get(name))?.blob();
    if (blob) this.#stored.add(blob);
    return blob;
  }

  /** Resolves to whether there was room. */
  async put(name: string, blob: Blob): Promise<boolean> {
    if (this.#stored.has(blob)) return true;
    try {
      await (await caches.open(this.#cacheName)).put(name, new Response(blob));
      this.#stored.add(blob);
      return true;
    } catch {
      return false;
    }
  }

  putJson(name: string, data: unknown): Promise<boolean> {
    return this.put(name, new Blob([JSON.stringify(data)]));
  }

  async forgetAllBut(names: string[]): Promise<void> {
    const cache = await caches.open(this.#cacheName);
    const wanted = new Set(names.map((name) => new Request(name).url));
    for (const request of await cache.keys()) {
      if (!wanted.has(request.url)) await cache.delete(request);
    }
  }

  async forget(): Promise<void> {
    this.#stored = new WeakSet();
    try {
      await caches.delete(this.#cacheName);
    } catch {
      // Storage is turned off, so it holds nothing.
    }
  }
}
