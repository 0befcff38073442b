/** Which working folders are one project's. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isFile, isInside, target } from "../paths.js";
import { repositoryOf } from "../repository.js";

export interface ProjectFolders {
  /** The top of each work tree, in each spelling that a transcript may record. */
  roots: string[];
  /** A working folder's path from the top of its work tree, or `undefined` if it is not ours. */
  locate(folder: string | undefined): string | undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** `main` and the worktrees that git has on record for it. */
export function workTreesOf(main: string): string[] {
  const records = join(existsSync(join(main, ".git")) ? join(main, ".git") : main, "worktrees");
  const pointers = namesIn(records).map((name) => join(records, name, "gitdir"));
  const linked = pointers
    .filter(isFile)
    .map((file) => dirname(resolve(dirname(file), readFileSync(file, "utf8").trim())));
  return [main, ...linked];
}

/** Without git, only its contents tell a project from a folder of projects such as `~/code`. */
const isPlainProject = (folder: string) =>
  !isInside(folder, target(homedir())) &&
  !["", ...namesIn(folder)].some((name) => existsSync(join(folder, name, ".git")));

export function foldersOf(folder: string): ProjectFolders {
  const { workTree, main } = repositoryOf(folder);
  const asNamed = resolve(folder, relative(target(resolve(folder)), workTree));
  const aliases = target(asNamed) === workTree ? [asNamed] : [];
  const roots = [...new Set([workTree, ...workTreesOf(main), ...aliases])];
  const isPlain = isPlainProject(workTree);

  function locate(recorded: string): string | undefined {
    const real = target(recorded);
    const own = repositoryOf(real);
    const from = (top: string) => relative(top, real).split(sep).join("/");
    if (own.main === main) return existsSync(real) ? from(own.workTree) : "";
    // A nested repository or a submodule is another project.
    if (existsSync(join(own.workTree, ".git"))) return undefined;
    if (existsSync(real)) return isPlain && isInside(workTree, real) ? from(workTree) : undefined;
    // A folder that is gone may have been a repository, unless git knows it as our worktree.
    return roots.some((root) => root !== workTree && isInside(root, real) && !existsSync(root))
      ? ""
      : undefined;
  }

  return {
    roots,
    locate(recorded) {
      try {
        return recorded && isAbsolute(recorded) ? locate(recorded) : undefined;
      } catch {
        // A folder that cannot be looked at cannot be shown to be ours.
        return undefined;
      }
    },
  };
}
