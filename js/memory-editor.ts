import type { DiffLine } from "./companion/types.js";
import { load } from "./load.js";
import { diffOf, passages, rewritten, withRule } from "./wasm/shouldertap.js";

/** The core's edits to the text of a memory file. See src/project/edit.rs. */
export interface MemoryEditor {
  withRule: (memory: string, rule: string, room?: number) => string;
  rewritten: (memory: string, words: string, wording?: string) => string;
  passages: (memory: string, words: string) => Passage[];
  diffOf: (before: string, after: string) => DiffLine[];
}

export interface Passage {
  /** From 0, and without `end`. */
  lines: { start: number; end: number };
  words: string;
}

export function memoryEditor(): MemoryEditor {
  load();
  return { withRule, rewritten, passages, diffOf };
}
