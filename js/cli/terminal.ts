/** All that a command asks the person, at a keyboard or through a pipe. */

import { createInterface, type Interface, type Key } from "node:readline";
import { setImmediate, setTimeout } from "node:timers/promises";
import { styleText } from "node:util";
import { isCancel, TextPrompt } from "@clack/core";
import { printable } from "./printable.js";

export const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const TYPED_AHEAD_MS = 50;

/** One line of results on standard output. */
export function say(line = "", style?: Parameters<typeof styleText>[0]): void {
  const text = printable(line);
  const hasColours = process.stdout.isTTY && process.stdout.hasColors();
  console.log(style && hasColours ? styleText(style, text) : text);
}

/** An answer as a keyword. An input method may still be in full-width mode. */
export const keyword = (answer: string) =>
  answer
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^はい$/, "yes")
    .replace(/^いいえ$/, "no");

/** Questions, progress and Ctrl-C for one run of a command. */
export class Terminal {
  readonly #stopping = new AbortController();
  readonly #stop = () => this.#stopping.abort();
  #pipe: { reader: Interface; lines: AsyncIterator<string> } | undefined;
  #hasProgress = false;
  #hasRested = true;

  /** Fires when the person stops the run. */
  readonly signal = this.#stopping.signal;
  /** Whether a person is at a keyboard. If not, the answers are the lines of standard input. */
  readonly isInteractive = Boolean(process.stdin.isTTY && process.stdout.isTTY);

  constructor() {
    // Each signal is caught only once, so that a second Ctrl-C ends the process whatever it is doing.
    SIGNALS.forEach((name) => process.once(name, this.#stop));
    this.signal.addEventListener("abort", () => this.#pipe?.reader.close());
  }

  /** One line on standard error that the next replaces. A log gets it only if `isLogged`. */
  progress(text: string, { isLogged = false } = {}): void {
    if (!process.stderr.isTTY) return isLogged ? this.tell(text) : undefined;
    if (text || this.#hasProgress) process.stderr.write(`\r\x1b[K${text}`);
    this.#hasProgress = text !== "";
  }

  /** Names a command or an option that the person may want next. */
  advise(line: string): void {
    say(line, "dim");
  }

  /** A line on standard error, which leaves standard output to the results. */
  tell(text: string): void {
    this.progress("");
    console.error(printable(text));
  }

  /** The line typed, starting from `draft`. The end of input, Ctrl-D and Esc give `undefined`. */
  async ask(question: string, draft = ""): Promise<string | undefined> {
    this.signal.throwIfAborted();
    this.progress("");
    const answer = this.isInteractive
      ? await this.#typed(printable(question), printable(draft))
      : await this.#piped(printable(question));
    this.signal.throwIfAborted();
    return answer?.trim();
  }

  /** Asks until the answer starts one of `words`, and gives the first. A bare Enter means `usual`. */
  async choose<Word extends string>(question: string, words: readonly Word[], usual: Word) {
    for (;;) {
      const answer = await this.ask(question);
      if (!answer) return answer === undefined ? undefined : usual;
      const word = words.find((word) => word.startsWith(keyword(answer)));
      if (word) return word;
    }
  }

  /** Call it before a wait, so that no key pressed meanwhile answers the next question. */
  rest(): void {
    this.#hasRested = true;
  }

  close(): void {
    this.progress("");
    this.#pipe?.reader.close();
    SIGNALS.forEach((name) => process.off(name, this.#stop));
  }

  async #piped(question: string): Promise<string | undefined> {
    if (!this.#pipe) {
      const reader = createInterface({ input: process.stdin, crlfDelay: Infinity });
      this.#pipe = { reader, lines: reader[Symbol.asyncIterator]() };
    }
    process.stdout.write(question);
    const { value } = (await this.#pipe.lines.next()) as { value?: string };
    console.log();
    return value;
  }

  async #typed(question: string, draft: string): Promise<string | undefined> {
    if (this.#hasRested) await dropTypedAhead();
    this.#hasRested = false;
    this.signal.throwIfAborted();
    const ended = new AbortController();
    const end = () => ended.abort();
    const prompt = new TextPrompt({
      signal: ended.signal,
      initialUserInput: draft,
      render() {
        return question + (this.state === "cancel" ? this.userInput : this.userInputWithCursor);
      },
    });
    // The library takes Ctrl-C for Esc, and knows neither Ctrl-D nor a line feed as Enter.
    let isStopped = false;
    const onKey = (_: unknown, key: Key) => {
      if (key.name === "enter") key.name = "return";
      if (key.ctrl && key.name === "c") isStopped = true;
      if (key.ctrl && key.name === "d" && !prompt.userInput) key.name = "escape";
    };
    process.stdin.on("keypress", onKey);
    this.signal.addEventListener("abort", end);
    const answer = await prompt.prompt();
    this.signal.removeEventListener("abort", end);
    process.stdin.off("keypress", onKey);
    if (isStopped) this.#stop();
    return isCancel(answer) ? undefined : answer;
  }
}

/** Runs a command's `work`, and gives its exit code: 130 if the person stopped it. */
export async function withTerminal(
  work: (terminal: Terminal) => Promise<number>,
  terminal = new Terminal(),
) {
  try {
    const exitCode = await work(terminal);
    return terminal.signal.aborted ? 130 : exitCode;
  } catch (error) {
    if (terminal.signal.aborted) return 130;
    terminal.tell(`shouldertap: ${(error as Error).message}`);
    return 1;
  } finally {
    terminal.close();
  }
}

/** The terminal keeps what is typed while nothing reads it, and hands it to the next reader. */
async function dropTypedAhead(): Promise<void> {
  const reader = createInterface({ input: process.stdin, terminal: true });
  reader.on("SIGINT", () => process.emit("SIGINT"));
  await setTimeout(TYPED_AHEAD_MS);
  await setImmediate();
  reader.close();
}
