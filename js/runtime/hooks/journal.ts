// A conversation's state is the list of what its hooks learnt, to which each hook appends a line.
// So parallel hooks need no lock: each works out the same state from the lines before its own.
// The checkpoint only saves time, and any one that was written, or none, gives the same result.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import type { Snapshot } from "../../types.js";
import { fileNameOf, statePath } from "../places.js";
import { appendLine, changedAt, parseLines, PRIVATE, readFrom, readState } from "../state-files.js";
import { unique } from "./protocol.js";

/** The state after the journal's first `length` bytes, with whatever else the core keeps. */
export interface Checkpoint {
  length: number;
  snapshot?: Snapshot;
  /** The state of the checks, in a journal that serves checks. */
  watch?: unknown;
  readFrom?: number | undefined;
}

export const START: Checkpoint = { length: 0 };

/** What one run of a hook learnt. */
interface Line {
  /** The core's reading of its events. */
  facts?: unknown;
  /** Where the next reading of the transcript starts. */
  readFrom?: number | undefined;
  /** The log has been told that the checkpoint is from a later release. */
  isLaterTold?: true;
}

const linesIn = (bytes: Buffer) => parseLines<Line>(bytes.toString());

export class Journal {
  readonly #lines: string;
  readonly #checkpoint: string;
  /** The checkpoint. It is read before this hook adds its line, so it cannot lie past that line. */
  readonly start: Checkpoint;

  constructor(host: string, conversation: string) {
    const path = statePath("conversations", `${host}-${fileNameOf(conversation)}`);
    [this.#lines, this.#checkpoint] = [`${path}.jsonl`, `${path}.json`];
    this.start = (this.isNew ? undefined : readState<Checkpoint>(this.#checkpoint)) ?? START;
  }

  get isNew(): boolean {
    return !existsSync(this.#lines);
  }

  /** Where the last hook left off in the transcript. */
  readFrom(): number {
    const since = linesIn(readFrom(this.#lines, this.start.length));
    return [this.start, ...since].findLast((it) => it.readFrom !== undefined)?.readFrom ?? 0;
  }

  /** Gives the lines since `start`, with `learnt` last, and the length up to there. */
  add(learnt: Line): { since: Line[]; length: number } {
    const line = { ...learnt, run: unique() };
    appendLine(this.#lines, line);
    const bytes = readFrom(this.#lines, this.start.length);
    const mark = `"run":"${line.run}"}`;
    const end = bytes.indexOf(mark) + mark.length;
    if (end < mark.length) {
      this.save(START);
      throw new Error(`${this.#lines} was cut short, and is read anew from here on`);
    }
    return { since: linesIn(bytes.subarray(0, end)), length: this.start.length + end };
  }

  upTo(length: number): Line[] {
    return linesIn(readFrom(this.#lines, 0).subarray(0, length));
  }

  /** A checkpoint that two hooks wrote at once does not parse, and so counts as none. */
  save(checkpoint: Checkpoint = START): void {
    writeFileSync(this.#checkpoint, JSON.stringify(checkpoint), PRIVATE);
  }
}

const KEPT_MS = 90 * 24 * 60 * 60 * 1000;

/** A conversation that is resumed after it was forgotten has its list read from its transcript. */
export function forgetOldConversations(): void {
  const folder = statePath("conversations");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = statePath("conversations", name);
    if (Date.now() - changedAt(path) > KEPT_MS) rmSync(path, { force: true });
  }
}
