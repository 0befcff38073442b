import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { tapError } from "../errors.js";
import { readText, writeText } from "./files.js";
import { isInside, isLink, target } from "./paths.js";

/**
 * Our own files in one project. A cloned repository's link must not make us overwrite another
 * file, so each path is checked whenever it is asked for: a checkout can bring a link at any time.
 */
export class Folder {
  readonly root: string;

  constructor(root: string) {
    if (typeof root !== "string" || !statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw tapError("INVALID_INPUT", `the project folder ${String(root)} does not exist`);
    }
    this.root = realpathSync(root);
  }

  /** We never write it, so it may be a link to another file of the project. */
  get foundation(): string {
    const path = join(this.#own(), "foundation.md");
    if (isInside(this.root, target(path))) return path;
    throw tapError("INVALID_INPUT", `${path} is a link that leaves the project`);
  }

  get summary(): string {
    return this.ownFile("summary.md");
  }

  get decisions(): string {
    return this.ownFile("decisions.json");
  }

  get state(): string {
    return this.ownFile("state.json");
  }

  /** The path of a file in `.shouldertap` that we may write. */
  ownFile(name: string): string {
    return unlinked(join(this.#own(), name));
  }

  /** Decisions are for the team; the summary and the counters are one person's. */
  keepPrivateFilesOutOfGit(): void {
    const path = this.ownFile(".gitignore");
    if (readText(path) === undefined) writeText(path, "state.json\nsummary.md\n");
  }

  #own(): string {
    return unlinked(join(this.root, ".shouldertap"));
  }
}

function unlinked(path: string): string {
  if (!isLink(path)) return path;
  const reason = "writing there would overwrite what it points to";
  throw tapError("INVALID_INPUT", `${path} is a link, and ${reason}; remove the link`);
}
