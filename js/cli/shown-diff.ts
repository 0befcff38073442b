import type { DiffLine } from "../companion/types.js";
import { editor } from "../node/memory/editor.js";
import { readText } from "../node/files.js";
import type { FileEdit } from "../node/memory/index.js";

/** A new file that starts as a copy is shown against its original, as a note tells of the copy. */
export const shownDiff = ({ diff, copyOf, after }: FileEdit): DiffLine[] =>
  copyOf ? editor().diffOf(readText(copyOf) ?? "", after) : diff;
