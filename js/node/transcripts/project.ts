/** Which working folders are one project's. */

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { workTreesSeen } from "../../runtime/projects.js";
import { isInside, target } from "../paths.js";
import { repositoryOf, workTreesOf } from "../repository.js";

/** A working folder that no longer exists. */
export interface Gone {
  folder: string;
  /** In one of the project's work trees, where worktrees of it are usually put, or neither. */
  stood: "within" | "near" | "far";
}

export interface ProjectFolders {
  main: string;
  isRepository: boolean;
  /** The top of each work tree, in each spelling that a transcript may record. */
  roots: string[];
  /** A working folder's path from the top of its work tree, or `undefined` if it is not ours. */
  locate(folder: string | undefined): string | Gone | undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Without git, only its contents tell a project from a folder of projects such as `~/code`. */
const isPlainProject = (folder: string) =>
  !isInside(folder, target(homedir())) &&
  !["", ...namesIn(folder)].some((name) => existsSync(join(folder, name, ".git")));

const spellingsOf = (path: string) => [path, path.normalize("NFC"), path.normalize("NFD")];

/** An agent may record が as one character where the disk has two, or the other way round. */
function asOnDisk(path: string): string {
  const [parent, name] = [dirname(path), basename(path)];
  if (parent === path || path.normalize("NFC") === path.normalize("NFD")) return path;
  const folder = asOnDisk(parent);
  const names = namesIn(folder);
  const same = names.includes(name)
    ? name
    : names.find((it) => it.normalize() === name.normalize());
  return join(folder, same ?? name);
}

export function foldersOf(folder: string): ProjectFolders {
  const repository = repositoryOf(folder);
  const [workTree, main] = [asOnDisk(repository.workTree), asOnDisk(repository.main)];
  const asNamed = resolve(folder, relative(target(resolve(folder)), repository.workTree));
  const aliases = target(asNamed) === repository.workTree ? [asNamed] : [];
  const onRecord = workTreesOf(main).map(asOnDisk);
  const seen = workTreesSeen(repository.main).map(asOnDisk);
  const isPlain = isPlainProject(workTree);
  const title = basename(main).replace(/\.git$/, "");

  /** Whether a path is like `app-fix`, `app.worktrees/fix` or `1f2e/app`, or is by a worktree. */
  function isNear(gone: string): boolean {
    const names = relative(dirname(main), gone).split(sep);
    const parents = [...onRecord, ...seen].map(dirname).filter((it) => it !== dirname(main));
    return (
      names.some(
        (name) => name.startsWith(title) && /^($|[-_.\d])/.test(name.slice(title.length)),
      ) || parents.includes(dirname(gone))
    );
  }

  function locate(recorded: string): string | Gone | undefined {
    const real = asOnDisk(target(asOnDisk(recorded)));
    const own = repositoryOf(real);
    const isOurs = asOnDisk(own.main) === main;
    // A nested repository or a submodule is another project.
    const isOthers = !isOurs && existsSync(join(own.workTree, ".git"));
    const isBelow = isPlain && !isOthers && isInside(workTree, real);
    if (existsSync(real)) {
      const top = isOurs ? own.workTree : workTree;
      return isOurs || isBelow ? relative(top, real).split(sep).join("/") : undefined;
    }
    const wentWith = (root: string) => isInside(root, real) && !existsSync(root);
    if (onRecord.some(wentWith)) return "";
    if (isOurs || isBelow || seen.some(wentWith)) return { folder: real, stood: "within" };
    return isOthers ? undefined : { folder: real, stood: isNear(real) ? "near" : "far" };
  }

  const places = new Map<string, ReturnType<typeof locate>>();
  return {
    main: repository.main,
    isRepository: existsSync(join(workTree, ".git")),
    roots: [...new Set([workTree, ...onRecord, ...seen, ...aliases].flatMap(spellingsOf))],
    locate(recorded) {
      if (!recorded || !isAbsolute(recorded)) return undefined;
      try {
        if (!places.has(recorded)) places.set(recorded, locate(recorded));
      } catch {
        // A folder that cannot be looked at cannot be shown to be ours.
      }
      return places.get(recorded);
    },
  };
}
