import { mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { tapError } from "../errors.js";
import { readJson } from "./files.js";
import { isLink } from "./paths.js";

/** Where `learn` keeps the person's words between runs: for them alone, and out of git. */
export class NotesFile {
  readonly path: string;
  readonly #folder: string;
  readonly #ignore: string;

  constructor(project: string) {
    this.#folder = join(project, ".shouldertap", "learn");
    this.#ignore = join(this.#folder, ".gitignore");
    this.path = join(this.#folder, "notes.json");
    // A cloned repository's link must not make us write over another file.
    for (const path of [this.#folder, this.#ignore, this.path]) {
      if (isLink(path)) {
        throw tapError("INVALID_INPUT", `${path} is a link; remove it`);
      }
    }
  }

  read(): unknown {
    return readJson(this.path);
  }

  write(notes: unknown): void {
    mkdirSync(this.#folder, { recursive: true });
    writeFileAtomic.sync(this.#ignore, "*\n");
    writeFileAtomic.sync(this.path, `${JSON.stringify(notes)}\n`, { mode: 0o600 });
  }
}
