// Files that only we write. This loads no package, since a hook needs it at every step.
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";

export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** A damaged file counts as a missing one, so that the next write repairs it. */
export function readState<State>(path: string): State | undefined {
  return parseLines<State>(readIfThere(path) ?? "")[0];
}

export async function writeState(path: string, state: object): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  makeFolderOf(path);
  writeFileAtomic.sync(path, JSON.stringify(state), { fsync: false });
}

/** One appending write, which parallel processes cannot lose or interleave. */
export function appendLine(path: string, record: object): void {
  makeFolderOf(path);
  // The break comes first, so that a line cut short by a full disk spoils no later one.
  appendFileSync(path, `\n${JSON.stringify(record)}`);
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

/** Private, because tasks and hints are the person's words. */
export function makeFolderOf(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}
