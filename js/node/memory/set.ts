/** The memory files of a project as they are now, and the one that a new rule goes to. */

import { basename, join, resolve } from "node:path";
import { tapError } from "../../errors.js";
import { foldersToRoot, isFile, target } from "../paths.js";
import { entryFiles, evidentHost, type Host, type HostName, hostsIn } from "./hosts.js";
import { checkedOutLink, generatedNotice } from "./marks.js";
import { Reading } from "./reading.js";

export interface MemoryOptions {
  /** The memory file, from the project folder. Only it and its imports are then read. */
  memoryFile?: string | undefined;
  /** The person's coding agent, so that a rule goes where it loads it. Default: told from files. */
  host?: HostName | undefined;
}

/** The files to write when the host is unknown, best first. */
const USUAL = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", "QWEN.md"];

export class MemorySet {
  readonly root: string;
  readonly options: MemoryOptions;
  /** The project folder, then its parents up to the repository's root. */
  readonly folders: string[];
  readonly hosts: Record<HostName, Host>;
  /** The real path of the file that a rule goes to. It need not exist yet. */
  readonly file: string;
  readonly reading: Reading;

  constructor(root: string, options: MemoryOptions) {
    this.root = root;
    this.options = options;
    this.folders = foldersToRoot(root);
    this.hosts = hostsIn(root);
    this.reading = new Reading(this.folders.at(-1) ?? root);
    if (options.memoryFile !== undefined) {
      this.file = target(resolve(root, options.memoryFile));
      this.reading.require(this.file);
      return;
    }
    for (const name of ["AGENTS.md", "CLAUDE.md"]) this.reading.require(this.#real(name));
    this.file = this.#choose();
    this.reading.require(this.file);
  }

  /** What any host would load: a rule that is written anywhere is not worth a hint. */
  text(): string {
    const { reading, file } = this;
    const names = Object.values(this.hosts).flatMap((host) => [host.files.flat(), host.extras]);
    const folders = this.options.memoryFile === undefined ? this.folders : [];
    const paths = folders.flatMap((folder) => names.flat().map((name) => join(folder, name)));
    const reached = reading.follow(
      [...(reading.allows(file) ? [file] : []), ...new Set(paths)],
      true,
    );
    return [...new Set([file, ...reached])]
      .flatMap((it) => reading.texts.get(it) ?? [])
      .join("\n\n");
  }

  /** The real paths of the project folder's files that `host` loads, imports included. */
  loadedBy(host: Host): Set<string> {
    return this.reading.follow(entryFiles(host, this.root), host.imports);
  }

  #choose(): string {
    const named = this.options.host && this.hosts[this.options.host];
    if (named) return this.#fileOf(named) ?? this.#real(named.starts);

    const usual = USUAL.find((name) => isFile(join(this.root, name)));
    const host = evidentHost(Object.values(this.hosts), this.root);
    const evident = host && this.#fileOf(host);
    if (!usual) return evident ?? this.#real(host?.starts ?? "AGENTS.md");
    if (evident && this.#isWritable(evident)) return evident;
    // Where AGENTS.md only points at CLAUDE.md, the rules are kept there.
    const [first, claude] = [this.#real(usual), this.#real("CLAUDE.md")];
    const pointsOn = this.reading.follow([first], true).has(claude) && this.#isWritable(first);
    return pointsOn && usual === "AGENTS.md" ? claude : first;
  }

  /** `AGENTS.md` if the host gets to it, because most other hosts load that too. */
  #fileOf(host: Host): string | undefined {
    const [entry] = entryFiles(host, this.root);
    if (!entry) return undefined;
    const [own, shared] = [this.#real(entry), this.#real("AGENTS.md")];
    const isShared = this.loadedBy(host).has(shared) && this.#isWritable(shared);
    return isShared && !checkedOutLink(this.reading.texts.get(own) ?? "") ? shared : own;
  }

  #isWritable(real: string): boolean {
    const text = this.reading.texts.get(real) ?? "";
    return !checkedOutLink(text) && !generatedNotice(text, basename(real));
  }

  /** A cloned repository's link must not make us read out or overwrite a file elsewhere. */
  #real(name: string): string {
    const path = resolve(this.root, name);
    const real = target(path);
    if (this.reading.allows(real)) return real;
    const advice = "to use such a file as memory, name it as the memory file";
    throw tapError("INVALID_INPUT", `${path} is a link that leaves the project; ${advice}`);
  }
}
