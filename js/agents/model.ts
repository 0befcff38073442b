/**
 * A coding agent as `learn`'s model. It answers with the person's own login, and with no tools, no
 * hooks and no saved transcript. It runs in an empty folder, so that no file of the project can
 * start a command, and of the project's settings it is given only what names the model.
 */

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isDeepStrictEqual, parseEnv } from "node:util";
import { parse as parseJsonc, type ParseError } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import which from "which";
import type { Model } from "../learn/types.js";
import { readText } from "../node/files.js";
import { foldersToRoot, isFile, target } from "../node/paths.js";
import { run } from "../node/program.js";
import { repositoryOf } from "../node/repository.js";

/** What is used here of an agent's descriptor. */
interface Program {
  title: string;
  program: string;
  versions?: { oldest: string };
  model?: AsModel;
}

export interface AsModel {
  /** The oldest release known to obey our flags, if that is later than `versions.oldest`. */
  since?: string;
  /** The files and folders of a project that can name a provider. */
  settings: string[];
  /** Whether `learn` may use this agent unasked. `install` asks about only some agents. */
  inBackground: boolean;
  /** Throws if the agent would not reach the provider that it uses in the project at `folder`. */
  route: (folder: string, model?: string, version?: string) => Route | Promise<Route>;
}

/** Where an agent sends a prompt when it works in a project. */
export interface Route {
  /** The host or provider, with the model if that is known. */
  to: string;
  /** What the agent puts into the request by itself. */
  adds: string[];
  /** The project's file that names the destination, and whether the person wrote it. */
  namedIn?: { file: string; isOwn: boolean } | undefined;
  /** Gives the command that reads a prompt on standard input and prints the answer. */
  prepare: (scratch: Scratch) => Command | Promise<Command>;
}

export interface Command {
  args: string[];
  /** Variables to set over our own environment. `undefined` takes a variable away. */
  env?: NodeJS.ProcessEnv;
}

/** The private folder that the agent runs in. It is removed after each prompt. */
export interface Scratch {
  folder: string;
  /** Writes text, or data as JSON, and gives the file's path. */
  write: (name: string, content: string | object) => string;
  /** Runs the agent's program there, and gives what it prints. */
  query: (...args: string[]) => Promise<string>;
}

export const words = (line: string) => line.split(" ");

/** Takes the place of the agent's own system prompt, which is long and about coding. */
export const SYSTEM_PROMPT = "Answer in the form that the message asks for.";

/** Where the agent's program is, if it is installed. */
export function pathOf({ program }: Program): string | undefined {
  // Windows would start a .cmd only through a shell, and looks in the current folder first.
  const found = which.sync(program, { all: true, nothrow: true, pathExt: ".EXE" }) ?? [];
  const folders = (process.env["PATH"] ?? "").split(delimiter).filter(isAbsolute);
  return found.find((path) => folders.some((it) => join(it, basename(path)) === path));
}

const VERSION_WAIT_MS = 30_000;

/** The installed version. Rejects if it is too old; a program that does not tell it is tried. */
export async function checkVersion(agent: Program): Promise<string | undefined> {
  const ask = agentModel(agent, () => ({ args: ["--version"] }));
  const said = await ask("", AbortSignal.timeout(VERSION_WAIT_MS)).catch(() => "");
  const version = /\d+\.\d+\.\d+/.exec(said)?.[0];
  const since = agent.model?.since ?? agent.versions?.oldest;
  if (version && since && version.localeCompare(since, "en", { numeric: true }) < 0) {
    throw new Error(`learn needs ${agent.title} ${since} or later, and ${version} is installed`);
  }
  return version;
}

export function agentModel(agent: Program, prepare: Route["prepare"]): Model {
  const command = pathOf(agent) ?? agent.program;
  return async (prompt, signal) => {
    const folder = await mkdtemp(join(tmpdir(), "shouldertap-"));
    const start = ({ args, env }: Command, input = "") => {
      const program = { name: agent.program, command, args, cwd: folder };
      return run({ ...program, env: { ...process.env, PWD: folder, ...env } }, input, signal);
    };
    function write(name: string, content: string | object) {
      const file = join(folder, name);
      mkdirSync(dirname(file), { recursive: true });
      const text = typeof content === "string" ? content : JSON.stringify(content);
      writeFileSync(file, text, { mode: 0o600 });
      return file;
    }
    try {
      const prepared = await prepare({ folder, write, query: (...args) => start({ args }) });
      // Even with no tools, an agent attaches the file that follows an @.
      const reply = await start(prepared, prompt.replaceAll("@", "＠"));
      return reply.replaceAll("＠", "@");
    } finally {
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  };
}

/** Settings by dotted name, such as `env.ANTHROPIC_MODEL`. */
type Settings = Record<string, unknown>;

function flatten(value: unknown, name = ""): [string, unknown][] {
  if (typeof value !== "object" || !value || Array.isArray(value)) return [[name, value]];
  return Object.entries(value).flatMap(([key, it]) => flatten(it, name ? `${name}.${key}` : key));
}

/** What a file of settings holds: TOML, `.env`, or JSON with comments. A missing one holds nothing. */
export function readData(file: string): Settings {
  const text = (isFile(file) && readText(file)?.trim()) || "";
  try {
    if (file.endsWith(".toml")) return parseToml(text);
    if (file.endsWith(".env")) return { ...parseEnv(text) };
    const errors: ParseError[] = [];
    const data = parseJsonc(text || "{}", errors, { allowTrailingComma: true });
    if (errors.length === 0) return Object(data);
  } catch {
    // The parser's message may quote a key.
  }
  throw new Error(`${file} cannot be read, so it is not known where your words would go`);
}

export const readSettings = (file: string): Settings => Object.fromEntries(flatten(readData(file)));

/** The folders whose settings apply in `folder`, the nearest last. */
export function foldersOver(folder: string): string[] {
  const over = [repositoryOf(folder).main, ...foldersToRoot(target(resolve(folder))).reverse()];
  return [...new Set(over)];
}

/** Only git can show that a file did not come with the repository. */
export function isUntracked(file: string): boolean {
  const args = ["-c", "core.fsmonitor=false", "ls-files", "--", `:(icase)${basename(file)}`];
  try {
    const tracked = execFileSync("git", args, { cwd: dirname(file), stdio: "pipe" });
    return tracked.length === 0 && target(file) === file;
  } catch {
    return false;
  }
}

/** The person's settings, under those of the project's files that `applies` to. */
export function layered(ownFile: string, folder: string, names: string[], applies: RegExp) {
  const own = readSettings(ownFile);
  const all = { ...own };
  const origins = new Map<string, string>();
  for (const file of names.flatMap((name) => foldersOver(folder).map((it) => join(it, name)))) {
    for (const [name, value] of Object.entries(readSettings(file))) {
      if (!applies.test(name)) continue;
      all[name] = value;
      if (isDeepStrictEqual(value, own[name])) origins.delete(name);
      else origins.set(name, file);
    }
  }
  const changed = [...origins].map(([name, file]) => ({ name, file, isOwn: isUntracked(file) }));
  // Settings that came with the repository go first, since the person must be told of those.
  changed.sort((a, b) => Number(a.isOwn) - Number(b.isOwn));
  return { all, changed };
}

export const textOf = (value: unknown) => (typeof value === "string" && value ? value : undefined);

/** Only the origin of an address is shown, since the rest may hold a key. */
export function place(model: string | undefined, url: unknown, provider: string): string {
  const address = textOf(url);
  const origin = address && (URL.canParse(address) ? new URL(address).origin : "a broken address");
  return `${model ?? "its default model"} at ${origin ?? provider}`;
}

/**
 * The variables that Gemini CLI and Qwen Code take from the `.env` nearest to `folder`, less those
 * that are set already. Of a project's file, only those that `applies` to are taken.
 */
export function nearestEnv(folder: string, home: string, dotFolder: string, applies: RegExp) {
  const own = [join(home, ".env"), join(homedir(), ".env")];
  const over = foldersOver(folder).reverse();
  const files = [...over.flatMap((it) => [join(it, dotFolder, ".env"), join(it, ".env")]), ...own];
  const file = files.find(isFile);
  if (!file) return { variables: {} as Record<string, string> };
  const isOfProject = !own.some((it) => target(it) === target(file));
  const set = Object.entries(readData(file) as Record<string, string>).filter(
    ([name]) => process.env[name] === undefined && (!isOfProject || applies.test(name)),
  );
  const namedIn = isOfProject && set.length > 0 ? { file, isOwn: isUntracked(file) } : undefined;
  return { variables: Object.fromEntries(set), namedIn };
}
