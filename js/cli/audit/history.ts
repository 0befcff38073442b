/** A project's conversations, over which `audit` runs checks as often as it needs to. */

import { join, relative } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Audit } from "../../checks/core.js";
import type { Check } from "../../checks/types.js";
import type { AgentEvent } from "../../history/events.js";
import { isInside } from "../../node/paths.js";
import { repositoryOf } from "../../node/repository.js";
import type { Found } from "../../node/transcripts.js";
import { eventsOf } from "../../node/transcripts/events.js";
import { foldersOf } from "../../node/transcripts/project.js";
import { MAX_WARNINGS } from "../conversations.js";
import { count } from "../figures.js";
import type { Terminal } from "../terminal.js";

/** Events are about a tenth of a transcript. Those past this many bytes are read again. */
const MAX_KEPT_BYTES = 48_000_000;

interface Conversation {
  roots: string[];
  events: AgentEvent[];
}

export class History {
  readonly #roots: string[];
  readonly #workTree: string;
  readonly #kept = new Map<string, Buffer>();
  #keptBytes = 0;
  /** The agent that wrote each transcript that could be read. */
  readonly #sources = new Map<string, string>();
  readonly #skipped = new Set<string>();

  constructor(
    private readonly found: Found[],
    private readonly given: { folder: string; paths: string[] },
    private readonly terminal: Terminal,
  ) {
    this.#roots = foldersOf(given.folder).roots;
    this.#workTree = repositoryOf(given.folder).workTree;
  }

  get conversations(): number {
    return this.#sources.size;
  }

  /** The agents that wrote the transcripts, the one that wrote the most first. */
  get sources(): string[] {
    const all = [...this.#sources.values()];
    const written = (source: string) => all.filter((other) => other === source).length;
    return [...new Set(all)].sort((a, b) => written(b) - written(a));
  }

  /** `since` has the time from which each check counts. */
  async run(checks: Check[], since: (string | null)[]) {
    const audit = new Audit(checks);
    const skipped = this.#skipped.size;
    try {
      for (const [place, it] of this.found.entries()) {
        this.terminal.progress(`Reading transcript ${place + 1} of ${this.found.length}`);
        const conversation = await this.#open(it);
        if (conversation) audit.add(it.name, conversation.roots, conversation.events);
      }
      this.terminal.progress("");
      if (this.#skipped.size > Math.max(skipped, MAX_WARNINGS)) {
        this.terminal.tell(`Skipped ${count(this.#skipped.size, "file")} in all.`);
      }
      return { reports: audit.report(since), usual: audit.usual() };
    } finally {
      audit.free();
    }
  }

  async #open(found: Found): Promise<Conversation | undefined> {
    const { name, folder } = found;
    const kept = this.#kept.get(name);
    if (kept) return deserialize(kept) as Conversation;
    if (this.#skipped.has(name)) return undefined;
    const read = await eventsOf(name, {
      cwd: join(this.#workTree, folder),
      signal: this.terminal.signal,
      onSkip: (child, error) => this.#skip(child, error),
    }).catch((error) => this.#skip(name, error));
    if (!read) return undefined;
    this.#sources.set(name, read.source);
    // No check looks at what a tool printed, which is most of a transcript.
    for (const event of read.events) if (event.type === "result") event.output = undefined;
    const conversation = { roots: this.#rootsOf(read.cwd, folder), events: read.events };
    if (this.#keptBytes < MAX_KEPT_BYTES) {
      const bytes = serialize(conversation);
      this.#kept.set(name, bytes);
      this.#keptBytes += bytes.length;
    }
    return conversation;
  }

  /** A transcript from elsewhere, or from a worktree that is gone, has the folder it began in. */
  #rootsOf(cwd: string | undefined, folder: string): string[] {
    if (!cwd || folder !== "") return this.#roots;
    const holds = (root: string) =>
      cwd.startsWith(root) && isInside(root, cwd) && !/worktrees?\b/.test(relative(root, cwd));
    return this.#roots.some(holds) ? this.#roots : [cwd, ...this.#roots];
  }

  #skip(name: string, error: unknown): undefined {
    this.terminal.signal.throwIfAborted();
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = `${name}: ${code === "ENOENT" ? "no such file" : message}`;
    // One bad file among several is no reason to show nothing.
    if (this.found.length === 1 && this.given.paths.includes(name)) throw new Error(reason);
    if (this.#skipped.has(name)) return;
    if (this.#skipped.add(name).size <= MAX_WARNINGS) this.terminal.tell(`Skipped ${reason}`);
  }
}
