// Files that only we write. This loads no package, since a hook needs it at every step.
import { appendFileSync, closeSync, existsSync, fstatSync, mkdirSync, openSync } from "node:fs";
import { chmodSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

export const PRIVATE = { mode: 0o600 } as const;

export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** When the file last changed, or 0 if it is missing. */
export const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The bytes from `offset` on. */
export function readFrom(path: string, offset: number): Buffer {
  if (!existsSync(path)) return Buffer.alloc(0);
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - offset));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(file);
  }
}

/** A damaged file counts as a missing one, so that the next write repairs it. */
export function readState<State>(path: string): State | undefined {
  return parseLines<State>(readIfThere(path) ?? "")[0];
}

export async function writeState(path: string, state: object): Promise<void> {
  const { writeText } = await import("../node/files.js");
  makeFolderOf(path);
  writeText(path, JSON.stringify(state), { isPrivate: true, flush: false });
}

/** One appending write, which parallel processes cannot lose or interleave. */
export function appendLine(path: string, record: object): void {
  makeFolderOf(path);
  // The break comes first, so that a line cut short by a full disk spoils no later one.
  appendFileSync(path, `\n${JSON.stringify(record)}`, PRIVATE);
}

/** The records of JSON Lines, without the damaged ones. */
export function parseLines<Item>(text: string): Item[] {
  return text.split("\n").flatMap((line) => {
    try {
      return line.startsWith("{") ? [JSON.parse(line) as Item] : [];
    } catch {
      return [];
    }
  });
}

/** The folder is private, because tasks and hints are the person's words. */
export function makeFolderOf(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** Closes `folder` and all that is in it to other users. */
export function makePrivate(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makePrivate(join(folder, entry.name));
    else if (entry.isFile()) chmodSync(join(folder, entry.name), PRIVATE.mode);
  }
}
