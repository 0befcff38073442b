import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { tapError } from "../errors.js";
import { readText, writeText } from "./files.js";

const MEMORY_NAMES = ["AGENTS.md", "CLAUDE.md"];

/** The files of one project. */
export class Folder {
  readonly foundation: string;
  readonly summary: string;
  readonly decisions: string;
  readonly state: string;
  readonly #root: string;
  readonly #own: string;
  readonly #chosenMemory: string | undefined;

  constructor(root: string, memoryFile?: string) {
    if (typeof root !== "string" || !statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw tapError("INVALID_INPUT", `the project folder ${String(root)} does not exist`);
    }
    this.#root = realpathSync(root);
    this.#own = join(this.#root, ".shouldertap");
    this.#chosenMemory = memoryFile === undefined ? undefined : resolve(this.#root, memoryFile);
    this.foundation = this.#ownFile("foundation.md");
    this.summary = this.#ownFile("summary.md");
    this.decisions = this.#ownFile("decisions.json");
    this.state = this.#ownFile("state.json");
  }

  /** The memory files that exist, each once. The first is the one that `accept` writes. */
  memoryFiles(): [string, ...string[]] {
    if (this.#chosenMemory) return [target(this.#chosenMemory)];
    const named = MEMORY_NAMES.map((name) => this.#inside(join(this.#root, name)));
    const [first, ...others] = new Set(named.filter((path) => existsSync(path)));
    return [first ?? this.#inside(join(this.#root, "AGENTS.md")), ...others];
  }

  /** Decisions are for the team; the summary and the counters are one person's. */
  keepPrivateFilesOutOfGit(): void {
    const path = this.#ownFile(".gitignore");
    if (readText(path) === undefined) writeText(path, "state.json\nsummary.md\n");
  }

  #ownFile(name: string): string {
    return this.#inside(join(this.#inside(this.#own), name));
  }

  /** A cloned repository's link must not make us read out or overwrite a file elsewhere. */
  #inside(path: string): string {
    const real = target(path);
    if (relative(this.#root, real).split(sep)[0] !== ".." && real.startsWith(this.#root)) {
      return real;
    }
    const advice = "to use such a file as memory, name it as the memory file";
    throw tapError("INVALID_INPUT", `${path} is a link that leaves the project; ${advice}`);
  }
}

/** Where a path leads, even through a link to a file that does not exist yet. */
function target(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const folder = target(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink
    ? target(resolve(folder, readlinkSync(path)))
    : join(folder, relative(dirname(path), path));
}
