/** What git knows about memory files. */

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { target } from "../paths.js";

/** Without git nothing says what is the project's, so the search stays small. */
const MAX_WALKED_FOLDERS = 2_000;

/** What git printed, or `undefined` if it is missing or failed. */
function git(folder: string, ...args: string[]): string | undefined {
  // Inside a git hook, these would point it at another repository.
  const env = { ...process.env, GIT_DIR: undefined, GIT_INDEX_FILE: undefined };
  const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
    cwd: folder,
    env: { ...env, GIT_WORK_TREE: undefined, GIT_LITERAL_PATHSPECS: undefined },
    encoding: "utf8",
    maxBuffer: 16 * 1024 * 1024,
    timeout: 10_000,
    windowsHide: true,
  });
  return status === 0 ? stdout : undefined;
}

export const isIgnored = (file: string) =>
  git(dirname(file), "check-ignore", "--", basename(file)) !== undefined;

/** The subfolders of `root` that hold one of the files or folders `names`, shallowest first. */
export function foldersWith(names: string[], root: string, isRepository: boolean): string[] {
  const patterns = names.map((name) => `:(glob)**/${name}${name.endsWith(".md") ? "" : "/**"}`);
  const flags = ["-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules"];
  const listed = isRepository ? git(root, "ls-files", ...flags, "--", ...patterns) : undefined;
  const found =
    listed
      ?.split("\0")
      .filter((file) => !file.split("/").includes("node_modules"))
      .map((file) => join(root, file.replace(/(^|\/)(\.(claude|qwen)\/.*|[^/]*)$/, ""))) ??
    walk(root).filter((folder) => names.some((name) => existsSync(join(folder, name))));
  const below = [...new Set(found)].filter((folder) => relative(root, folder) !== "");
  return below.sort((one, other) => one.length - other.length || (one < other ? -1 : 1));
}

function walk(root: string): string[] {
  // The folders in a home folder are other projects.
  const folders = root === target(homedir()) ? [] : [root];
  for (const folder of folders) {
    if (folders.length > MAX_WALKED_FOLDERS) break;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        const isPlain = entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name);
        if (isPlain && !existsSync(join(path, ".git"))) folders.push(path);
      }
    } catch {
      // An agent could not read this folder's memory either.
    }
  }
  return folders.slice(0, MAX_WALKED_FOLDERS);
}

/** When the lines `start..end`, from 0, of a tracked file were last worded, as an ISO time. */
export function writtenAt(file: string, start: number, end: number): string | undefined {
  // A line that was indented, or moved within the file or from another, is as old as it was.
  const flags = ["--porcelain", "-w", "-M8", "-C8", "-L", `${start + 1},${end}`];
  const blame = git(dirname(file), "blame", ...flags, "--", basename(file));
  if (blame === undefined) return undefined;
  if (/^0{40,} /m.test(blame)) return statSync(file).mtime.toISOString();
  const seconds = [...blame.matchAll(/^author-time (\d+)$/gm)].map(([, time]) => Number(time));
  return new Date(1000 * Math.max(...seconds)).toISOString();
}
