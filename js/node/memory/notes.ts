/** What the person should know before a rule is saved. */

import { statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { target } from "../paths.js";
import { entryFiles } from "./hosts.js";
import { checkedOutLink, generatedNotice } from "./marks.js";
import type { MemorySet } from "./set.js";

export interface MemoryNote {
  kind: "other-file" | "generated" | "checked-out-link" | "codex-limit" | "unread";
  /** The file to look at: the other file, the real source, or the one that was not read. */
  file: string;
  /** For the person. */
  message: string;
  /** Whether `accept` will refuse, with this message. */
  refuses: boolean;
}

/** The default of its `project_doc_max_bytes`, for all of a project's files together. */
const CODEX_BYTES = 32 * 1024;

/** The notes on replacing the text of the set's file with `revised`. */
export function notesOn(set: MemorySet, revised: string): MemoryNote[] {
  const source = realSource(set);
  if (source?.refuses) return [source];
  return [source ?? [], otherFiles(set), codexLimit(set, revised), unread(set)].flat();
}

function realSource({ root, file, reading, options }: MemorySet): MemoryNote | undefined {
  const [name, text] = [relative(root, file), reading.texts.get(file) ?? ""];
  const link = checkedOutLink(text);
  if (link) {
    const source = resolve(dirname(file), link);
    const message =
      `${name} is a symbolic link that git checked out as text; ` +
      `name ${relative(root, source)} as the memory file`;
    return { kind: "checked-out-link", file: source, message, refuses: true };
  }
  const generated = generatedNotice(text, basename(file));
  if (!generated) return undefined;
  const { notice, source } = generated;
  const message =
    `${name} is generated (“${notice}”), so a line added to it would be lost; ` +
    `add the rule to ${source ?? "its source"}`;
  // Naming the file overrules a notice that is out of date, or that we misread.
  const refuses = options.memoryFile === undefined;
  return { kind: "generated", file: source ? resolve(root, source) : file, message, refuses };
}

/** The files that hosts load in place of the one that is written. */
function otherFiles(set: MemorySet): MemoryNote[] {
  if (set.options.memoryFile !== undefined) return [];
  const readers = new Map<string, string[]>();
  for (const host of Object.values(set.hosts)) {
    const [other] = entryFiles(host, set.root);
    if (!other || set.loadedBy(host).has(set.file)) continue;
    readers.set(other, [...(readers.get(other) ?? []), host.title]);
  }
  return [...readers].map(([file, titles]) => {
    const [written, other] = [set.file, file].map((path) => relative(set.root, path));
    const who = new Intl.ListFormat("en").format(titles);
    const message = `${who} will load ${other}, not ${written}; add the rule there too if need be`;
    return { kind: "other-file", file, message, refuses: false };
  });
}

function codexLimit(set: MemorySet, revised: string): MemoryNote[] {
  const { root, file, hosts, folders, options } = set;
  const [own = resolve(root, hosts.codex.starts)] = entryFiles(hosts.codex, root);
  if ((options.host ?? "codex") !== "codex" || target(own) !== file) return [];
  const parents = folders.slice(1).flatMap((folder) => entryFiles(hosts.codex, folder));
  const bytes = parents.reduce(
    (sum, path) => sum + statSync(path).size,
    Buffer.byteLength(revised),
  );
  if (bytes <= CODEX_BYTES) return [];
  const what = relative(root, file) + (parents.length > 0 ? " with its parent folders' files" : "");
  const message = `${what} will be ${bytes} bytes, and Codex reads only the first 32 KiB (${CODEX_BYTES})`;
  return [{ kind: "codex-limit", file, message, refuses: false }];
}

function unread(set: MemorySet): MemoryNote[] {
  set.text();
  return [...set.reading.unread].map(([file, why]) => {
    const message = `${relative(set.root, file)} was not read: ${why}`;
    return { kind: "unread", file, message, refuses: false };
  });
}
