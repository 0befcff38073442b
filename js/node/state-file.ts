import { existsSync } from "node:fs";
import { type Sharing, sharingOf } from "../companion/sharing.js";
import { type TapError, tapError } from "../errors.js";
import type { Tap } from "../types.js";
import { loadDecisions, saveDecision } from "./decisions.js";
import { readJson, writeJson, writeText } from "./files.js";
import type { Folder } from "./folder.js";
import { withLock } from "./lock.js";

/** Milliseconds for the request to leave before a write holds up the process. */
const HEAD_START = 100;
/** Milliseconds. Waiting for a lock holds up the whole process, and quotes can be stored later. */
const BACKGROUND_PATIENCE = 100;

/** Keeps one tap in step with a project's `state.json` and `decisions.json`. */
export class StateFile {
  /** Set when the program asks for something that only makes sense with stored state. */
  mayCreate = false;
  readonly #sharing: Sharing;
  #savedSummary: string;
  #hasHeard = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: Folder,
    private readonly tap: Tap,
  ) {
    this.#sharing = sharingOf(tap);
    this.#savedSummary = tap.summary().text;
  }

  /** Gives the tap what the files hold, and returns the state as it was read. */
  load(): unknown {
    const stored = readJson(this.folder.state);
    try {
      this.#sharing.call((core) => core.followProject(stored));
    } catch (error) {
      const { code, message } = error as TapError;
      throw code === "DISPOSED" ? error : tapError(code, `${this.folder.state}: ${message}`, error);
    }
    loadDecisions(this.tap, this.folder.decisions);
    return stored;
  }

  /** Loads, and stores the tap's changes to the project. After a fault they wait for the next. */
  sync(patience?: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      const { call } = this.#sharing;
      if (!this.mayCreate && !existsSync(this.folder.state)) return void this.load();
      // Most calls only read, which needs no lock.
      const hasUnshared = () => call((core) => core.hasUnshared());
      if (!hasUnshared()) this.load();
      if (hasUnshared()) {
        this.#write((stored) => call((core) => core.projectSnapshot(stored)), patience);
      }
    } catch (error) {
      const { code, message } = error as TapError;
      if (code !== "DISPOSED") this.#sharing.emit({ type: "project-error", message });
    }
  }

  /** Stores what a request brought from the person, once that request is on its way. */
  syncSoon(): void {
    const { listens, call } = this.#sharing;
    if (!listens || this.#timer || !call((core) => core.hasHeard())) return;
    this.#hasHeard = true;
    this.#timer = setTimeout(() => this.sync(BACKGROUND_PATIENCE), HEAD_START);
  }

  /** Does now what `syncSoon` has put off. */
  flush(): void {
    if (this.#hasHeard) this.sync();
  }

  /** Stores the conversation as well, and the tap's decision on `id` if one is named. */
  save(id?: string): void {
    withLock(this.folder.state, () => {
      // First, because loading takes that file as the last word.
      if (id !== undefined) saveDecision(this.tap, this.folder.decisions, id);
      this.#write(() => this.tap.snapshot());
      const { text } = this.tap.summary();
      if (text !== this.#savedSummary) writeText(this.folder.summary, text);
      this.#savedSummary = text;
    });
  }

  #write(snapshotFrom: (stored: unknown) => unknown, patience?: number): void {
    const write = () => {
      const snapshot = snapshotFrom(this.load());
      this.folder.keepPrivateFilesOutOfGit();
      writeJson(this.folder.state, snapshot);
      this.#sharing.call((core) => core.projectStored());
      this.#hasHeard = false;
    };
    withLock(this.folder.state, write, patience);
  }
}
