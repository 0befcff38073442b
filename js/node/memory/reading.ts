/** Reading memory files with all that they import. */

import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { readText } from "../files.js";
import { isFile, isInside, target } from "../paths.js";
import { expandHome } from "../../agents/folders.js";
import { checkedOutLink, importsOf } from "./marks.js";

/** How many imports in a row the agents follow. */
const MAX_DEPTH = 5;
/** The core's limit on a layer. */
const MAX_LENGTH = 1_000_000;
const MAX_FILES = 1_000;

/** Texts that have not been written, by the real paths of their files. */
export type Draft = ReadonlyMap<string, string>;

export interface Following {
  /** Whether `@path` is followed. */
  imports: boolean;
  /** Whether the files are the person's global ones, which may lead anywhere. */
  isOwn?: boolean;
  draft?: Draft | undefined;
}

/** One reading of memory. Files go by their real paths, so each is read once. */
export class Reading {
  readonly texts = new Map<string, string>();
  /** What was left out, and why. */
  readonly unread = new Map<string, string>();
  readonly #boundary: string;
  readonly #files = new Map<string, { real: string | undefined; isThere: boolean }>();
  #length = 0;

  /** No link or import of the project is followed out of the folder `boundary`. */
  constructor(boundary: string) {
    this.#boundary = boundary;
  }

  /** Whether a link or an import of the project may lead to this real path. */
  allows(real: string): boolean {
    const parts = relative(this.#boundary, real).split(sep);
    return isInside(this.#boundary, real) && !parts.some((it) => /^\.(git|shouldertap)$/i.test(it));
  }

  /** The real path of the file at `path`, if there is one on disk or in the draft. */
  fileAt(path: string, draft?: Draft): string | undefined {
    const known = this.#files.get(path) ?? { real: undefined, isThere: isFile(path) };
    this.#files.set(path, known);
    if (!known.isThere && !draft?.size) return undefined;
    const real = (known.real ??= realPathOf(path));
    return known.isThere || draft?.has(real ?? "") ? real : undefined;
  }

  /** Reads a file that we cannot do without. Throws if it is unreadable. */
  require(real: string): void {
    const text = this.texts.has(real) ? undefined : readText(real);
    if (text === undefined) return;
    this.texts.set(real, text);
    this.#length += text.length + 2;
  }

  /** Reads files and folders of rules, and gives the text of each file that they lead to. */
  follow(paths: string[], how: Following): Map<string, string> {
    const found = new Map<string, string>();
    // Level by level, so that a file's depth is that of the shortest way to it.
    let level = paths.flatMap((path) => this.#filesAt(path, how, new Set()));
    for (let depth = 0; depth <= (how.imports ? MAX_DEPTH : 0); depth++) {
      level = level.flatMap((path) => {
        const real = this.fileAt(path, how.draft);
        if (real === undefined || found.has(real)) return [];
        const text = this.#attempt(path, real, how, () => how.draft?.get(real) ?? this.#read(real));
        if (text === undefined) return [];
        found.set(real, text);
        const link = checkedOutLink(text);
        const named = [...new Set(link ? [link] : importsOf(text))].slice(0, MAX_FILES);
        return named.map((name) => resolve(dirname(real), how.isOwn ? expandHome(name) : name));
      });
    }
    return found;
  }

  #filesAt(path: string, how: Following, seen: Set<string>): string[] {
    if (this.fileAt(path, how.draft)) return seen.size === 0 || path.endsWith(".md") ? [path] : [];
    if (!existsSync(path) || !statSync(path).isDirectory()) return [];
    const real = target(path);
    if (seen.has(real)) return [];
    seen.add(real);
    const names = this.#attempt(path, real, how, () => readdirSync(real).sort());
    return (names ?? []).flatMap((name) => this.#filesAt(join(path, name), how, seen));
  }

  #read(real: string): string {
    const known = this.texts.get(real);
    if (known !== undefined) return known;
    const text = this.texts.size < MAX_FILES ? readText(real) : undefined;
    if (text === undefined || this.#length + text.length > MAX_LENGTH) {
      throw new Error(`memory is limited to ${MAX_LENGTH} characters in ${MAX_FILES} files`);
    }
    this.texts.set(real, text);
    this.#length += text.length + 2;
    return text;
  }

  /** One bad file among many is noted, and does not silence every hint. */
  #attempt<Result>(path: string, real: string, how: Following, use: () => Result) {
    try {
      if (!how.isOwn && !this.allows(real)) throw new Error("it leads out of the project");
      return use();
    } catch (error) {
      this.unread.set(path, (error as Error).message);
      return undefined;
    }
  }
}

/** `undefined` where no file can be, as under a file or in a loop of links. */
export function realPathOf(path: string): string | undefined {
  try {
    return target(path);
  } catch {
    return undefined;
  }
}
