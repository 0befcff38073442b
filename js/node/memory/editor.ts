import { internalsOf, type MemoryEditor } from "../../companion/internals.js";
import { createTap } from "../../index.js";

let known: MemoryEditor | undefined;

/** By way of a tap, so that a CommonJS program does not start a second wasm module. */
export function editor(): MemoryEditor {
  if (known) return known;
  const tap = createTap();
  tap.dispose();
  return (known = internalsOf(tap).editor);
}
