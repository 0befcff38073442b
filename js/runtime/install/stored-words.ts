// The files that quote the person, for `uninstall` to offer to remove.
import { existsSync, rmSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { readJson } from "../../node/files.js";
import { isFile, isLink } from "../../node/paths.js";
import { statePath } from "../places.js";
import { knownFolders, mainOf, projectState } from "../projects.js";

const IN_A_PROJECT = ["state.json", "summary.md", "decisions.local.json", "learn/notes.json"];
const OF_HINTS = ["notice.json", "known-rules.json", "shown.json"];

/** Call it before the state folder is removed, because that is where the projects are listed. */
export function storedWords(): string[] {
  const known = knownFolders();
  const projects = new Set([...known, ...learntIn()].flatMap((folder) => [mainOf(folder), folder]));
  const inProjects = [...projects].flatMap((project) => {
    const own = join(project, ".shouldertap");
    // A cloned repository's link must not make us remove another file.
    return IN_A_PROJECT.map((name) => join(own, name)).filter(
      (file) => isFile(file) && ![own, dirname(file), file].some(isLink),
    );
  });
  const notices = known.flatMap((folder) => OF_HINTS.map((name) => projectState(folder, name)));
  return [...inProjects, ...[statePath("conversations"), ...notices].filter(existsSync)];
}

/** The repositories in `learn`'s record of the rules that it found. No hook may have run there. */
function learntIn(): string[] {
  try {
    const found = readJson(statePath("found-rules.json")) as { repository: string }[];
    return found.map(({ repository }) => repository).filter(isAbsolute);
  } catch {
    return [];
  }
}

/** Memory files and the team's `decisions.json` stay. */
export function removeStoredWords(): void {
  for (const path of storedWords()) rmSync(path, { recursive: true, force: true });
}
