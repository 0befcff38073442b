/** What the person should know before memory is changed. */

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type MemoryLoader, titlesOf } from "./hosts.js";
import { checkedOutLink, generatedNotice, linesNotIn } from "./marks.js";
import { gets, lossesOf, type Plan } from "./plan.js";
import { type Draft, realPathOf } from "./reading.js";
import { GLOBAL, type MemorySet, type Place } from "./set.js";

export interface MemoryNote {
  kind:
    "other-file" | "generated" | "checked-out-link" | "codex-limit" | "unread" | "copy" | "hides";
  /** The file to look at: the other file, the real source, or the one that was not read. */
  file: string;
  /** For the person. */
  message: string;
  /** Whether `accept` will refuse, with this message. */
  refuses: boolean;
}

const note = (kind: MemoryNote["kind"], file: string, message: string, refuses = false) => ({
  kind,
  file,
  message,
  refuses,
});

/** What is to be written. `file` is where lines are added, and `rule` is the line, if just one. */
export type Intent = Pick<Plan, "draft"> & {
  place: Place;
  file?: string;
  rule?: string | undefined;
};

export function notesOn(set: MemorySet, intent: Intent): MemoryNote[] {
  const { draft, place } = intent;
  const sources = [...draft.keys()].flatMap((file) => realSource(set, file) ?? []);
  const hides = hidden(set, place, draft);
  const refusals = [...sources, ...hides].filter((it) => it.refuses);
  if (refusals.length > 0) return refusals;
  const [missed, limit] = [missedBy(set, intent), codexLimit(set, intent)];
  return [sources, hides, copies(set, draft), missed, limit, unread(set, place)].flat();
}

function realSource(set: MemorySet, file: string): MemoryNote | undefined {
  const [name, text] = [set.nameOf(file), set.reading.texts.get(file) ?? ""];
  const link = checkedOutLink(text);
  if (link) {
    const source = resolve(dirname(file), link);
    const message =
      `${name} is a symbolic link that git checked out as text; ` +
      `name ${set.nameOf(source)} as the memory file`;
    return note("checked-out-link", source, message, true);
  }
  const generated = generatedNotice(text, basename(file));
  if (!generated) return undefined;
  const { notice, source } = generated;
  const message =
    `${name} is generated (“${notice}”), so a line added to it would be lost; ` +
    `add the rule to ${source ?? "its source"}`;
  // Naming the file overrules a notice that is out of date, or that we misread.
  return note("generated", source ? resolve(set.root, source) : file, message, file !== set.named);
}

/** Notes on files that agents would stop loading. The planner avoids this where it can. */
function hidden(set: MemorySet, place: Place, draft: Draft): MemoryNote[] {
  return [...byFile(lossesOf(set, place, draft))].map(([file, hosts]) => {
    const message = `${titlesOf(hosts)} would stop loading ${set.nameOf(file)}`;
    return note("hides", file, message, set.named === undefined);
  });
}

/** The `CLAUDE.md` beside a new `file`, if the new file starts as a copy of it. */
export function originalOf(set: MemorySet, file: string, text: string): string | undefined {
  const original = realPathOf(join(dirname(file), "CLAUDE.md")) ?? "";
  const old = set.reading.texts.get(original);
  const isCopy = old !== undefined && linesNotIn(old, []).length > 0 && !existsSync(file);
  return isCopy && linesNotIn(old, [text]).length === 0 ? original : undefined;
}

function copies(set: MemorySet, draft: Draft): MemoryNote[] {
  return [...draft].flatMap(([file, text]) => {
    const original = originalOf(set, file, text);
    if (!original) return [];
    const message =
      `${set.nameOf(file)} starts as a copy of ${set.nameOf(original)}, because Codex needs an ` +
      `AGENTS.md and that makes pi and opencode pass over CLAUDE.md; make your own edits in both`;
    return note("copy", original, message);
  });
}

/** The agents on this machine that will miss the rule, and those elsewhere that load other files. */
function missedBy(set: MemorySet, { place, file: written, draft, rule }: Intent): MemoryNote[] {
  if (written === undefined || set.named) return [];
  const present = set.present(place);
  const misses = set.hosts.flatMap((host) => {
    if (set.opened(host, place, { draft }).has(written)) return [];
    if (rule !== undefined && gets(set, host, place, rule, draft)) return [];
    const [other] = set.ownEntries(host, place, { draft });
    if (other && (place !== GLOBAL || present.includes(host))) return { host, file: other };
    return present.includes(host) && rule !== undefined ? { host, file: written } : [];
  });
  return [...byFile(misses)].map(([file, hosts]) => {
    const [who, name] = [titlesOf(hosts), set.nameOf(written)];
    const message =
      file === written
        ? `${who} will not load ${name}, and so will miss the rule`
        : `${who} will load ${set.nameOf(file)}, not ${name}; add the rule there too if need be`;
    return note("other-file", file, message);
  });
}

/** In a file that is over the limit, each line that goes in pushes another out. */
function codexLimit(set: MemorySet, { place, draft, rule }: Intent): MemoryNote[] {
  const host = set.hosts.find(({ maxBytes }) => maxBytes !== undefined);
  const whole = host && set.opened(host, place, { draft });
  const file = [...(whole?.keys() ?? [])].filter((it) => draft.has(it)).at(-1);
  if (!host || !whole || !file) return [];
  const read = [...set.loaded(host, place, { draft }).values()];
  const past = [...whole.values()].flatMap((text) => linesNotIn(text, read).map((it) => it.text));
  if (past.length === 0) return [];
  const gone = linesNotIn([...set.loaded(host, place).values()].join("\n"), read);
  const before = new Set(gone.map(({ text }) => text));
  const [pushedOut, ...more] = past.filter((line) => before.has(line));
  const isCopy = !existsSync(file);
  const effect =
    rule !== undefined && !gets(set, host, place, rule, draft)
      ? "will miss the rule"
      : pushedOut
        ? `will get the rule but no longer “${pushedOut.slice(0, 80)}”` +
          (more.length > 0 ? ` and ${more.length} more` : "")
        : isCopy && "will get the rule but not the end of the file";
  if (!effect) return [];
  const message =
    `Codex reads only the first ${(host.maxBytes ?? 0) / 1024} KiB of a project's memory, so it ` +
    `${effect}; shorten ${set.nameOf(file)} or raise project_doc_max_bytes in its config.toml`;
  return [note("codex-limit", file, message)];
}

/** Notes on unreadable files. A subfolder's file is named only at a save in that folder. */
function unread(set: MemorySet, place: Place): MemoryNote[] {
  set.files();
  const elsewhere = set.named ? [] : set.nested.filter((folder) => folder !== place);
  const theirs = new Set(elsewhere.flatMap((folder) => set.pathsIn(folder)));
  return [...set.reading.unread].flatMap(([file, why]) =>
    theirs.has(file) ? [] : note("unread", file, `${set.nameOf(file)} was not read: ${why}`),
  );
}

function byFile(pairs: { host: MemoryLoader; file: string }[]): Map<string, MemoryLoader[]> {
  const hosts = new Map<string, MemoryLoader[]>();
  for (const { host, file } of pairs) hosts.set(file, [...(hosts.get(file) ?? []), host]);
  return hosts;
}
