/** What each agent's `conversations.ts` is written with. */

import { join } from "node:path";
import { type Json, parseObject } from "../../history/reader.js";
import { splitRecords } from "../../history/records.js";
import { entriesOf, filesUnder } from "./folders.js";
import { openTranscript } from "./open.js";

/** What a transcript records of where and how it began. */
export interface Start {
  cwd?: string | undefined;
  branch?: string | undefined;
  /** The address of `origin`. */
  remote?: string | undefined;
  /** The commit that was checked out. */
  commit?: string | undefined;
  /** A program started it, and no person typed its prompt. */
  isScripted?: boolean;
}

export interface Listed extends Start {
  name: string;
}

export interface Search {
  /** The top of each work tree, in each spelling that a transcript may record. */
  roots: string[];
  /** Whether a working folder is still there, and is not the project's. */
  isElsewhere(cwd: string): boolean;
  /** Told of a file or folder that cannot be read. The search goes on. */
  skip(path: string, error: unknown): void;
}

/** Where an agent keeps its transcripts. */
export interface Conversations {
  /** Lists at least the transcripts that may be the project's. */
  list(search: Search): Promise<Listed[]>;
  /** What one record adds, for an agent whose transcripts record their own start. */
  startIn?: (record: Json) => Start;
}

type StartIn = NonNullable<Conversations["startIn"]>;

/** Spares the parsing of records that say nothing of the start. */
const TELLS = /cwd|working directory|"git"/;

/** Reads up to the first record that names a working folder. */
export async function startOf(name: string, startIn: StartIn): Promise<Start> {
  let start: Start = {};
  const records = splitRecords((text) => {
    if (!start.cwd && text && TELLS.test(text)) start = { ...start, ...startIn(parseObject(text)) };
  });
  const decoder = new TextDecoder();
  for await (const chunk of openTranscript(name)) {
    records.push(decoder.decode(chunk, { stream: true }));
    if (start.cwd) return start;
  }
  records.end();
  return start;
}

export async function withStarts(search: Search, files: string[], startIn: StartIn) {
  const listed: Listed[] = [];
  for (const name of files) {
    try {
      listed.push({ name, ...(await startOf(name, startIn)) });
    } catch (error) {
      // A damaged file may be any project's, so only what the person can mend gets a word.
      if (["EACCES", "EPERM"].includes(Object(error).code)) search.skip(name, error);
    }
  }
  return listed;
}

/** Agents cut a long folder name and add a hash, so only this much of it is compared. */
const MAX_NAME = 100;
const dashed = (path: string) =>
  path
    .replace(/[^a-z0-9]/gi, "-")
    .replace(/^-+/, "")
    .toLowerCase();

/**
 * For agents that name a folder after the working folder. The name only shortens the search:
 * `app/web` and `app-web` share one, and so do any two Japanese names of one length.
 */
export async function inNamedFolders(
  search: Search,
  parent: string,
  pattern: RegExp,
  startIn: StartIn,
): Promise<Listed[]> {
  const names = search.roots.map((root) => dashed(root).slice(0, MAX_NAME));
  const listed = [];
  for (const { name } of await entriesOf(parent)) {
    const files = await filesUnder(join(parent, name), pattern);
    if (!names.some((it) => dashed(name).startsWith(it))) {
      const [first] = await withStarts({ ...search, skip() {} }, files.slice(0, 1), startIn);
      if (first?.cwd && /^[ -~]+$/.test(first.cwd) && search.isElsewhere(first.cwd)) continue;
    }
    listed.push(await withStarts(search, files, startIn));
  }
  return listed.flat();
}
