// Not public: what `openProject`, `learn` and the adapters need of a tap. The symbols are
// registered, as any of them may be bundled apart from the tap.
import type { SharedProject } from "../project.js";
import type { Tap, TapOptions } from "../types.js";
import type { Core } from "../wasm/shouldertap.js";
import type { Companion, CompanionEvent, DiffLine, HintMessage, Layers } from "./types.js";

/** An option of `createTap` that makes the tap collect the person's messages for a project. */
export const SHARED = Symbol.for("shouldertap.shared");
export const INTERNALS = Symbol.for("shouldertap.internals");
/** A member that takes over the summary and the usage in a snapshot. */
export const ADOPT = Symbol.for("shouldertap.adoptConversation");

export interface SharedOption {
  /** `id` names the project in a store, and `key` the conversation. */
  [SHARED]?: { id?: string; key?: string };
}

export interface Sharing {
  project: SharedProject;
  /** Loads the project, and commits its changes. */
  sync: () => void | Promise<void>;
}

export interface Internals {
  /** @internal The wasm module's declarations need the DOM's types, which users may lack. */
  call: <Result>(work: (core: Core) => Result) => Result;
  emit: (event: CompanionEvent) => void;
  /** The tap's methods for hints and summaries. */
  members: Companion;
  /** The texts of the foundation and the memory, as they are now. */
  layers: () => Promise<Layers>;
  /** Asks about the project's quotes if that is due, going by the last sync. */
  lookForHint: () => Promise<HintMessage[]>;
  editor: MemoryEditor;
  /** An empty project, in the same wasm module as this tap. */
  newProject: () => SharedProject;
  /** A second tap on this conversation that uses a shared project, and is disposed of apart. */
  inProject: (sharing: Sharing, options: TapOptions) => Tap;
}

export const internalsOf = (tap: Companion) =>
  (tap as Companion & { [INTERNALS]: Internals })[INTERNALS];

/** The core's edits to the text of a memory file. See src/project/edit.rs. */
export interface MemoryEditor {
  withRule: (memory: string, rule: string, room?: number) => string;
  rewritten: (memory: string, words: string, wording?: string) => string;
  passages: (memory: string, words: string) => Passage[];
  diffOf: (before: string, after: string) => DiffLine[];
}

export interface Passage {
  /** Line numbers count from 0, and the line `end` is not included. */
  lines: { start: number; end: number };
  words: string;
}
