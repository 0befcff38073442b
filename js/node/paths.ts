import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Where a path leads, even through a link to a file that does not exist yet. */
export function target(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const folder = target(dirname(path));
  return isLink(path)
    ? target(resolve(folder, readlinkSync(path)))
    : join(folder, relative(dirname(path), path));
}

export const isLink = (path: string) =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

export const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** `folder` and its parents up to the repository's root. Outside a repository, only `folder`. */
export function foldersToRoot(folder: string): string[] {
  const folders = [folder];
  for (let last = folder; !existsSync(join(last, ".git")); folders.push((last = dirname(last)))) {
    // A home folder kept in git does not make everything under it one project.
    if (last === dirname(last) || dirname(last) === target(homedir())) return [folder];
  }
  return folders;
}
