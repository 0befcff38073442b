/** How one of the host's functions ended. */
export type Ending =
  | { how: "returned"; value: unknown }
  | { how: "threw"; value: string; cause: unknown }
  | { how: "timeout"; value?: undefined };

/** Waits for the host's functions, each for a limited time. */
export class Waiting {
  closed = false;
  #open: Set<AbortController> | undefined;

  /** Never rejects, and settles in time even if `work` ignores its signal. */
  async for(milliseconds: number, work: (signal: AbortSignal) => unknown): Promise<Ending> {
    const controller = new AbortController();
    const { signal } = controller;
    const open = (this.#open ??= new Set()).add(controller);
    const late = () => controller.abort(new DOMException("No answer in time", "TimeoutError"));
    const timer = setTimeout(late, milliseconds);
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    try {
      const value = await Promise.race([aborted, work(signal)]);
      return signal.aborted ? { how: "timeout" } : { how: "returned", value };
    } catch (cause) {
      return signal.aborted ? { how: "timeout" } : { how: "threw", value: messageOf(cause), cause };
    } finally {
      clearTimeout(timer);
      open.delete(controller);
    }
  }

  close(): void {
    this.closed = true;
    this.#open?.forEach((controller) => controller.abort());
  }
}

function messageOf(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown);
  } catch {
    // A revoked proxy, or an object without a prototype, has no words.
    return "";
  }
}
