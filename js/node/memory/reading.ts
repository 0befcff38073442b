/** Reading memory files with all that they import. */

import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { readText } from "../files.js";
import { isFile, isInside, target } from "../paths.js";
import { checkedOutLink, importsOf } from "./marks.js";

/** How many imports in a row the hosts follow. */
const MAX_DEPTH = 5;
/** The core's limit on a layer. */
const MAX_LENGTH = 1_000_000;
const MAX_FILES = 1_000;

/** One reading of a project's memory. Files go by their real paths, so each is read once. */
export class Reading {
  readonly texts = new Map<string, string>();
  /** What was left out, and why. */
  readonly unread = new Map<string, string>();
  readonly #boundary: string;
  #length = 0;

  /** No link or import is followed out of the folder `boundary`. */
  constructor(boundary: string) {
    this.#boundary = boundary;
  }

  /** Whether a link or an import may lead to this real path. */
  allows(real: string): boolean {
    const parts = relative(this.#boundary, real).split(sep);
    return isInside(this.#boundary, real) && !parts.some((it) => /^\.(git|shouldertap)$/i.test(it));
  }

  /** Reads a file that we cannot do without. Throws if it is unreadable. */
  require(real: string): void {
    const text = this.texts.has(real) ? undefined : readText(real);
    if (text === undefined) return;
    this.texts.set(real, text);
    this.#length += text.length + 2;
  }

  /** Reads files and folders of rules, and gives the real path of each file that they lead to. */
  follow(paths: string[], imports: boolean): Set<string> {
    const found = new Set<string>();
    // Level by level, so that a file's depth is that of the shortest way to it.
    let level = paths.flatMap((path) => this.#filesAt(path, new Set()));
    for (let depth = 0; depth <= (imports ? MAX_DEPTH : 0); depth++) {
      level = level.flatMap((path) => {
        const real = this.#read(path);
        if (real === undefined || found.has(real)) return [];
        found.add(real);
        const text = this.texts.get(real) ?? "";
        const link = checkedOutLink(text);
        const named = new Set(link ? [link] : importsOf(text));
        return [...named].slice(0, MAX_FILES).map((name) => resolve(dirname(real), name));
      });
    }
    return found;
  }

  #filesAt(path: string, seen: Set<string>): string[] {
    if (!existsSync(path)) return [];
    if (!statSync(path).isDirectory()) return path.endsWith(".md") ? [path] : [];
    const names = this.#attempt(path, (real) => {
      if (seen.has(real)) return [];
      seen.add(real);
      return readdirSync(real).sort();
    });
    return (names ?? []).flatMap((name) => this.#filesAt(join(path, name), seen));
  }

  #read(path: string): string | undefined {
    if (!isFile(path)) return undefined;
    return this.#attempt(path, (real) => {
      if (this.texts.has(real)) return real;
      const text = this.texts.size < MAX_FILES ? readText(real) : undefined;
      if (text === undefined || this.#length + text.length > MAX_LENGTH) {
        throw new Error(`memory is limited to ${MAX_LENGTH} characters in ${MAX_FILES} files`);
      }
      this.texts.set(real, text);
      this.#length += text.length + 2;
      return real;
    });
  }

  /** One bad file among many is noted, and does not silence every hint. */
  #attempt<Result>(path: string, use: (real: string) => Result): Result | undefined {
    try {
      const real = target(path);
      if (!this.allows(real)) throw new Error("it leads out of the project");
      return use(real);
    } catch (error) {
      this.unread.set(path, (error as Error).message);
      return undefined;
    }
  }
}
