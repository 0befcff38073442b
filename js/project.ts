import type { ProjectCore } from "./wasm/shouldertap.js";

/**
 * One process's copy of what a project's conversations share. A folder and a store keep it in the
 * same way: `load` what is stored, let taps apply their changes, and `commit` what `prepare` gave.
 * Changes that are not committed are made again on each load, so a lost race loses nothing.
 */
export class SharedProject {
  #wasEmpty = true;
  #prepared = 0;

  /** @internal The wasm module's declarations need the DOM's types, which users may lack. */
  readonly core: ProjectCore;

  /** @internal */
  constructor(core: ProjectCore) {
    this.core = core;
  }

  get hasUnsaved(): boolean {
    return this.core.countUnsaved() > 0;
  }

  /** `stored` is a parsed snapshot, or `undefined` while there is none. */
  load(stored: unknown): void {
    if (stored !== undefined || !this.#wasEmpty) this.core.load(stored);
    this.#wasEmpty = stored === undefined;
  }

  /** The snapshot to store: the conversation of `beside`, if that is given, with this project. */
  prepare(beside?: unknown): object {
    this.#prepared = this.core.countUnsaved();
    return this.core.snapshot(beside) as object;
  }

  commit(): void {
    this.core.commit(this.#prepared);
    this.#wasEmpty = false;
  }

  dispose(): void {
    this.core.free();
  }
}
