/** The memory files as they are now, and what each agent would load of them. */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { tapError } from "../../errors.js";
import { editor } from "./editor.js";
import { foldersToRoot, isInside, target } from "../paths.js";
import {
  hasSigns,
  type MemoryLoader,
  type HostName,
  hostsIn,
  isLocal,
  isOnMachine,
} from "./hosts.js";
import { checkedOutLink, generatedNotice } from "./marks.js";
import { type Draft, Reading, realPathOf } from "./reading.js";

export interface MemoryOptions {
  /** The memory file, from the project folder. Only it and its imports are then read. */
  memoryFile?: string | undefined;
  /** The person's coding agent, which is taken to be on this machine. Default: told from files. */
  host?: HostName | undefined;
  /** Whether the person's global files, such as `~/.claude/CLAUDE.md`, are read. Default: false. */
  personal?: boolean | undefined;
}

/** The real path of a folder that an agent is started in, or `GLOBAL`. */
export type Place = string;
/** What an agent loads in every project. */
export const GLOBAL: Place = "";

export interface View {
  draft?: Draft | undefined;
  /** As in a fresh clone with a current agent: no local files, and none above the repository. */
  isTeammate?: boolean;
}

/** The files to write when the agent is unknown, best first. */
const USUAL = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", "QWEN.md"];

type Search = (names: string[], root: string, isRepository: boolean) => string[];

export class MemorySet {
  readonly root: string;
  readonly options: MemoryOptions;
  readonly hosts: MemoryLoader[];
  readonly reading: Reading;
  /** The repository's root, or outside of one the project folder. */
  readonly #top: string;
  readonly #search: Search;
  readonly #said = new Map<string, Map<string, boolean>>();
  #nested: string[] | undefined;

  constructor(root: string, options: MemoryOptions, search: Search) {
    this.root = root;
    this.options = options;
    this.hosts = hostsIn(root);
    this.#top = foldersToRoot(root).at(-1) ?? root;
    this.#search = search;
    this.reading = new Reading(this.#top);
    const own = this.named ? [this.named] : USUAL.slice(0, 2).map((it) => this.#real(root, it));
    own.forEach((file) => this.reading.require(file));
  }

  /** The real path of the `memoryFile` option. */
  get named(): string | undefined {
    const { memoryFile } = this.options;
    return memoryFile === undefined ? undefined : target(resolve(this.root, memoryFile));
  }

  /** The subfolders that have memory of their own. */
  get nested(): string[] {
    const names = [...new Set(this.hosts.flatMap(namesOf))];
    return (this.#nested ??= this.#search(names, this.root, existsSync(join(this.#top, ".git"))));
  }

  /** The agents that a save has to reach. A teammate's signs say nothing of the person's home. */
  present(place: Place): MemoryLoader[] {
    const isUsed = (host: MemoryLoader) => place !== GLOBAL && hasSigns(host, this.root);
    return this.hosts.filter(
      (it) => it.name === this.options.host || isUsed(it) || isOnMachine(it),
    );
  }

  /** Each file that any agent would load, with its text and its place. The nearest come first. */
  files(): Map<string, { text: string; place: Place }> {
    const { named, reading, root } = this;
    const main = this.preferred(root);
    const files = new Map<string, { text: string; place: Place }>();
    const add = (place: Place, paths: string[]) => {
      for (const [file, text] of reading.follow(paths, {
        imports: true,
        isOwn: place === GLOBAL,
      })) {
        if (!files.has(file)) files.set(file, { text, place });
      }
    };
    const text = reading.texts.get(main);
    if (text !== undefined) files.set(main, { text, place: root });
    if (reading.allows(main)) add(root, [main]);
    if (named) return files;
    for (const folder of this.#upFrom(root)) add(root, this.pathsIn(folder));
    if (this.options.personal) add(GLOBAL, this.pathsIn(GLOBAL));
    for (const folder of this.nested) add(folder, this.pathsIn(folder));
    return files;
  }

  /** The paths that any agent looks at in one place. */
  pathsIn(place: Place): string[] {
    const paths = this.hosts.flatMap((host) =>
      place === GLOBAL
        ? [...host.global.flat(), ...(host.globalExtras ?? [])].map((it) => resolve(host.home, it))
        : namesOf(host).map((name) => join(place, name)),
    );
    return [...new Set(paths)];
  }

  /** The files that `host` starts from, outermost first. */
  entries(host: MemoryLoader, place: Place, { draft, isTeammate }: View = {}): string[] {
    const isThere = (path: string) =>
      !(isTeammate && isLocal(path)) && this.reading.fileAt(path, draft) !== undefined;
    const pick = (folders: string[], groups: string[][], isOther?: (path: string) => boolean) =>
      groups
        .map((names) => folders.flatMap((folder) => names.map((name) => resolve(folder, name))))
        .map((paths) => paths.filter((path) => isThere(path) && !isOther?.(path)))
        .find((paths) => paths.length > 0) ?? [];
    if (place === GLOBAL) return pick([host.home], host.global);

    const folders = this.#upFrom(place, host.looksAbove && !isTeammate).reverse();
    const groups = isTeammate ? host.files : (host.filesHere ?? host.files);
    if (!host.picksOnce) return folders.flatMap((folder) => pick([folder], groups));
    const isGlobal = (path: string) => dirname(path) === realPathOf(host.home);
    return pick(folders, groups, isGlobal).filter((path) => isInside(this.#top, path));
  }

  /** The whole text of each file that `host` opens, imports included, by its real path. */
  opened(host: MemoryLoader, place: Place, view: View = {}): Map<string, string> {
    const extras =
      place === GLOBAL
        ? (host.globalExtras ?? []).map((name) => join(host.home, name))
        : this.#upFrom(place).flatMap((folder) => host.extras.map((name) => join(folder, name)));
    const how = { imports: host.imports, isOwn: place === GLOBAL, draft: view.draft };
    return this.reading.follow([...this.entries(host, place, view), ...extras], how);
  }

  /** Like `opened`, with only the whole lines that are within the agent's limit. */
  loaded(host: MemoryLoader, place: Place, view: View = {}): Map<string, string> {
    const files = this.opened(host, place, view);
    let room = place === GLOBAL ? Infinity : (host.maxBytes ?? Infinity);
    for (const [file, text] of room < Infinity ? files : []) {
      const bytes = Buffer.from(text);
      const head = bytes.subarray(0, Math.max(room, 0));
      room -= bytes.length;
      if (room < 0) files.set(file, head.subarray(0, head.lastIndexOf("\n") + 1).toString());
    }
    return files;
  }

  /** Whether `text` has a line with these words. A plan asks this of one text for many agents. */
  says(text: string, words: string): boolean {
    const known = this.#said.get(words) ?? new Map<string, boolean>();
    const says = known.get(text) ?? editor().passages(text, words).length > 0;
    this.#said.set(words, known.set(text, says));
    return says;
  }

  /** The real path of the file that suits a rule best, as long as no other agent is in the way. */
  preferred(place: Place): string {
    const file = (place === this.root && this.named) || this.#choose(place);
    this.reading.require(file);
    return file;
  }

  /** Whether we may start or change the file at this real path, with no word from the person. */
  isWritable(real: string, place: Place): boolean {
    if (isLocal(real) || !(place === GLOBAL || this.reading.allows(real))) return false;
    if (!existsSync(real)) return true;
    const text = this.reading.follow([real], { imports: false, isOwn: true }).get(real);
    return text !== undefined && !checkedOutLink(text) && !generatedNotice(text, basename(real));
  }

  /** The files in `place` itself that `host` starts from and that others share. */
  ownEntries(host: MemoryLoader, place: Place, view?: View): string[] {
    const paths = new Set(this.pathsIn(place));
    return this.entries(host, place, view).filter((path) => paths.has(path) && !isLocal(path));
  }

  /** A file's name as the person is shown it. */
  nameOf(file: string): string {
    const home = target(homedir());
    if (isInside(this.#top, file) || !isInside(home, file)) return relative(this.root, file);
    return join("~", relative(home, file));
  }

  #choose(place: Place): string {
    const named = this.hosts.find(({ name }) => name === this.options.host);
    if (place === GLOBAL) {
      const host = named ?? this.present(GLOBAL)[0];
      if (!host) throw tapError("INVALID_INPUT", "no coding agent was found; name yours as host");
      return target(this.entries(host, GLOBAL)[0] ?? join(host.home, host.starts));
    }
    // A subfolder's file gets the name that the project's own has.
    const start = (host?: MemoryLoader) => {
      const [outer] = host ? this.entries(host, place, { isTeammate: true }) : [];
      const usual = USUAL.find((name) => this.reading.fileAt(join(this.root, name)));
      const name = host ? (outer ?? host.starts) : (usual ?? "AGENTS.md");
      return this.#real(place, basename(name).replace(".override", ""));
    };
    if (named) return this.#fileOf(named, place) ?? start(named);

    const usual = USUAL.find((name) => this.reading.fileAt(join(place, name)));
    const evident = this.hosts.filter((host) => hasSigns(host, this.root));
    const host = evident.length === 1 ? evident[0] : undefined;
    const own = host && this.#fileOf(host, place);
    if (!usual) return own ?? start(host);
    if (own && this.isWritable(own, place)) return own;
    // Where AGENTS.md only points at CLAUDE.md, the rules are kept there.
    const [first, claude] = [this.#real(place, usual), this.#real(place, "CLAUDE.md")];
    const pointsOn = this.reading.follow([first], { imports: true }).has(claude);
    return pointsOn && usual === "AGENTS.md" && this.isWritable(first, place) ? claude : first;
  }

  /** `AGENTS.md` if the agent gets to it, because most other agents load that too. */
  #fileOf(host: MemoryLoader, place: Place): string | undefined {
    const view = { isTeammate: this.ownEntries(host, place).length === 0 };
    const [entry] = this.ownEntries(host, place, view);
    if (!entry) return undefined;
    const [own, shared] = [this.#real(place, entry), this.#real(place, "AGENTS.md")];
    const isShared = this.opened(host, place, view).has(shared) && this.isWritable(shared, place);
    return isShared && !checkedOutLink(this.reading.texts.get(own) ?? "") ? shared : own;
  }

  /** `folder` and its parents, up to the repository's root or beyond. */
  #upFrom(folder: string, goesBeyond = false): string[] {
    const isLast = folder === dirname(folder) || (folder === this.#top && !goesBeyond);
    return isLast ? [folder] : [folder, ...this.#upFrom(dirname(folder), goesBeyond)];
  }

  /** A cloned repository's link must not make us read out or overwrite a file elsewhere. */
  #real(folder: string, name: string): string {
    const path = resolve(folder, name);
    const real = target(path);
    if (this.reading.allows(real)) return real;
    const advice = "to use such a file as memory, name it as the memory file";
    throw tapError("INVALID_INPUT", `${path} is a link that leaves the project; ${advice}`);
  }
}

const namesOf = (host: MemoryLoader) => [...host.files.flat(), ...host.extras];
