const MEGABYTE = 1_000_000;
/** A smaller file is read too quickly to need progress. */
const STEP_BYTES = 20 * MEGABYTE;

/** Progress on standard error: one line rewritten on a terminal, a line for each step in a log. */
export class Progress {
  #next = STEP_BYTES;
  #onScreen = false;

  /** `total` is 0 for a pipe. */
  constructor(
    private readonly name: string,
    private readonly total: number,
  ) {}

  update = (bytes: number): void => {
    if (bytes < this.#next) return;
    const { isTTY } = process.stderr;
    this.#next = bytes + (isTTY ? MEGABYTE : Math.max(STEP_BYTES, this.total / 10));
    const share = this.total > 0 ? ` (${Math.floor((100 * bytes) / this.total)}%)` : "";
    const read = `${Math.round(bytes / MEGABYTE)} MB read${share}`;
    this.clear();
    process.stderr.write(isTTY ? read : `${this.name}: ${read}\n`);
    this.#onScreen = isTTY;
  };

  /** Call before printing anything else. */
  clear(): void {
    if (!this.#onScreen) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
    this.#onScreen = false;
  }
}
