// What the state folder keeps about each repository, under the path of its main checkout.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { target } from "../node/paths.js";
import { type Repository, repositoryOf } from "../node/repository.js";
import { fileNameOf, statePath } from "./places.js";
import {
  appendLine,
  changedAt,
  makeFolderOf,
  parseLines,
  PRIVATE,
  readIfThere,
  readState,
  writeState,
} from "./state-files.js";

/** A notice that was shown in a repository, or a run of `learn` in the background. */
export interface Past {
  kind: "hint" | "new-conversations" | "learn" | "learn-failed";
  time: number;
  id?: string | undefined;
}

export const projectState = (main: string, name: string) =>
  statePath("projects", fileNameOf(main), name);

/** The project that holds `folder`. The home folder and the root do not count as projects. */
export function projectAt(folder: string): Repository | undefined {
  const repository = repositoryOf(folder);
  const { workTree } = repository;
  return [target(homedir()), dirname(workTree)].includes(workTree) ? undefined : repository;
}

/** When a hint or a decision may last have changed, or 0 if the repository has no state. */
export const projectChangedAt = (main: string) =>
  Math.max(
    ...["state.json", "decisions.json", "decisions.local.json", join("learn", "notes.json")].map(
      (name) => changedAt(join(main, ".shouldertap", name)),
    ),
  );

/** `looked` dates the last search for a notice. `known` only lets `uninstall` find the project. */
export function mark(main: string, name: "looked" | "known"): void {
  const file = projectState(main, name);
  makeFolderOf(file);
  writeFileSync(file, main, PRIVATE);
}

/** The folders that were marked. Earlier releases marked each worktree by itself. */
export function knownFolders(): string[] {
  const all = statePath("projects");
  return (existsSync(all) ? readdirSync(all, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => ["known", "looked"].map((file) => readIfThere(join(all, name, file))))
    .flatMap((folders) => folders.find(Boolean) ?? []);
}

/** The main checkout of `folder`'s repository, or `folder` itself if it cannot be reached. */
export function mainOf(folder: string): string {
  try {
    return repositoryOf(folder).main;
  } catch {
    return folder;
  }
}

/** What was shown and run in any of the repository's worktrees, oldest first. */
export function pastOf(main: string): Past[] {
  const folders = new Set([main, ...knownFolders().filter((folder) => mainOf(folder) === main)]);
  return [...folders]
    .flatMap((folder) => parseLines<Past>(readIfThere(projectState(folder, "past.jsonl")) ?? ""))
    .sort((one, other) => one.time - other.time);
}

export function note(main: string, { kind, id }: Omit<Past, "time">): void {
  appendLine(projectState(main, "past.jsonl"), { kind, id, time: Date.now() });
}

type StoredCheck = { key: string; on: boolean; isPersonal: boolean };

/** A personal check is on or off in all projects at once, so a "never" to it holds in all too. */
const declinedFiles = ({ main }: Repository, { isPersonal }: StoredCheck) => [
  projectState(main, "checks-declined.json"),
  ...(isPersonal ? [statePath("checks-declined.json")] : []),
];
const keysIn = (file: string) => readState<{ keys: string[] }>(file)?.keys ?? [];

/** Records a "never", and leaves the check in its file for teammates. */
export async function declineStored(repository: Repository, check: StoredCheck): Promise<void> {
  for (const file of declinedFiles(repository, check)) {
    await writeState(file, { keys: [...keysIn(file), check.key] });
  }
}

export const isDeclined = (repository: Repository, check: StoredCheck) =>
  !check.on && declinedFiles(repository, check).some((file) => keysIn(file).includes(check.key));

const workTreesFile = (main: string) => projectState(main, "work-trees.jsonl");

/** Each work tree of the repository in which a hook or a plugin ran. It may be gone by now. */
export const workTreesSeen = (main: string): string[] => [
  ...new Set(
    parseLines<{ path: string }>(readIfThere(workTreesFile(main)) ?? "").map((it) => it.path),
  ),
];

/** Git forgets a work tree that is removed, while its conversations still belong to the project. */
export function noteWorkTree({ main, workTree }: Repository): void {
  if (!workTreesSeen(main).includes(workTree)) appendLine(workTreesFile(main), { path: workTree });
}
