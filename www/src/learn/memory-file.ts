import { isFromFolder, type Picked } from "../files/picked.js";
import { refuse } from "../files/reading.js";

/** The core's limit on a layer. */
const MAX_CHARS = 1_000_000;

export interface MemoryFile {
  name: string;
  text: string;
}

/** Tells it from the transcripts that are dropped with it. */
export const looksLikeMemory = (picked: Picked) =>
  !isFromFolder(picked) && /\.(mdc?|mdx|markdown|txt)$|^\.\w+rules$/i.test(picked.path);

/** A byte order mark is kept, and other encodings are refused, so that a download loses no byte. */
export async function readMemoryFile(file: File): Promise<MemoryFile> {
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
  return { name: file.name, text };
}
