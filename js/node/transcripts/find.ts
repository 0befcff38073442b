/** Where each host keeps its transcripts, and how to tell those of one project. */

import { homedir } from "node:os";
import { join } from "node:path";
import { entriesOf, filesUnder } from "./folders.js";
import { openTranscript } from "./open.js";
import { type Project, projectAt } from "./project.js";

const home = (variable: string, ...fallback: string[]) =>
  process.env[variable] || join(homedir(), ...fallback);

const CWD = /"cwd":\s*("(?:[^"\\]|\\.)*")/;
/** Longer than any path. */
const OVERLAP = 8192;

/** The first working folder that a transcript records. A file that cannot be read has none. */
async function recordedFolder(file: string): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let text = "";
  try {
    for await (const chunk of openTranscript(file)) {
      text = text.slice(-OVERLAP) + decoder.decode(chunk, { stream: true });
      const [, json] = CWD.exec(text) ?? [];
      if (json) return JSON.parse(json);
    }
  } catch {
    // It may be any project's, so it must not stop the search.
  }
  return undefined;
}

async function recordedIn(project: Project, files: string[]): Promise<string[]> {
  const found = [];
  for (const file of files) if (project.holds(await recordedFolder(file))) found.push(file);
  return found;
}

/** Claude Code cuts longer names here, and adds a hash. */
const MAX_NAME = 200;
const dashed = (path: string) => path.replace(/[^a-z0-9]/gi, "-").toLowerCase();

/**
 * For hosts that name a folder after the working folder. The name only narrows the search:
 * `app/web` and `app-web` share one, and so do any two Japanese names of one length.
 */
async function inNamedFolders(project: Project, parent: string): Promise<string[]> {
  const names = project.roots.map((root) => dashed(root).slice(0, MAX_NAME));
  const files = [];
  for (const { name } of await entriesOf(parent)) {
    if (!names.some((it) => dashed(name).startsWith(it))) continue;
    files.push(await filesUnder(join(parent, name), /^(?!agent-).*\.jsonl$/));
  }
  return recordedIn(project, files.flat());
}

const claudeCode = (project: Project) =>
  inNamedFolders(project, join(home("CLAUDE_CONFIG_DIR", ".claude"), "projects"));

async function codex(project: Project): Promise<string[]> {
  const under = (name: string) =>
    filesUnder(join(home("CODEX_HOME", ".codex"), name), /^rollout-.*\.jsonl(\.zst)?$/);
  return recordedIn(project, [...(await under("archived_sessions")), ...(await under("sessions"))]);
}

const PLACES = [claudeCode, codex];

/** The transcripts recorded in a folder, in its subfolders and in its git worktrees. */
export async function findTranscripts(projectDir: string): Promise<string[]> {
  const project = await projectAt(projectDir);
  return (await Promise.all(PLACES.map((place) => place(project)))).flat();
}
