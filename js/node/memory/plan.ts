/** Finds the fewest changes after which every agent loads a rule, and all that it loaded before. */

import { existsSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { editor } from "./editor.js";
import { isIgnored } from "./git.js";
import { type MemoryLoader, isLocal } from "./hosts.js";
import { linesNotIn } from "./marks.js";
import { type Draft, realPathOf } from "./reading.js";
import { GLOBAL, type MemorySet, type Place } from "./set.js";

/** Where a rule would take more files than this, we name the agents that miss it instead. */
const MAX_CHANGES = 8;

export interface Plan {
  /** The file that the rule is saved in. Others may get it too, or import this one. */
  file: string;
  draft: Draft;
}

/** A file that `host` would no longer load. */
export interface Loss {
  host: MemoryLoader;
  file: string;
}

/** What the new files of a draft would hide from any agent, the person's or a teammate's. */
export function lossesOf(set: MemorySet, place: Place, draft: Draft): Loss[] {
  if ([...draft.keys()].every((file) => existsSync(file))) return [];
  const places = place === GLOBAL ? [GLOBAL] : [...new Set([set.root, place, ...set.nested])];
  const hidden = (host: MemoryLoader, start: Place, isTeammate: boolean) => {
    const [now, then] = [{ isTeammate }, { isTeammate, draft }];
    const kept = set.entries(host, start, then);
    const gone = set.entries(host, start, now).filter((file) => !kept.includes(file));
    if (gone.length === 0) return [];
    const [before, after] = [set.opened(host, start, now), set.opened(host, start, then)];
    return gone.filter((file) => {
      const real = realPathOf(file) ?? file;
      const text = draft.get(real) ?? before.get(real);
      return text === undefined || linesNotIn(text, [...after.values()]).length > 0;
    });
  };
  // An agent with one group of files passes over none.
  const choosing = set.hosts.filter((host) => host.files.length > 1 || host.global.length > 1);
  return choosing.flatMap((host) => {
    const files = places.flatMap((it) => [...hidden(host, it, false), ...hidden(host, it, true)]);
    return [...new Set(files)].map((file) => ({ host, file }));
  });
}

/** Whether `host`, started in `place`, gets the words from the files of `draft` and the disk. */
export const gets = (
  set: MemorySet,
  host: MemoryLoader,
  place: Place,
  words: string,
  draft?: Draft,
) => [...set.loaded(host, place, { draft }).values()].some((text) => set.says(text, words));

export class Planner {
  readonly #set: MemorySet;
  readonly #place: Place;
  readonly #rule: string;
  readonly #present: MemoryLoader[];

  constructor(set: MemorySet, place: Place, rule: string) {
    this.#set = set;
    this.#place = place;
    this.#rule = rule;
    this.#present = set.present(place);
  }

  /** Tries each likely file for the rule, on top of the changes in `start`. */
  plan(start: Draft = new Map()): Plan {
    const [set, place] = [this.#set, this.#place];
    const first = set.preferred(place);
    const alone = { file: first, draft: this.#withRule(first, start) };
    // The person named this file, or will be told why it is refused.
    if (first === set.named || !set.isWritable(first, place)) return alone;

    const own = (hosts: MemoryLoader[]) => hosts.flatMap((host) => set.ownEntries(host, place));
    const shared = place === GLOBAL ? [] : [join(place, "AGENTS.md"), ...own(set.hosts)];
    const files = new Set([first, ...this.#writable([...own(this.#present), ...shared])]);
    const plans = [...files].flatMap((file) => {
      const kept = this.#keepingAll(this.#withRule(file, start), start);
      if (!kept) return [];
      const draft = this.#present.reduce((it, host) => this.#reaching(host, file, it), kept);
      const missed = this.#present.filter((host) => !this.#gets(host, draft)).length;
      return [{ file, draft, cost: missed * (MAX_CHANGES + 1) + draft.size }];
    });
    return plans.sort((one, other) => one.cost - other.cost)[0] ?? alone;
  }

  /** The draft with one more step that gets the rule to `host`, if it needs one and there is one. */
  #reaching(host: MemoryLoader, main: string, draft: Draft): Draft {
    if (this.#gets(host, draft)) return draft;
    const [set, place] = [this.#set, this.#place];
    const own = join(place === GLOBAL ? host.home : place, host.starts);
    for (const file of this.#writable([...set.ownEntries(host, place, { draft }), own])) {
      // An import keeps the rules in one place. It would also bring all of another agent's file.
      const isNew = !existsSync(file) && !draft.has(file);
      const isShared = place !== GLOBAL && /^(AGENTS|CLAUDE)\.md$/.test(basename(main));
      const step =
        isNew && isShared && host.imports
          ? this.#importing(file, main, draft)
          : this.#withRule(file, draft);
      const next = this.#keepingAll(step, draft);
      if (next && this.#gets(host, next)) return next;
    }
    return draft;
  }

  /** `draft` with what it takes for no agent to lose a file, or `undefined` if nothing will do. */
  #keepingAll(draft: Draft, start: Draft): Draft | undefined {
    const set = this.#set;
    for (let tries = 0; tries <= MAX_CHANGES && draft.size <= MAX_CHANGES; tries++) {
      const losses = lossesOf(set, this.#place, draft);
      const [loss] = losses;
      if (!loss) return draft;
      if (new Set(losses.map(({ file }) => file)).size > MAX_CHANGES) return undefined;
      const lost = realPathOf(loss.file) ?? loss.file;
      const [file] = this.#writable([join(dirname(loss.file), loss.host.starts)]);
      if (!file || existsSync(file) || this.#place === GLOBAL || isLocal(lost)) return undefined;
      if (loss.host.imports) {
        draft = this.#importing(file, lost, draft);
        continue;
      }
      // A copy of a file that git ignores would put the person's own notes in the repository.
      if (!set.reading.texts.has(lost) || !set.isWritable(lost, this.#place) || isIgnored(lost)) {
        return undefined;
      }
      const copy = new Map(draft).set(file, this.#textOf(lost, start));
      draft = draft.has(file) ? this.#withRule(file, copy) : copy;
    }
    return undefined;
  }

  /** Adds the rule to `file`, above the size limit of any agent that loads it, a teammate's too. */
  #withRule(file: string, draft: Draft): Draft {
    const [set, place, text] = [this.#set, this.#place, this.#textOf(file, draft)];
    const into = (memory: string, room?: number) =>
      new Map(draft).set(file, editor().withRule(memory, this.#rule, room));
    const anywhere = into(text);
    const host = set.hosts.find(({ maxBytes }) => maxBytes !== undefined);
    if (!host || this.#gets(host, anywhere)) return anywhere;
    const read = set.loaded(host, place, { draft: anywhere }).get(file);
    const higher = read && into(editor().rewritten(text, this.#rule), Buffer.byteLength(read));
    return higher && this.#gets(host, higher) ? higher : anywhere;
  }

  #importing(file: string, imported: string, draft: Draft): Draft {
    const path = relative(dirname(file), imported).replaceAll(sep, "/").replaceAll(" ", "\\ ");
    const text = this.#textOf(file, draft);
    return new Map(draft).set(file, `@${path}\n${text && "\n"}${text}`);
  }

  #gets = (host: MemoryLoader, draft: Draft) =>
    gets(this.#set, host, this.#place, this.#rule, draft);

  #textOf = (file: string, draft: Draft) =>
    draft.get(file) ?? this.#set.reading.texts.get(file) ?? "";

  #writable = (paths: string[]) =>
    paths
      .flatMap((path) => realPathOf(path) ?? [])
      .filter((file) => this.#set.isWritable(file, this.#place));
}
