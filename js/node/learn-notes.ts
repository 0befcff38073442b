/** Where `learn` keeps the person's words between runs: for them alone, and out of git. */

import { readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { type TapError, tapError } from "../errors.js";
import { Learner } from "../learn/learner.js";
import type { Tap } from "../types.js";
import { readJson, readText, writeText } from "./files.js";
import { isFile, isLink, target } from "./paths.js";
import { repositoryOf, workTreesOf } from "./repository.js";

const NOTES = join(".shouldertap", "learn", "notes.json");
/**
 * A run renews its lock each second, unless it is suspended or deep in the core. So a lock whose
 * process lives is given up much later: only because another program may have got that id.
 */
const STALE_MS = { ifDead: 5_000, ifAlive: 20 * 60_000 };
const LOCK = { realpath: false, update: 1_000 };
const RETRY_MS = 200;

/** A text that changes when the file does, or an empty one if `path` is no file. */
export function stampOf(path: string): string {
  if (!isFile(path)) return "";
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs}`;
}

function isAlive(pidFile: string): boolean {
  try {
    const pid = Number(readText(pidFile));
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

const versionOf = (notes: unknown) => Number(Object(notes).version);

export interface OpenOptions {
  /** Starts with no notes, and the next `keep` replaces the stored ones. */
  fresh?: boolean;
  /** Where conversations ran, from the top of the work tree. Older notes may lie there. */
  folders?: string[];
  /** Told of older notes that cannot be read. They stay where they are. */
  onWarning?: (message: string) => void;
}

/** A repository's one notes file, whichever of its worktrees or subfolders is named. */
export class NotesFile {
  readonly path: string;
  readonly #ignore: string;
  /** Names the process that took the lock last. */
  readonly #pid: string;
  readonly #main: string;
  readonly #subfolder: string;
  #stamp = "";
  #absorbed: string[] = [];

  constructor(folder: string) {
    const { workTree, main } = repositoryOf(folder);
    this.#main = main;
    this.#subfolder = relative(workTree, target(resolve(folder)));
    this.path = join(main, NOTES);
    const own = dirname(this.path);
    this.#ignore = join(own, ".gitignore");
    this.#pid = join(own, "pid");
    // A cloned repository's link must not make us write over another file.
    const link = [dirname(own), own, this.#ignore, this.#pid, this.path].find(isLink);
    if (link) throw tapError("INVALID_INPUT", `${link} is a link; remove it`);
  }

  read(): unknown {
    return readJson(this.path);
  }

  /** Whether `open` took in notes from elsewhere, which `keep` has yet to store. */
  get hasAbsorbed(): boolean {
    return this.#absorbed.length > 0;
  }

  /** Writes nothing, so it needs no lock. */
  async open(project: Tap, { fresh, folders = [], onWarning }: OpenOptions = {}): Promise<Learner> {
    const empty = await Learner.start(project);
    const isLater = (notes: unknown) => versionOf(notes) > version;
    const version = versionOf(empty.notes());
    this.#stamp = stampOf(this.path);
    let learner = empty;
    let stored;
    try {
      stored = this.read();
      if (stored !== undefined && !fresh && !isLater(stored)) {
        learner = await Learner.start(project, stored);
        empty.dispose();
      }
    } catch (error) {
      const { code, message } = error as TapError;
      const reason = message.includes(this.path) ? message : `${this.path}: ${message}`;
      if (!fresh) throw tapError(code, `${reason}; learn --fresh starts over`, error);
    }
    if (isLater(stored)) {
      const reason = "was written by a later release, and is left as it is; upgrade shouldertap";
      throw tapError("BAD_SNAPSHOT", `${this.path} ${reason}`);
    }

    this.#absorbed = this.#olderFiles(folders).filter((path) => {
      try {
        const notes = readJson(path);
        if (isLater(notes)) throw new Error("written by a later release");
        if (!fresh) learner.absorb(notes);
        return true;
      } catch (error) {
        onWarning?.(`${path}: ${(error as Error).message}`);
        return false;
      }
    });
    return learner;
  }

  /** Stores the notes of the learner that `open` gave, and removes the files that it took in. */
  keep(learner: Learner): void {
    // If the lock was lost, another run may have paid for answers since.
    if (![this.#stamp, ""].includes(stampOf(this.path))) learner.absorb(this.read());
    writeText(this.#ignore, "*\n");
    writeText(this.path, `${JSON.stringify(learner.notes())}\n`, { isPrivate: true });
    this.#stamp = stampOf(this.path);
    for (const path of this.#absorbed.splice(0)) {
      [path, join(dirname(path), ".gitignore")].forEach((file) => rmSync(file, { force: true }));
      if (readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
    }
  }

  /** Waits until no other run holds the notes, and resolves to the function that lets them go. */
  async lock(signal: AbortSignal, onWait: () => void): Promise<() => Promise<void>> {
    writeText(this.#ignore, "*\n");
    for (let tries = 0; ; tries++) {
      try {
        const stale = isAlive(this.#pid) ? STALE_MS.ifAlive : STALE_MS.ifDead;
        // `keep` makes up for a lock that was lost.
        const release = await lockfile.lock(this.path, { ...LOCK, stale, onCompromised() {} });
        writeText(this.#pid, `${process.pid}\n`, { flush: false });
        return () => release().catch(() => {});
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      }
      if (tries === 0) onWait();
      await setTimeout(RETRY_MS, undefined, { signal });
    }
  }

  /** Notes were once kept wherever `learn` ran, which is at or above its conversations' folders. */
  #olderFiles(folders: string[]): string[] {
    const above = (it: string): string[] => (it === "." ? [it] : [it, ...above(dirname(it))]);
    const places = [...new Set([this.#subfolder, ...folders].flatMap(above))];
    const all = workTreesOf(this.#main).flatMap((top) => places.map((it) => join(top, it)));
    return [...new Set(all)]
      .filter((folder) => folder !== this.#main && isFile(join(folder, NOTES)))
      .filter((folder) => repositoryOf(folder).main === this.#main)
      .map((folder) => join(folder, NOTES))
      .filter((path) => target(path) === path);
  }
}

/** The repository's notes, to read. `project` is open on `folder`'s work tree. */
export const startLearner = (project: Tap, folder: string): Promise<Learner> =>
  new NotesFile(folder).open(project);
