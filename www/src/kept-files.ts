import { PREFIX, readStored, writeStored } from "./storage.js";

type Change = "written" | "forgotten";

/** What one view keeps over a reload. Cache storage takes large files, and sends nothing. */
export class KeptFiles {
  readonly #cacheName: string;
  readonly #choiceName: string;
  /** The blobs that need not be written again. */
  #stored = new WeakSet<Blob>();
  readonly #otherTabs: BroadcastChannel;

  constructor(name = "") {
    this.#cacheName = PREFIX + name;
    this.#choiceName = `${name}chosen`;
    this.#otherTabs = new BroadcastChannel(this.#cacheName);
  }

  /** The id of what the view showed last. */
  get chosen(): string {
    return readStored(this.#choiceName) ?? "";
  }

  set chosen(id: string) {
    try {
      writeStored(this.#choiceName, id);
    } catch {
      // The view already says when storage is full or turned off.
    }
  }

  /** Runs `job` while no other tab does. Where there are no locks, there is no Cache storage. */
  async inTurn(job: () => Promise<void>): Promise<void> {
    let hasStarted = false;
    try {
      await navigator.locks.request(this.#cacheName, () => {
        hasStarted = true;
        return job();
      });
    } catch (error) {
      if (hasStarted) throw error;
      await job();
    }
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
      localStorage.removeItem(PREFIX + this.#choiceName);
      await caches.delete(this.#cacheName);
    } catch {
      // Storage is turned off, so it holds nothing.
    }
  }
}
