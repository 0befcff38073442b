/** A project's memory on disk: reading all of it, and saving a change safely. */

import type { AcceptOptions, Companion, MemoryChange } from "../../companion/types.js";
import { tapError } from "../../errors.js";
import { readText, writeText } from "../files.js";
import { withLock } from "../lock.js";
import { HOST_NAMES } from "./hosts.js";
import { type MemoryNote, notesOn } from "./notes.js";
import { type MemoryOptions, MemorySet } from "./set.js";

export type { HostName } from "./hosts.js";
export type { MemoryNote, MemoryOptions };

/** A change to one memory file that has not been made. */
export interface FileChange extends MemoryChange {
  file: string;
  notes: MemoryNote[];
}

type Previewer = Pick<Companion, "previewAccept">;

/** Each member looks at the files afresh. */
export class ProjectMemory {
  readonly #open: () => MemorySet;

  /** `root` is the real path of the project folder. */
  constructor(root: string, options: MemoryOptions = {}) {
    if (options.host !== undefined && !HOST_NAMES.includes(options.host)) {
      throw tapError("INVALID_OPTION", `host must be one of ${HOST_NAMES.join(", ")}`);
    }
    this.#open = () => new MemorySet(root, options);
  }

  /** The file that a rule goes to. It need not exist yet. */
  get file(): string {
    return this.#open().file;
  }

  /** The text of every memory file, that file's first. */
  text(): string {
    return this.#open().text();
  }

  async preview(tap: Previewer, id: string, given?: AcceptOptions): Promise<FileChange> {
    for (;;) {
      const { change, before } = await this.#plan(tap, id, given);
      if (holds(change.file, before)) return change;
    }
  }

  /** Writes the change, and gives the options with which the tap accepts just that change. */
  async save(tap: Previewer, id: string, given?: AcceptOptions): Promise<AcceptOptions> {
    for (;;) {
      const { change, before } = await this.#plan(tap, id, given);
      const { file, memory, notes } = change;
      const refusal = notes.find((note) => note.refuses);
      if (refusal) throw tapError("INVALID_INPUT", refusal.message);
      const isSaved = withLock(file, () => {
        // Wording a rule can take a model seconds, and others may have changed the file.
        if (!holds(file, before)) return false;
        if (memory !== before) writeText(file, memory);
        return true;
      });
      if (isSaved) return { ...given, memory: before };
    }
  }

  async #plan(tap: Previewer, id: string, given?: AcceptOptions) {
    const set = this.#open();
    const before = set.reading.texts.get(set.file) ?? "";
    const change = await tap.previewAccept(id, { ...given, memory: before });
    const notes = change.memory === before ? [] : notesOn(set, change.memory);
    return { before, change: { ...change, file: set.file, notes } };
  }
}

const holds = (file: string, text: string) => (readText(file) ?? "") === text;
