import { chmodSync, existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { tapError } from "../errors.js";
import { readText, writeText } from "./files.js";
import { isInside, isLink, target } from "./paths.js";
import { repositoryOf } from "./repository.js";

/** Git ignores every file in `.shouldertap` but the two that a team writes by hand. */
const IGNORED = "*\n!foundation.md\n!checks.toml\n";

/**
 * Our own files for one project. All worktrees and subfolders of a repository share those in its
 * main checkout. A cloned repository's link must not make us overwrite another file, so each path
 * is checked whenever it is asked for: a checkout can bring a link at any time.
 */
export class Folder {
  /** The folder that was opened. */
  readonly root: string;
  readonly #workTree: string;
  readonly #main: string;

  constructor(root: string) {
    if (typeof root !== "string" || !statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw tapError("INVALID_INPUT", `the project folder ${String(root)} does not exist`);
    }
    this.root = realpathSync(root);
    ({ workTree: this.#workTree, main: this.#main } = repositoryOf(this.root));
  }

  /** We never write the foundation, so it may be a link to another file of the project. */
  get foundation(): string {
    const own = join(ownFolder(this.root), "foundation.md");
    const path = existsSync(own) ? own : join(ownFolder(this.#workTree), "foundation.md");
    if (isInside(this.#workTree, target(path))) return path;
    throw tapError("INVALID_INPUT", `${path} is a link that leaves the project`);
  }

  get summary(): string {
    return this.file("summary.md");
  }

  get decisions(): string {
    return this.file("decisions.local.json");
  }

  get state(): string {
    return this.file("state.json");
  }

  /** The subfolder and the worktree, each of which had a state of its own in format 2. */
  get formerPlaces(): string[] {
    return [...new Set([this.root, this.#workTree])].filter((place) => place !== this.#main);
  }

  /** The path of a file in `.shouldertap`. */
  file(name: string, place = this.#main): string {
    return unlinked(join(ownFolder(place), name));
  }

  /** Hides the files from git, and from other users those that were once readable to all. */
  keepPrivate(): void {
    const ignore = this.file(".gitignore");
    const listed = readText(ignore) ?? "";
    if (!/^\*\s*$/m.test(listed)) writeText(ignore, `${listed.trimEnd()}\n${IGNORED}`.trimStart());
    for (const path of [this.summary, this.file("decisions.json")]) {
      if (existsSync(path) && statSync(path).uid === process.getuid?.()) chmodSync(path, 0o600);
    }
  }
}

const ownFolder = (place: string) => unlinked(join(place, ".shouldertap"));

function unlinked(path: string): string {
  if (!isLink(path)) return path;
  const reason = "writing there would overwrite what it points to";
  throw tapError("INVALID_INPUT", `${path} is a link, and ${reason}; remove the link`);
}
