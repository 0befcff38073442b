import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { tapError } from "../errors.js";

/** Room for the longest layer in any script, and for the most decisions. */
const MAX_BYTES = 32 * 1024 * 1024;

/** The text of a file, or `undefined` if there is none. */
export function readText(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw tapError("INVALID_INPUT", `${path} is a folder, not a file`);
  if (stats.size > MAX_BYTES) {
    throw tapError("TOO_LARGE", `${path} is over the limit of ${MAX_BYTES} bytes`);
  }
  return decode(readFileSync(path), path);
}

/** A byte order mark is kept, and other encodings are refused, so that a write loses no byte. */
export function decode(bytes: Buffer, name: string): string {
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  const fault = isUtf8(bytes) ? "holds zero bytes, as UTF-16 does" : "is not UTF-8 text";
  throw tapError("INVALID_INPUT", `${name} ${fault}; save it as UTF-8`);
}

/** The data in a JSON file, or `undefined` if there is none. */
export function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return text === undefined ? undefined : JSON.parse(text.trim());
  } catch {
    throw tapError("BAD_SNAPSHOT", `${path} is not valid JSON; repair it or move it away`);
  }
}

/** Replaces a file in one step. A symbolic link stays a link, and the file keeps its mode. */
export function writeText(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, text);
}

export function writeJson(path: string, data: unknown): void {
  writeText(path, `${JSON.stringify(data, null, 2)}\n`);
}
