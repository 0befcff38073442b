/** Where each host keeps its transcripts, and how to tell those of one project. */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { tapError } from "../../errors.js";
import { isFile, isLink } from "../paths.js";
import {
  agentHome as home,
  entriesOf,
  filesNamed,
  filesUnder,
  namedBy as named,
} from "./folders.js";
import { openTranscript } from "./open.js";
import { SESSION, sessionsIn } from "../../agents/opencode/database.js";
import { foldersOf, type ProjectFolders as Project } from "./project.js";

export interface Found {
  name: string;
  /** Where the conversation ran, from the top of its work tree. */
  folder: string;
}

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

async function recordedIn(project: Project, files: string[]): Promise<Found[]> {
  const found = [];
  for (const name of files) {
    const folder = project.locate(await recordedFolder(name));
    if (folder !== undefined) found.push({ name, folder });
  }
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
async function inNamedFolders(project: Project, parent: string): Promise<Found[]> {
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

async function codex(project: Project): Promise<Found[]> {
  const under = (name: string) =>
    filesUnder(join(home("CODEX_HOME", ".codex"), name), /^rollout-.*\.jsonl(\.zst)?$/);
  return recordedIn(project, [...(await under("archived_sessions")), ...(await under("sessions"))]);
}

async function pi(project: Project): Promise<Found[]> {
  const shared = named("PI_CODING_AGENT_SESSION_DIR");
  if (shared) return recordedIn(project, await filesUnder(shared, /\.jsonl$/));
  return inNamedFolders(project, join(home("PI_CODING_AGENT_DIR", ".pi", "agent"), "sessions"));
}

/** A folder names its project in `.project_root`. Older ones are named by a hash of its path. */
async function gemini(project: Project): Promise<Found[]> {
  const parent = join(home("GEMINI_CLI_HOME"), ".gemini", "tmp");
  const hashes = project.roots.map((root) => createHash("sha256").update(root).digest("hex"));
  const found = [];
  for (const { name } of await entriesOf(parent)) {
    const root = await readFile(join(parent, name, ".project_root"), "utf8").catch(() => "");
    const folder = hashes.includes(name) ? "" : project.locate(root.trim());
    if (folder === undefined) continue;
    const files = await filesUnder(join(parent, name, "chats"), /^session-.*\.jsonl?$/);
    // Resuming a `.json` copies it to a `.jsonl`.
    found.push(
      files.filter((file) => !files.includes(`${file}l`)).map((name) => ({ name, folder })),
    );
  }
  return found.flat();
}

const qwen = (project: Project) =>
  inNamedFolders(
    project,
    join(named("QWEN_RUNTIME_DIR") || home("QWEN_HOME", ".qwen"), "projects"),
  );

async function opencode(project: Project): Promise<Found[]> {
  const data = join(home("XDG_DATA_HOME", ".local", "share"), "opencode");
  const chosen = process.env.OPENCODE_DB && resolve(data, process.env.OPENCODE_DB);
  const folder = chosen ? dirname(chosen) : data;
  const found = [];
  for (const { name } of await entriesOf(folder)) {
    if (chosen ? name !== basename(chosen) : !/^opencode[\w.-]*\.db$/.test(name)) continue;
    for (const session of await sessionsIn(join(folder, name))) {
      // A database that cannot be read names no folder, and is kept so that opening it tells why.
      const place = session.cwd === undefined ? "" : project.locate(session.cwd);
      if (place !== undefined) found.push({ name: session.name, folder: place });
    }
  }
  return found;
}

async function copilot(project: Project): Promise<Found[]> {
  const parent = join(home("COPILOT_HOME", ".copilot"), "session-state");
  const sessions = await entriesOf(parent);
  return recordedIn(
    project,
    sessions.map(({ name }) => join(parent, name, "events.jsonl")),
  );
}

const PLACES = [claudeCode, codex, pi, gemini, qwen, opencode, copilot];

/** The conversations of the repository that holds a folder, in all its worktrees and subfolders. */
export async function findConversations(folder: string): Promise<Found[]> {
  const project = foldersOf(folder);
  return (await Promise.all(PLACES.map((place) => place(project)))).flat();
}

export const findTranscripts = async (folder: string) =>
  (await findConversations(folder)).map(({ name }) => name);

/** The transcripts that the paths name. One from outside `folder`'s project counts as its top's. */
export async function conversationsIn(paths: string[], folder: string): Promise<Found[]> {
  const missing = paths.find((it) => !existsSync(SESSION.exec(it)?.[1] ?? it) && !isLink(it));
  if (missing) throw tapError("INVALID_INPUT", `${missing}: no such file`);
  const project = foldersOf(folder);
  const found = [];
  for (const { name, cwd } of await filesNamed(paths)) {
    // Reading a pipe for its folder would use it up.
    const recorded = cwd ?? (isFile(name) ? await recordedFolder(name) : undefined);
    found.push({ name, folder: project.locate(recorded) ?? "" });
  }
  return found;
}
