/** Memory on disk: reading all of it, and changing it safely. */

import { existsSync, rmSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { AcceptOptions, Companion, DiffLine, MemoryChange } from "../../companion/types.js";
import { tapError } from "../../errors.js";
import { editor } from "./editor.js";
import { readText, writeText } from "../files.js";
import { withLock } from "../lock.js";
import { foldersToRoot, isInside, target } from "../paths.js";
import { foldersWith, writtenAt } from "./git.js";
import { HOST_NAMES, type HostName, isLocal } from "./hosts.js";
import { linesNotIn } from "./marks.js";
import { type Intent, type MemoryNote, notesOn, originalOf } from "./notes.js";
import { gets, Planner } from "./plan.js";
import type { Draft } from "./reading.js";
import { GLOBAL, type MemoryOptions, MemorySet, type Place } from "./set.js";

export type { HostName, MemoryNote, MemoryOptions };

/** Whom a rule is for. `folder` is relative to the project folder. */
export type Scope = "project" | "personal" | { folder: string };

export interface SaveOptions extends AcceptOptions {
  /** Default: `"project"`. */
  scope?: Scope | undefined;
}

export interface FileEdit {
  file: string;
  /** Empty for a file that does not exist yet. */
  before: string;
  after: string;
  diff: DiffLine[];
  /** The file that a new one starts as a copy of, so that a screen can leave those lines out. */
  copyOf?: string;
}

/** Changes that have not been made, with what the person should know first. */
export interface Edits {
  changes: FileEdit[];
  notes: MemoryNote[];
}

/** `file`, `memory` and `diff` are those of the main file. `changes` has every file. */
export interface FileChange extends MemoryChange, Edits {
  file: string;
}

/** Where a rule stands. The lists hold only agents that are on this machine or in the project. */
export interface Finding {
  file: string;
  scope: Scope;
  /** All the words of its line. */
  line: string;
  loadedBy: HostName[];
  /** The agents that get the rule from no file. */
  missedBy: HostName[];
}

/** Lines of a memory file that an agent gets from no file. */
export interface Unloaded {
  host: HostName;
  file: string;
  reason: "not-loaded" | "past-limit";
  lines: number;
  /** From 1. */
  firstLine: number;
}

type Previewer = Pick<Companion, "previewAccept">;

/** A search for subfolders' files that took longer than this is not repeated at once. */
const SLOW_MS = 100;
const KEPT_MS = 30_000;
/** Stands in for a rule when only the file is asked for. */
const ANY_RULE = "A rule that no file holds, 4f1c.";

/** A project's memory files. Each member reads them afresh. */
export class ProjectMemory {
  readonly #root: string;
  readonly #options: MemoryOptions;
  #nested: { folders: string[]; until: number } | undefined;

  /** `root` is the real path of the project folder. */
  constructor(root: string, options: MemoryOptions = {}) {
    if (options.host !== undefined && !HOST_NAMES.includes(options.host)) {
      throw tapError("INVALID_OPTION", `host must be one of ${HOST_NAMES.join(", ")}`);
    }
    this.#root = root;
    this.#options = options;
  }

  /** The main file of a rule for the project. It need not exist yet. */
  get file(): string {
    return new Planner(this.#open(), this.#root, ANY_RULE).plan().file;
  }

  /** The text of every memory file: a rule that is written anywhere is not worth a hint. */
  text(): string {
    return [...this.#open().files().values()].map(({ text }) => text).join("\n\n");
  }

  /** Every memory file, the nearest first. */
  files(): { file: string; text: string; scope: Scope }[] {
    const files = [...this.#open().files()];
    return files.map(([file, { text, place }]) => ({ file, text, scope: this.#scopeOf(place) }));
  }

  async preview(tap: Previewer, id: string, given?: SaveOptions): Promise<FileChange> {
    return (await this.#plan(tap, id, given)).change;
  }

  /** Writes the change, and gives the options with which the tap accepts just that change. */
  async save(tap: Previewer, id: string, given?: SaveOptions): Promise<AcceptOptions> {
    for (;;) {
      const { change, options } = await this.#plan(tap, id, given);
      if (this.#write(change) === undefined) return options;
    }
  }

  find(line: string): Finding[] {
    const set = this.#open();
    return holders(set, line).map(({ file, place, passage }) => {
      const present = set.present(place);
      const missing = present.filter((host) => !gets(set, host, place, line));
      const loading = present.filter((it) => set.says(set.loaded(it, place).get(file) ?? "", line));
      return {
        file,
        scope: this.#scopeOf(place),
        line: passage.words,
        loadedBy: loading.map(({ name }) => name),
        missedBy: missing.map(({ name }) => name),
      };
    });
  }

  /** When the line first entered a file that git tracks, as an ISO time. */
  enteredAt(line: string): string | undefined {
    return holders(this.#open(), line)
      .flatMap(({ file, passage: { lines } }) => writtenAt(file, lines.start, lines.end) ?? [])
      .sort()[0];
  }

  planReword(line: string, wording: string): Edits {
    const set = this.#open();
    return editsOf(set, rewriting(set, line, wording));
  }

  planRemove(line: string): Edits {
    const set = this.#open();
    return editsOf(set, rewriting(set, line));
  }

  planMove(line: string, scope: Scope): Edits {
    const [set, place] = [this.#open(), this.#placeOf(scope)];
    const { draft, words: rule } = rewriting(set, line, undefined, place);
    return editsOf(set, { place, rule, ...new Planner(set, place, rule).plan(draft) });
  }

  /** Writes all of the changes or none. */
  write(edits: Edits): void {
    const changed = this.#write(edits);
    if (changed) throw tapError("CONFLICT", `${changed} has changed since the diff was made`);
  }

  /** The project's memory that an agent on this machine does not load. */
  unloaded(): Unloaded[] {
    const set = this.#open();
    const files = [...set.files()].filter(([, { place }]) => place !== GLOBAL);
    return set.present(this.#root).flatMap((host) =>
      files.flatMap(([file, { text, place }]) => {
        const loaded = set.loaded(host, place);
        const lines = linesNotIn(text, [...loaded.values()]);
        if (!lines[0]) return [];
        const reason = loaded.has(file) ? "past-limit" : "not-loaded";
        return { host: host.name, file, reason, lines: lines.length, firstLine: lines[0].line };
      }),
    );
  }

  #open(): MemorySet {
    return new MemorySet(this.#root, this.#options, (...args) => {
      const start = Date.now();
      if (this.#nested && start < this.#nested.until) return this.#nested.folders;
      const folders = foldersWith(...args);
      this.#nested = { folders, until: Date.now() - start > SLOW_MS ? Date.now() + KEPT_MS : 0 };
      return folders;
    });
  }

  async #plan(tap: Previewer, id: string, given?: SaveOptions) {
    const { scope = "project", ...own } = given ?? {};
    const place = this.#placeOf(scope);
    for (;;) {
      const set = this.#open();
      const first = place === this.#root ? this.file : set.preferred(place);
      set.reading.require(first);
      const before = set.reading.texts.get(first) ?? "";
      const revised = await tap.previewAccept(id, { ...own, memory: before });
      const rule = await ruleOf(revised, () => tap.previewAccept(id, { ...own, memory: "" }));
      // Wording a rule can take a model seconds, and others may have changed the file.
      if (!holds(first, before)) continue;

      const plan = rule
        ? new Planner(set, place, rule).plan()
        : { file: first, draft: new Map([[first, revised.memory]]) };
      const { file } = plan;
      const edits = editsOf(set, { place, rule, ...plan });
      const memory = plan.draft.get(file) ?? before;
      const diff = edits.changes.find((change) => change.file === file)?.diff ?? [];
      // The tap finds a rule in place, and so leaves it where the plan has put it.
      const options = { ...own, memory: rule ? memory : before };
      return { change: { ...revised, memory, diff, file, ...edits }, options };
    }
  }

  /** Writes the edits, or writes nothing and gives a file that has changed since they were made. */
  #write({ changes, notes }: Edits): string | undefined {
    const refusal = notes.find((note) => note.refuses);
    if (refusal) throw tapError("INVALID_INPUT", refusal.message);
    this.#nested = undefined;
    const work = () => changes.find((it) => !holds(it.file, it.before))?.file ?? writeAll(changes);
    // In one order, so that two processes never wait for each other.
    const files = changes.map(({ file }) => file).sort();
    return files.reduce((inner, file) => () => withLock(file, inner), work)();
  }

  #placeOf(scope: Scope): Place {
    if (scope === "project") return this.#root;
    if (this.#options.memoryFile !== undefined) {
      throw tapError("INVALID_INPUT", "a memory file is named, so the rule can go nowhere else");
    }
    if (scope === "personal") return GLOBAL;
    if (typeof scope?.folder !== "string") {
      throw tapError("INVALID_INPUT", 'scope must be "project", "personal" or { folder }');
    }
    const path = resolve(this.#root, scope.folder);
    const folder = existsSync(path) && statSync(path).isDirectory() ? target(path) : undefined;
    const top = (it: string) => foldersToRoot(it).find((at) => existsSync(resolve(at, ".git")));
    if (folder && isInside(this.#root, folder) && top(folder) === top(this.#root)) return folder;
    throw tapError("INVALID_INPUT", `${scope.folder} is not a folder of this project`);
  }

  #scopeOf(place: Place): Scope {
    if (place === GLOBAL) return "personal";
    const folder = relative(this.#root, place).replaceAll(sep, "/");
    return folder === "" ? "project" : { folder };
  }
}

const holds = (file: string, text: string) => (readText(file) ?? "") === text;

/** The one line that a suggestion adds. A revision of several lines has none. */
async function ruleOf({ diff }: MemoryChange, inEmptyFile: () => Promise<MemoryChange>) {
  if (diff.some(({ kind }) => kind === "removed")) return undefined;
  // A revision that has been made already fails here, as the lines that it names are missing.
  const [line, more] = (await inEmptyFile().catch(() => undefined))?.diff ?? [];
  return more ? undefined : line?.text.replace(/^- /, "");
}

/** The files that hold a line. */
function holders(set: MemorySet, line: string) {
  return [...set.files()].flatMap(([file, { text, place }]) => {
    const [passage] = editor().passages(text, line);
    return passage ? { file, text, place, passage } : [];
  });
}

/** Rewords or removes a line in each file that holds it, but for those of the place `kept`. */
function rewriting(set: MemorySet, line: string, wording?: string, kept?: Place) {
  const found = holders(set, line);
  const [first] = found;
  if (!first) throw tapError("INVALID_INPUT", `memory does not hold “${line}”`);
  const draft: Draft = new Map(
    found
      .filter(({ file, place }) => place !== kept || isLocal(file))
      .map(({ file, text }) => [file, editor().rewritten(text, line, wording)]),
  );
  // One sentence of a longer line moves alone.
  const isWhole = editor().rewritten(first.passage.words, line) === "";
  const words = isWhole ? first.passage.words : line;
  return { draft, place: first.place, words };
}

function editsOf(set: MemorySet, intent: Intent): Edits {
  const { file: main, draft } = intent;
  const changes = [...draft].flatMap(([file, after]) => {
    const before = set.reading.texts.get(file) ?? "";
    if (after === before) return [];
    const copyOf = originalOf(set, file, after);
    return { file, before, after, diff: editor().diffOf(before, after), ...(copyOf && { copyOf }) };
  });
  changes.sort((one, other) => Number(other.file === main) - Number(one.file === main));
  const changed = new Map(changes.map(({ file, after }) => [file, after]));
  const notes = changed.size > 0 ? notesOn(set, { ...intent, draft: changed }) : [];
  return { changes, notes };
}

/** What grows is written first: if the disk fills up, putting it back takes no more room. */
function writeAll(changes: FileEdit[]): undefined {
  const growth = ({ before, after }: FileEdit) => after.length - before.length;
  const undos: (() => void)[] = [];
  try {
    for (const { file, before, after } of changes.toSorted((a, b) => growth(b) - growth(a))) {
      const undo = existsSync(file) ? () => writeText(file, before) : () => rmSync(file);
      writeText(file, after);
      undos.unshift(undo);
    }
  } catch (error) {
    undos.forEach((undo) => undo());
    throw error;
  }
}
