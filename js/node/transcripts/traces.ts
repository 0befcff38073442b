/** What a conversation did and what git printed in it, which tells the repository once the folder is gone. */

import { changedAt, readState, writeState } from "../../runtime/state-files.js";
import { isFile } from "../paths.js";
import { openTranscript } from "./open.js";

export interface Traces {
  /** The commits that were made, each as its branch and its hash. */
  made: [string, string][];
  /** Hashes that open a line, as in a log. */
  shown: string[];
  /** Where it pushed to. */
  pushed: string[];
  /** The files that its tools were given. */
  files: string[];
}

// These patterns match JSON text, in which a line starts after `"` or `\n`.
const MADE = /(?:"|\\n)\[([^\s"\\\]]{1,200}) (?:\(root-commit\) )?([0-9a-f]{7,40})\] /g;
const SHOWN = /(?:"|\\n)(?:commit )?([0-9a-f]{7,40})(?= |\\n)/g;
const PUSHED = /(?:"|\\n)To ((?:\w+:\/\/|[\w.@-]+:)[^\s"\\]{1,200})\\+[rn] /g;
const FILE = /"(?:file_path|filePath|path)":"((?:[^"\\]|\\\\){1,400})"/g;
/** Chunks overlap by more than any match is long, so that none is cut in two. */
const OVERLAP = 512;
const MAX_OF_A_KIND = 40;

/** `git@host:team/app.git` and `https://host/team/app` are one. A host may go by an alias. */
export const repositoryAt = (remote: string) =>
  remote
    .replace(/^\w+:\/\/[^/]*\/|^[^/]+:\/?/, "")
    .replace(/(\.git)?\/*$/, "")
    .toLowerCase();

async function scan(name: string): Promise<Traces> {
  const [made, shown, pushed] = [new Map<string, string>(), new Set<string>(), new Set<string>()];
  const files = new Set<string>();
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of openTranscript(name)) {
    text = text.slice(-OVERLAP) + decoder.decode(chunk, { stream: true });
    for (const [, branch = "", hash = ""] of text.matchAll(MADE)) made.set(hash, branch);
    for (const [, hash = ""] of text.matchAll(SHOWN)) shown.add(hash);
    for (const [, remote = ""] of text.matchAll(PUSHED)) pushed.add(repositoryAt(remote));
    for (const [, json = ""] of text.matchAll(FILE)) files.add(json.replaceAll("\\\\", "\\"));
  }
  return {
    made: [...made].slice(-MAX_OF_A_KIND).map(([hash, branch]) => [branch, hash]),
    shown: [...shown].slice(0, MAX_OF_A_KIND),
    pushed: [...pushed].slice(0, MAX_OF_A_KIND),
    files: [...files].slice(0, MAX_OF_A_KIND),
  };
}

type Kept = Record<string, Traces & { changedAt: number }>;

/** The traces of each readable transcript. `file` caches them, as hooks search every hour. */
export async function tracesOf(names: string[], file: string): Promise<Record<string, Traces>> {
  const before = readState<Kept>(file) ?? {};
  const kept: Kept = {};
  let hasRead = false;
  for (const name of names) {
    const time = isFile(name) ? changedAt(name) : 0;
    const known = before[name]?.changedAt === time ? before[name] : undefined;
    const traces = known ?? (await scan(name).catch(() => undefined));
    if (traces) kept[name] = { ...traces, changedAt: time };
    hasRead ||= traces !== known;
  }
  // A home that cannot be written only makes the next search slower.
  if (hasRead) await writeState(file, kept).catch(() => {});
  return kept;
}
