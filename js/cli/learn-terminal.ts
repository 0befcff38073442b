import { createInterface, type Interface } from "node:readline";
import { setImmediate, setTimeout } from "node:timers/promises";
import { printable } from "./printable.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const TYPED_AHEAD_MS = 50;

const isInteractive = () => Boolean(process.stdin.isTTY && process.stdout.isTTY);

/** Questions, progress and Ctrl-C for one run of `learn`. */
export class Terminal {
  readonly #stopping = new AbortController();
  readonly #stop = () => this.#stopping.abort();
  #input: { reader: Interface; lines: AsyncIterator<string> } | undefined;
  #hasProgress = false;
  #hasRested = false;

  /** Fires when the person stops the run. */
  readonly signal = this.#stopping.signal;

  constructor() {
    // Only once, so that a second Ctrl-C ends the process whatever it is doing.
    SIGNALS.forEach((name) => process.once(name, this.#stop));
    this.signal.addEventListener("abort", () => this.#input?.reader.close());
  }

  /** One line on standard error that the next replaces. A log gets none. */
  progress(text: string): void {
    if (!process.stderr.isTTY) return;
    if (text || this.#hasProgress) process.stderr.write(`\r\x1b[K${text}`);
    this.#hasProgress = text !== "";
  }

  /** A line on standard error, which leaves standard output to the results. */
  tell(text: string): void {
    this.progress("");
    console.error(printable(text));
  }

  /** The line typed, starting from `draft`, or `undefined` at the end of input. */
  async ask(question: string, draft = ""): Promise<string | undefined> {
    this.signal.throwIfAborted();
    const { reader, lines } = (this.#input ??= await this.#open());
    // Piped answers may still be waiting after the input has ended.
    if (reader.terminal && !process.stdin.readableEnded) {
      reader.setPrompt(question);
      reader.prompt();
      reader.write(draft);
    } else process.stdout.write(question);
    const { value } = (await lines.next()) as { value?: string };
    if (!reader.terminal || value === undefined) console.log();
    this.signal.throwIfAborted();
    return value?.trim();
  }

  /** Asks until the answer starts just one of `words`. A bare Enter means `usual`. */
  async choose<Word extends string>(question: string, words: Word[], usual: Word) {
    for (;;) {
      // An input method may still be in full-width mode.
      const answer = (await this.ask(question))?.normalize("NFKC").toLowerCase();
      if (!answer) return answer === undefined ? undefined : usual;
      const [word, other] = words.filter((word) => word.startsWith(answer));
      if (word && !other) return word;
    }
  }

  /** Leaves the keyboard alone until the next question, so that no stray key answers it. */
  rest(): void {
    if (!isInteractive()) return;
    this.#hasRested = true;
    this.#input?.reader.close();
    this.#input = undefined;
  }

  close(): void {
    this.progress("");
    this.#input?.reader.close();
    SIGNALS.forEach((name) => process.off(name, this.#stop));
  }

  async #open() {
    const terminal = isInteractive();
    const reader = createInterface({ input: process.stdin, output: process.stdout, terminal });
    reader.on("SIGINT", this.#stop);
    if (this.#hasRested) {
      // The terminal has kept what was typed meanwhile, and hands it over now.
      await setTimeout(TYPED_AHEAD_MS);
      await setImmediate();
      reader.write("", { ctrl: true, name: "u" });
      this.signal.throwIfAborted();
    }
    return { reader, lines: reader[Symbol.asyncIterator]() };
  }
}
