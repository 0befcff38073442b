import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { DATABASE, type Named, sessionsIn } from "../../agents/opencode/database.js";

const TRANSCRIPT = /\.(jsonl?|jsonl\.zst)$|^opencode[\w.-]*\.db$/i;
const NOT_SEARCHED = new Set([".git", "node_modules", "subagents", "tool-results"]);

/** What a folder holds, by name. One that is missing holds nothing. */
export async function entriesOf(folder: string) {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return [];
    throw error;
  });
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * The files under a folder whose names match. Links to folders are not followed. A folder that
 * cannot be listed is given back itself, so that opening it tells why and the search goes on.
 */
export async function filesUnder(folder: string, pattern: RegExp): Promise<string[]> {
  const entries = await entriesOf(folder).catch(() => undefined);
  if (!entries) return [folder];
  const found: string[][] = [];
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) found.push(pattern.test(entry.name) ? [path] : []);
    else if (!NOT_SEARCHED.has(entry.name)) found.push(await filesUnder(path, pattern));
  }
  return found.flat();
}

/**
 * The transcripts that the paths name, each once, with folders searched in depth. A path that is no
 * folder is given back as it is, so that opening it tells what is wrong with it.
 */
export async function filesNamed(paths: string[]): Promise<Named[]> {
  const found = new Map<string, Named>();
  for (const path of paths) {
    const stats = await stat(path).catch(() => undefined);
    for (const file of stats?.isDirectory() ? await filesUnder(path, TRANSCRIPT) : [path]) {
      for (const it of DATABASE.test(file) ? await sessionsIn(file) : [{ name: file }]) {
        if (it.name === path || !found.has(resolve(it.name))) found.set(resolve(it.name), it);
      }
    }
  }
  return [...found.values()];
}

export const transcriptsIn = async (paths: string[]) =>
  (await filesNamed(paths)).map(({ name }) => name);
