import { isUtf8 } from "node:buffer";
import { chmodSync, chownSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { tapError } from "../errors.js";
import { target } from "./paths.js";

/** Room for the longest layer in any script. */
const MAX_TEXT_BYTES = 32 * 1024 * 1024;
/** Room for the fullest notes of `learn` in any script. */
const MAX_JSON_BYTES = 256 * 1024 * 1024;

export interface WriteOptions {
  /** Only its owner may read the file, whatever its mode was. Default: it keeps its mode. */
  isPrivate?: boolean;
  /** Whether to wait until the disk has it, so that a power cut cannot empty it. Default: true. */
  flush?: boolean;
}

/** The text of a file, or `undefined` if there is none. */
export function readText(path: string, maxBytes = MAX_TEXT_BYTES): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw tapError("INVALID_INPUT", `${path} is a folder, not a file`);
  if (stats.size > maxBytes) {
    throw tapError("TOO_LARGE", `${path} is over the limit of ${maxBytes} bytes`);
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
  const text = readText(path, MAX_JSON_BYTES);
  try {
    return text === undefined ? undefined : JSON.parse(text.trim());
  } catch {
    throw tapError("BAD_SNAPSHOT", `${path} is not valid JSON; repair it or move it away`);
  }
}

/**
 * Replaces a file in one step, or throws and leaves it as it was. A symbolic link stays a link.
 *
 * Node's `writeFileSync` fails when the disk fills up. The packages write-file-atomic and
 * atomically ignore a short write, and put the cut file in the place of the whole one.
 */
export function writeText(path: string, text: string, options: WriteOptions = {}): void {
  const { isPrivate = false, flush = true } = options;
  const file = target(path);
  const old = statSync(file, { throwIfNoEntry: false });
  const mode = isPrivate ? 0o600 : old?.mode;
  const draft = `${file}.${Math.random().toString(36).slice(2)}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, text, { flag: "wx", mode, flush });
    // Under sudo the file would become root's, and the umask would narrow its mode.
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    if (old && mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    (error as Error).message = `${path} was not written: ${(error as Error).message}`;
    throw error;
  }
}

export function writeJson(path: string, data: unknown, options?: WriteOptions): void {
  writeText(path, `${JSON.stringify(data, null, 2)}\n`, options);
}
