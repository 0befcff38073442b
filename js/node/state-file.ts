import { existsSync, rmSync } from "node:fs";
import { type Internals, internalsOf } from "../companion/internals.js";
import type { HintRecord } from "../companion/types.js";
import { type TapError, tapError } from "../errors.js";
import type { SharedProject } from "../project.js";
import type { Tap } from "../types.js";
import { readJson, readText, writeJson, writeText } from "./files.js";
import type { Folder } from "./folder.js";
import { withLock } from "./lock.js";

/** Milliseconds for the request to leave before a write holds up the process. */
const HEAD_START = 100;
/** Milliseconds. Waiting for a lock holds up the whole process, and quotes can be stored later. */
const BACKGROUND_PATIENCE = 100;
const PRIVATE = { isPrivate: true };

/** Keeps one tap's project in the files of a folder: its state, and the person's decisions. */
export class StateFile {
  /** Set when the program asks for something that only makes sense with stored state. */
  mayCreate = false;
  readonly #internals: Internals;
  #savedSummary: string;
  #hasHeard = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: Folder,
    private readonly project: SharedProject,
    private readonly tap: Tap,
  ) {
    this.#internals = internalsOf(tap);
    this.#savedSummary = tap.summary().text;
  }

  /** Gives the tap what the files hold, and returns the state as it was read. */
  load(): unknown {
    const { call } = this.#internals;
    const stored = readJson(this.folder.state);
    naming(this.folder.state, () => call(() => this.project.load(stored)));
    call((core) => core.handOver(this.project.core));
    const decisions = this.#readDecisions();
    call((core) => core.followDecisionsFile({ version: 1, decisions }));
    return stored;
  }

  /** Loads, and commits the project's changes. After a fault they wait for the next time. */
  sync(patience?: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      // Most calls only read, which needs no lock.
      this.load();
      if (!this.project.hasUnsaved || !(this.mayCreate || existsSync(this.folder.state))) return;
      withLock(this.folder.state, () => this.#commit(this.load()), patience);
    } catch (error) {
      const { code, message } = error as TapError;
      if (code !== "DISPOSED") this.#internals.emit({ type: "project-error", message });
    }
  }

  /** Stores what a request brought from the person, once that request is on its way. */
  syncSoon(): void {
    if (this.#timer || !this.#internals.call((core) => core.hasHeard())) return;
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
      // Decisions are written first, because `load` takes their file as the last word.
      if (id !== undefined) {
        const own = this.tap.decisions().filter((decision) => decision.id === id);
        const dated = own.map((decision) => ({ ...decision, date: new Date().toISOString() }));
        this.#writeDecisions([...this.#readDecisions().filter((it) => it.id !== id), ...dated]);
      }
      this.load();
      this.#commit(this.tap.snapshot());
      const { text } = this.tap.summary();
      if (text !== this.#savedSummary) writeText(this.folder.summary, text, PRIVATE);
      this.#savedSummary = text;
    });
  }

  /** Moves in the state that format 2 kept apart in this subfolder or worktree. */
  takeInFormerStates(): void {
    const { folder } = this;
    for (const place of folder.formerPlaces) {
      const [state, summary] = [folder.file("state.json", place), folder.file("summary.md", place)];
      if (!existsSync(state)) continue;
      withLock(folder.state, () => {
        const former = readJson(state);
        if (former === undefined) return;
        naming(state, () => this.project.core.absorb(former));
        const theirs = this.#decisionsIn(folder.file("decisions.json", place)) ?? [];
        this.#writeDecisions(oncePerId([...theirs, ...this.#readDecisions()]));
        this.#commit(this.load() ?? former);
        const text = readText(summary);
        if (text && !existsSync(folder.summary)) writeText(folder.summary, text, PRIVATE);
        [state, summary].forEach((path) => rmSync(path, { force: true }));
      });
    }
  }

  #commit(conversation: unknown): void {
    this.folder.keepPrivate();
    writeJson(this.folder.state, this.project.prepare(conversation), PRIVATE);
    this.project.commit();
    this.#hasHeard = false;
  }

  /** Until `decisions.local.json` exists, the `decisions.json` of formats 1 and 2 is read. */
  #readDecisions(): HintRecord[] {
    const { folder } = this;
    const former = (place?: string) =>
      this.#decisionsIn(folder.file("decisions.json", place)) ?? [];
    const places = [...folder.formerPlaces, undefined];
    return this.#decisionsIn(folder.decisions) ?? oncePerId(places.flatMap(former));
  }

  #decisionsIn(path: string): HintRecord[] | undefined {
    const file = readJson(path);
    if (file === undefined) return undefined;
    naming(path, () => this.#internals.call((core) => core.checkDecisionsFile(file)));
    return (file as { decisions: HintRecord[] }).decisions;
  }

  #writeDecisions(decisions: HintRecord[]): void {
    this.folder.keepPrivate();
    writeJson(this.folder.decisions, { version: 1, decisions }, PRIVATE);
  }
}

/** Of several decisions with one id, the last is kept. */
const oncePerId = (all: HintRecord[]) => [...new Map(all.map((it) => [it.id, it])).values()];

function naming(path: string, read: () => void): void {
  try {
    read();
  } catch (error) {
    const { code, message } = error as TapError;
    throw code === "DISPOSED" ? error : tapError(code, `${path}: ${message}`, error);
  }
}
