/**
 * Whether a conversation whose folder is gone was this repository's. docs/reference/transcripts.md
 * has the table of evidence that `judge` follows.
 */

import { spawnSync } from "node:child_process";
import { dirname, join, relative, resolve } from "node:path";
import { projectState } from "../../runtime/projects.js";
import { appendLine, parseLines, readIfThere } from "../../runtime/state-files.js";
import { isFile, isInside } from "../paths.js";
import type { Gone, ProjectFolders } from "./project.js";
import type { Listed } from "./search.js";
import { repositoryAt, type Traces, tracesOf } from "./traces.js";

/** A conversation whose folder is gone. It has no `place` if it recorded a remote but no folder. */
export type Orphan = Listed & { place: Gone | undefined };

/** A removed folder that may have been a worktree of the project. */
export interface Doubt {
  folder: string;
  conversations: number;
  branches: string[];
}

type Finding = "ours" | "unsure" | "no-sign" | "foreign";

/** Whether a branch's name is evidence. Any two repositories share the usual ones. */
const isTelling = (branch: string | undefined): branch is string =>
  !!branch && !["main", "master", "trunk", "develop", "dev", "HEAD"].includes(branch);

/** The lines that git prints. There are none without git, or outside a repository. */
function git(main: string, args: string[], input = ""): string[] {
  // A partial clone would go to the network for each hash that it lacks.
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1" };
  const options = { cwd: main, input, env, maxBuffer: 2 ** 28, windowsHide: true };
  const { stdout } = spawnSync("git", ["-c", "protocol.allow=never", ...args], options);
  return stdout?.toString().split("\n").filter(Boolean) ?? [];
}

function namesOf(main: string) {
  const remotes = git(main, ["config", "--get-regexp", String.raw`^remote\..*\.url$`]);
  const address = (line: string) => repositoryAt(line.slice(line.indexOf(" ") + 1));
  const origin = remotes.find((line) => line.startsWith("remote.origin.")) ?? remotes[0];
  const refs = git(main, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]);
  return {
    origin: origin && address(origin),
    remotes: remotes.map(address),
    branches: new Set(refs.map((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, ""))),
  };
}

function commitsAmong(main: string, hashes: string[]): Set<string> {
  const asked = [...new Set(hashes)].filter((hash) => /^[0-9a-f]{7,64}$/.test(hash));
  const types = git(main, ["cat-file", "--batch-check=%(objecttype)"], `${asked.join("\n")}\n`);
  return new Set(asked.filter((_, at) => types[at] === "commit"));
}

type Known = ReturnType<typeof namesOf> & { main: string; commits: Set<string> };

/** Whether most of a conversation's files are here too. Top-level names are too common to count. */
function sharesFiles(main: string, folder: string, files: string[]): boolean {
  const deep = files
    .map((file) => resolve(folder, file))
    .filter((file) => isInside(folder, file) && dirname(file) !== folder)
    .map((file) => relative(folder, file));
  const shared = deep.filter((file) => isFile(join(main, file))).length;
  return shared >= 2 && shared * 2 > deep.length;
}

const NO_TRACES: Traces = { made: [], shown: [], pushed: [], files: [] };

function judge({ place, remote, branch, commit }: Orphan, traces: Traces, known: Known): Finding {
  const { origin, remotes, branches, commits } = known;
  const isWithin = place?.stood === "within";
  if (remote) {
    if (repositoryAt(remote) === origin) return "ours";
    // The repository may have been renamed since, or be a fork of that one.
    return isWithin || remotes.includes(repositoryAt(remote)) ? "unsure" : "foreign";
  }
  const { made, shown, pushed } = traces;
  const pushedHere = pushed.some((it) => it === origin);
  const pushedAway = pushed.length > 0 && !pushed.some((it) => remotes.includes(it));
  if (isWithin) return pushedAway ? "unsure" : "ours";

  // A fork shares the old commits, but not those that were made here. The branch must be the
  // folder's own, since an agent may also commit in a repository next door.
  const isNear = place?.stood === "near";
  const isOwn = (name: string) => isTelling(name) && (branch ? name === branch : isNear);
  const madeHere = made.some(([name, hash]) => isOwn(name) && commits.has(hash));
  const hasBranch = isTelling(branch) && branches.has(branch);
  const hasStart = commits.has(commit ?? "");
  if (!pushedAway && (madeHere || (pushedHere && (hasBranch || made.some(([it]) => isOwn(it)))))) {
    return "ours";
  }
  // Worktrees share their remotes, and a clone has one: here neither had any.
  if (hasStart && !origin) return "ours";
  const hasCommit = [...shown, ...made.map(([, hash]) => hash)].some((it) => commits.has(it));
  const hasFiles = place && sharesFiles(known.main, place.folder, traces.files);
  return isNear || hasFiles || hasBranch || hasStart || hasCommit || pushedHere
    ? "unsure"
    : "no-sign";
}

async function findingsOn(main: string, orphans: Orphan[]) {
  // A folder far away that names no branch was hardly a worktree, and is not worth reading.
  const unclear = orphans.filter((it) => !it.remote && (it.branch || it.place?.stood !== "far"));
  const traces = await tracesOf(
    unclear.map(({ name }) => name),
    projectState(main, "traces.json"),
  );
  const hashes = Object.values(traces).flatMap((it) => [...it.shown, ...it.made.flat()]);
  const commits = commitsAmong(main, [...hashes, ...orphans.flatMap((it) => it.commit ?? [])]);
  const known = { ...namesOf(main), main, commits };
  return orphans.map((it) => ({ ...it, finding: judge(it, traces[it.name] ?? NO_TRACES, known) }));
}

/** The names of the conversations that are the project's. What stays in doubt is left out. */
export async function sortOrphans(
  { main, isRepository }: ProjectFolders,
  orphans: Orphan[],
  ask?: (doubt: Doubt) => Promise<boolean | undefined>,
): Promise<Set<string>> {
  if (!isRepository || orphans.length === 0) {
    const within = orphans.filter((it) => it.place?.stood === "within" && !it.remote);
    return new Set(within.map(({ name }) => name));
  }
  const file = projectState(main, "removed-folders.jsonl");
  const lines = parseLines<{ folder: string; isOurs: boolean }>(readIfThere(file) ?? "");
  const answers = new Map(lines.map(({ folder, isOurs }) => [folder, isOurs]));

  const findings = await findingsOn(main, orphans);
  const ours = findings.filter(({ finding }) => finding === "ours");
  const byFolder = new Map<string, typeof findings>();
  for (const it of findings) {
    if (it.place) byFolder.set(it.place.folder, [...(byFolder.get(it.place.folder) ?? []), it]);
  }
  // The first questions are those that bring the most.
  for (const [folder, there] of [...byFolder].sort(([, a], [, b]) => b.length - a.length)) {
    const proven = there.filter(({ finding }) => finding === "ours");
    const open = there.filter(({ finding }) => finding === "unsure" || finding === "no-sign");
    // One path may have held several repositories in turn, so proof carries only along a branch.
    const follows = ({ remote, branch }: Orphan) =>
      !remote && proven.some((it) => isTelling(it.branch) && it.branch === branch);
    ours.push(...open.filter(follows));
    const rest = open.filter((it) => !follows(it));
    if (!rest.some(({ finding }) => finding === "unsure" || proven.length > 0)) continue;
    let isOurs = answers.get(folder);
    if (isOurs === undefined) {
      const branches = [...new Set(rest.flatMap(({ branch }) => branch || []))];
      isOurs = await ask?.({ folder, conversations: rest.length, branches });
      if (isOurs !== undefined) appendLine(file, { folder, isOurs });
    }
    if (isOurs) ours.push(...rest);
  }
  return new Set(ours.map(({ name }) => name));
}
