/** Which project a folder belongs to. It starts no git and loads no package, as hooks need it. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { foldersToRoot, isFile, target } from "./paths.js";

export interface Repository {
  /** The top of the work tree that holds the folder. Outside a repository, the folder itself. */
  workTree: string;
  /** The same for all worktrees: the main checkout, or the git folder of a bare repository. */
  main: string;
}

export function repositoryOf(folder: string): Repository {
  const real = target(resolve(folder));
  const workTree = foldersToRoot(real).at(-1) ?? real;
  const common = commonGitFolder(workTree);
  if (common === undefined) return { workTree, main: workTree };
  return { workTree, main: basename(common) === ".git" ? dirname(common) : common };
}

/** `main` and the worktrees that git has on record for it. */
export function workTreesOf(main: string): string[] {
  const records = join(existsSync(join(main, ".git")) ? join(main, ".git") : main, "worktrees");
  const linked = (existsSync(records) ? readdirSync(records) : [])
    .map((name) => join(records, name, "gitdir"))
    .filter(isFile)
    .map((file) => dirname(resolve(dirname(file), readFileSync(file, "utf8").trim())));
  return [main, ...linked];
}

/** The git folder that a linked worktree shares. A submodule has none: it is its own repository. */
function commonGitFolder(workTree: string): string | undefined {
  const pointer = join(workTree, ".git");
  const named = isFile(pointer) && /^gitdir: (.+)/.exec(readFileSync(pointer, "utf8"))?.[1];
  if (!named) return undefined;
  const own = resolve(workTree, named);
  const file = join(own, "commondir");
  return existsSync(file) ? target(resolve(own, readFileSync(file, "utf8").trim())) : undefined;
}
