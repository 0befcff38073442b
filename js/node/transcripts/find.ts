/** Where each host keeps its transcripts, and how to tell those of one project. */

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { entriesOf, filesUnder } from "./folders.js";
import { openTranscript } from "./open.js";
import { sessionsIn } from "./opencode-database.js";
import { type Project, projectAt } from "./project.js";

/** The folder that a host's variable names, which may start with `~`. */
const named = (variable: string) => process.env[variable]?.replace(/^~(?=$|[\\/])/, homedir);

const home = (variable: string, ...fallback: string[]) =>
  named(variable) || join(homedir(), ...fallback);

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

/** Claude Code cuts a name at 200 characters, and adds a hash. */
const MAX_NAME = 100;
const dashed = (path: string) =>
  path
    .replace(/[^a-z0-9]/gi, "-")
    .replace(/^-+/, "")
    .toLowerCase();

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

async function pi(project: Project): Promise<string[]> {
  const shared = named("PI_CODING_AGENT_SESSION_DIR");
  if (shared) return recordedIn(project, await filesUnder(shared, /\.jsonl$/));
  return inNamedFolders(project, join(home("PI_CODING_AGENT_DIR", ".pi", "agent"), "sessions"));
}

/** A folder names its project in `.project_root`. Older ones are named by a hash of its path. */
async function gemini(project: Project): Promise<string[]> {
  const parent = join(home("GEMINI_CLI_HOME"), ".gemini", "tmp");
  const hashes = project.roots.map((root) => createHash("sha256").update(root).digest("hex"));
  const found = [];
  for (const { name } of await entriesOf(parent)) {
    const root = await readFile(join(parent, name, ".project_root"), "utf8").catch(() => "");
    if (!hashes.includes(name) && !project.holds(root.trim())) continue;
    const files = await filesUnder(join(parent, name, "chats"), /^session-.*\.jsonl?$/);
    // Resuming a `.json` copies it to a `.jsonl`.
    found.push(files.filter((file) => !files.includes(`${file}l`)));
  }
  return found.flat();
}

const qwen = (project: Project) =>
  inNamedFolders(
    project,
    join(named("QWEN_RUNTIME_DIR") || home("QWEN_HOME", ".qwen"), "projects"),
  );

async function opencode(project: Project): Promise<string[]> {
  const data = join(home("XDG_DATA_HOME", ".local", "share"), "opencode");
  const chosen = process.env.OPENCODE_DB && resolve(data, process.env.OPENCODE_DB);
  const folder = chosen ? dirname(chosen) : data;
  const found = [];
  for (const { name } of await entriesOf(folder)) {
    if (chosen ? name !== basename(chosen) : !/^opencode[\w.-]*\.db$/.test(name)) continue;
    found.push(await sessionsIn(join(folder, name), project.holds));
  }
  return found.flat();
}

async function copilot(project: Project): Promise<string[]> {
  const parent = join(home("COPILOT_HOME", ".copilot"), "session-state");
  const sessions = await entriesOf(parent);
  return recordedIn(
    project,
    sessions.map(({ name }) => join(parent, name, "events.jsonl")),
  );
}

const PLACES = [claudeCode, codex, pi, gemini, qwen, opencode, copilot];

/** The transcripts recorded in a folder, in its subfolders and in its git worktrees. */
export async function findTranscripts(projectDir: string): Promise<string[]> {
  const project = await projectAt(projectDir);
  return (await Promise.all(PLACES.map((place) => place(project)))).flat();
}
