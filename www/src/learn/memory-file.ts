/** The person's memory file: telling it from transcripts, reading it, and adding lines to it. */

import { createTap, type HintRecord } from "shouldertap";
import { hasMemoryName, type Picked } from "../files/picked.js";
import { type Reading, refusalOf, refuse } from "../files/reading.js";

/** The core's limit on a layer. */
const MAX_CHARS = 1_000_000;
/** A repository may have a memory file in each of its packages. */
const MOST_OFFERED = 6;

export interface MemoryFile {
  name: string;
  path: string;
  text: string;
}

export const mayBeMemory = ({ file: { name } }: Picked) =>
  hasMemoryName(name) || /\.(mdc?|mdx|markdown|txt)$/i.test(name);

/** A byte order mark is kept, and other encodings are refused, so that a download loses no byte. */
async function readMemoryFile({ file, path }: Picked): Promise<MemoryFile> {
  if (file.size > 3 * MAX_CHARS) throw refuse("long-memory");
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes.includes(0)) throw refuse("not-text");
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw refuse("not-text");
  }
  if (text.length > MAX_CHARS) throw refuse("long-memory");
  return { name: file.name, path, text };
}

/** Gives those that can be read, the nearest to the top of the dropped folder first. */
export async function readMemoryFiles(files: Picked[], reading: Reading): Promise<MemoryFile[]> {
  const depthOf = ({ path }: Picked) => path.split("/").length;
  const nearest = files.toSorted((a, b) => depthOf(a) - depthOf(b)).slice(0, MOST_OFFERED);
  const read: MemoryFile[] = [];
  for (const picked of nearest) {
    try {
      read.push(await readMemoryFile(picked));
    } catch (error) {
      reading.onRefusal(refusalOf(picked.path, error));
    }
  }
  return read;
}

/** `text` with the `added` rules, and those of them that it held already. */
export async function withLines(text: string, added: HintRecord[]) {
  const tap = createTap({ decisions: added });
  const held: HintRecord[] = [];
  let memory = text;
  try {
    for (const line of added) {
      const change = await tap.previewAccept(line.id, { rule: line.rule, memory });
      if (change.diff.length === 0) held.push(line);
      memory = change.memory;
    }
    return { memory, held };
  } finally {
    tap.dispose();
  }
}
