/** Showing a change to memory files, and asking before it is written. */

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { type TapError, tapError } from "../errors.js";
import { openProject, type Project, type ProjectOptions } from "../node/index.js";
import { HOST_NAMES } from "../node/memory/hosts.js";
import { type Edits, type FileEdit, ProjectMemory, type Scope } from "../node/memory/index.js";
import { isInside, target } from "../node/paths.js";
import { repositoryOf } from "../node/repository.js";
import { shownDiff } from "./shown-diff.js";
import { say, type Terminal } from "./terminal.js";
import { inPlainWords } from "./usage.js";

const DIFF = { context: [" ", "dim"], added: ["+", "green"], removed: ["-", "red"] } as const;
const REFUSALS = ["INVALID_INPUT", "TOO_LARGE", "CONFLICT"];

export interface OpenProject {
  project: Project;
  memory: ProjectMemory;
  /** The project folder as the person named it. It may lie below the top of the work tree. */
  folder: string;
  /** The options that make another command open the same project. */
  flags: string[];
}

export function agentToSaveFor({ host }: { host?: string | undefined }) {
  const agent = HOST_NAMES.find((name) => name === host);
  if (host !== agent) throw new Error(`--host takes one of ${HOST_NAMES.join(", ")}`);
  return agent;
}

export function requireFolder(folder: string): void {
  if (!isFolder(folder)) throw new Error(`the project folder ${folder} does not exist`);
}

/** Opens the work tree that holds `folder`, with the person's global memory. */
export function openAt(folder: string, given: ProjectOptions): OpenProject {
  requireFolder(folder);
  const { workTree } = repositoryOf(folder);
  const { host, memoryFile: named } = given;
  const options = { memoryFile: named && resolve(folder, named), host, personal: true };
  const opened = { project: folder === "." ? undefined : folder, memory: named, host };
  return {
    project: openProject(workTree, { ...given, ...options }),
    memory: new ProjectMemory(workTree, options),
    folder,
    flags: Object.entries(opened).flatMap(([name, it]) => (it ? [`--${name}`, it] : [])),
  };
}

export const isFolder = (path: string) =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** `name` is a subfolder of the work tree, named from `folder`. */
export function folderScope(folder: string, name: string): Scope {
  const [path, { workTree }] = [target(resolve(folder, name)), repositoryOf(folder)];
  if (path === workTree) return "project";
  if (isFolder(path) && isInside(workTree, path)) {
    return { folder: relative(workTree, path).replaceAll(sep, "/") };
  }
  throw tapError("INVALID_INPUT", `${name} is no folder of the project ${workTree}`);
}

export function scopeTitle(scope: Scope): string {
  if (scope === "project") return "this project";
  return scope === "personal" ? "you, in every project" : `the folder ${scope.folder}`;
}

/** A path from the current folder or from the home folder, whichever is plainer. */
export function shortPath(file: string): string {
  const [near, home] = [relative(".", file), target(homedir())];
  const far = isInside(home, file) ? join("~", relative(home, file)) : file;
  return near.startsWith("..") && far.length < near.length ? far : near;
}

export function showDiff(change: FileEdit, indent: string): void {
  for (const { kind, text } of shownDiff(change))
    say(`${indent}${DIFF[kind][0]} ${text}`, DIFF[kind][1]);
}

export function showChanges({ changes, notes }: Edits): void {
  for (const change of changes) {
    const copy = change.copyOf ? `, a new copy of ${shortPath(change.copyOf)}` : "";
    say(`  ${shortPath(change.file)}${copy}:`);
    showDiff(change, "    ");
  }
  notes.forEach(({ message }) => say(`  Note: ${message}.`, "yellow"));
}

export const filesOf = ({ changes }: Edits) =>
  new Intl.ListFormat("en").format(changes.map(({ file }) => shortPath(file)));
export const isRefused = ({ notes }: Edits) => notes.some(({ refuses }) => refuses);

/** A line past Codex's limit hides another from Codex, so a bare Enter does not write it. */
export const usualAnswer = ({ notes }: Edits) =>
  notes.some(({ kind }) => kind === "codex-limit") ? "no" : "yes";

/** Asks about the changes just shown. `others` has more answers, each with its offer. */
export function askToWrite<Other extends string = never>(
  terminal: Terminal,
  edits: Edits,
  others: [Other, string][] = [],
) {
  const words = others.map(([word]) => word);
  const offers = others.map(([, offer]) => offer).join(" or ");
  if (isRefused(edits)) {
    return terminal.choose(`  Save it for ${offers} instead, or [n]ot? `, ["no", ...words], "no");
  }
  const usual = usualAnswer(edits);
  const more = offers && `, or save it for ${offers}:`;
  const question = `  Write this? ${usual === "yes" ? "[Y/n]" : "[y/N]"}${more} `;
  return terminal.choose(question, ["yes", "no", ...words], usual);
}

/** Shows the edits and writes them if the person agrees. True if the files are now as planned. */
export async function writeAgreed(memory: ProjectMemory, edits: Edits, terminal: Terminal) {
  showChanges(edits);
  if (isRefused(edits)) return false;
  if (edits.changes.length === 0) return true;
  if ((await askToWrite(terminal, edits)) !== "yes") return false;
  memory.write(edits);
  say(`  Changed ${filesOf(edits)}.`);
  return true;
}

/** A wording that is refused, or a file that changed meanwhile, must not end the whole dialogue. */
export async function attempt(step: () => boolean | Promise<boolean>): Promise<boolean> {
  try {
    return await step();
  } catch (error) {
    if (!REFUSALS.includes((error as TapError).code)) throw error;
    say(`  Not saved: ${inPlainWords(error as Error)}.`);
    return false;
  }
}
