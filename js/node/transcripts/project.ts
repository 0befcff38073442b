import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { promisify } from "node:util";

/** The folders in which work on one project is done. */
export interface Project {
  roots: string[];
  /** Whether a recorded working folder is one of the roots, or lies under one. */
  holds(folder: string | undefined): boolean;
}

/** The same folder in each worktree of its repository. There are none without git. */
async function inWorktrees(cwd: string): Promise<string[]> {
  const git = async (...args: string[]) => (await promisify(execFile)("git", args, { cwd })).stdout;
  try {
    const prefix = (await git("rev-parse", "--show-prefix")).trimEnd();
    const list = await git("worktree", "list", "--porcelain");
    return [...list.matchAll(/^worktree (.+)$/gm)].map(([, path = ""]) => resolve(path, prefix));
  } catch {
    return [];
  }
}

function isWithin(root: string, folder: string): boolean {
  const path = relative(root, folder);
  return path.split(sep)[0] !== ".." && !isAbsolute(path);
}

export async function projectAt(folder: string): Promise<Project> {
  const named = [resolve(folder), await realpath(folder), ...(await inWorktrees(folder))];
  const roots = [...new Set(named)];
  return {
    roots,
    holds: (folder) => !!folder && isAbsolute(folder) && roots.some((it) => isWithin(it, folder)),
  };
}
