import { internalsOf, type MemoryEditor } from "../../companion/internals.js";
import { createTap } from "../../index.js";

let known: MemoryEditor | undefined;

/** The core's Markdown editor. It comes from a tap, so CommonJS starts no second wasm module. */
export function editor(): MemoryEditor {
  if (known) return known;
  const tap = createTap();
  tap.dispose();
  return (known = internalsOf(tap).editor);
}
