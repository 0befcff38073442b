/**
 * Where an agent sends a prompt when it works in a project. `learn` runs it in an empty folder, so
 * that no file of the project can start a command, and passes on only what names the model.
 */

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml } from "smol-toml";
import { readText } from "./files.js";
import { foldersToRoot, isFile, target } from "./paths.js";
import { repositoryOf } from "./repository.js";
import { agentHome, filesUnder } from "./transcripts/folders.js";
import { workTreesOf } from "./transcripts/project.js";

export interface Route {
  /** The host or provider, with the model if that is known. */
  to: string;
  /** What the agent puts into the request by itself. */
  adds: string[];
  args: string[];
  /** For Claude Code's `--settings`. They may hold a key, so they go in a file. */
  settings?: object;
  /** Codex's MCP servers, which have to be turned off by name. */
  servers?: string[];
  /** The project's file that names the destination, and whether the person wrote it. */
  namedIn?: { file: string; isOwn: boolean } | undefined;
}

/** Throws if the agent would not reach the provider that it uses in the project at `folder`. */
export type FindRoute = (folder: string, model?: string) => Route | Promise<Route>;

/** Settings by dotted name, such as `env.ANTHROPIC_MODEL`. */
type Settings = Record<string, unknown>;

function flatten(value: unknown, name = ""): [string, unknown][] {
  if (typeof value !== "object" || !value || Array.isArray(value)) return [[name, value]];
  return Object.entries(value).flatMap(([key, it]) => flatten(it, name ? `${name}.${key}` : key));
}

function readSettings(file: string): Settings {
  const text = (isFile(file) && readText(file)?.trim()) || "";
  try {
    const data = file.endsWith(".toml") ? parseToml(text) : JSON.parse(text || "{}");
    return Object.fromEntries(flatten(data));
  } catch {
    throw new Error(`${file} cannot be read, so it is not known where your words would go`);
  }
}

/** The folders whose settings apply in `folder`, the nearest last. */
function foldersOver(folder: string): string[] {
  const over = [repositoryOf(folder).main, ...foldersToRoot(target(resolve(folder))).reverse()];
  return [...new Set(over)];
}

/** Only git can show that a file did not come with the repository. */
function isUntracked(file: string): boolean {
  const args = ["-c", "core.fsmonitor=false", "ls-files", "--", `:(icase)${basename(file)}`];
  try {
    const tracked = execFileSync("git", args, { cwd: dirname(file), stdio: "pipe" });
    return tracked.length === 0 && target(file) === file;
  } catch {
    return false;
  }
}

/** The person's settings, under those of the project's files that `applies` to. */
function layered(ownFile: string, folder: string, names: string[], applies: RegExp) {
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
  // Those that came with the repository are the ones to tell of.
  changed.sort((a, b) => Number(a.isOwn) - Number(b.isOwn));
  return { all, changed };
}

const textOf = (value: unknown) => (typeof value === "string" && value ? value : undefined);

/** Only the origin of an address is shown, since the rest may hold a key. */
function place(model: string | undefined, url: unknown, provider: string): string {
  const address = textOf(url);
  const origin = address && (URL.canParse(address) ? new URL(address).origin : "a broken address");
  return `${model ?? "its default model"} at ${origin ?? provider}`;
}

const CLAUDE_MODEL = /^(model|env\.ANTHROPIC_\w*MODEL)$/;
/** These name a provider or a login, and can start no command. */
const CLAUDE_PLAIN =
  /^env\.(ANTHROPIC_(\w*(BASE_URL|API_KEY|AUTH_TOKEN|_ID|RESOURCE)|CUSTOM_HEADERS|BETAS)|CLAUDE_CODE_(OAUTH_TOKEN|SKIP_\w+_AUTH|USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\w+))|AWS_(REGION|PROFILE)|CLOUD_ML_REGION)$/;
/** These can run a command, or take the request somewhere that the question would not show. */
const CLAUDE_POWERFUL =
  /^(apiKeyHelper|awsAuthRefresh|awsCredentialExport|gcpAuthRefresh|env\.((HTTPS?|https?|ALL|all)_(PROXY|proxy)|ANTHROPIC_(UNIX_SOCKET|CONFIG_DIR|PROFILE)|CLAUDE_CODE_CLIENT_\w+))$/;
/** Projects set these for their own tools too, so they say nothing about the model's provider. */
const CLOUD_LOGIN = /^env\.(AWS_\w+|GOOGLE_\w+|AZURE_\w+|NODE_EXTRA_CA_CERTS)$/;
const CLOUDS = { BEDROCK: "Amazon Bedrock", VERTEX: "Google Vertex", FOUNDRY: "Microsoft Foundry" };
const CLAUDE_MANAGED = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
}[process.platform as string];

const claude: FindRoute = (folder, chosen) => {
  const kinds = [CLAUDE_MODEL, CLAUDE_PLAIN, CLAUDE_POWERFUL, CLOUD_LOGIN];
  const { all, changed } = layered(
    join(agentHome("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
    folder,
    [".claude/settings.json", ".claude/settings.local.json"],
    new RegExp(kinds.map(({ source }) => source).join("|")),
  );
  const unsafe = changed.find(({ name, isOwn }) => !isOwn && CLAUDE_POWERFUL.test(name));
  if (unsafe) {
    const { file, name } = unsafe;
    const advice = "If you trust it, copy it to a .claude/settings.local.json that git ignores";
    throw new Error(`${file} sets ${name}, which is never taken from a repository. ${advice}`);
  }
  const passed = changed.filter(
    ({ name, isOwn }) => isOwn || CLAUDE_MODEL.test(name) || CLAUDE_PLAIN.test(name),
  );
  const under = (prefix: string) =>
    passed.flatMap(({ name }) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), all[name]]] : [],
    );
  const plain = under("").filter(([name]) => !String(name).startsWith("env."));

  const managed = readSettings(join(CLAUDE_MANAGED ?? "/etc/claude-code", "managed-settings.json"));
  const final = { ...all, ...managed };
  const env = (name: string) => textOf(String(final[`env.${name}`] ?? process.env[name] ?? ""));
  const [cloud, provider = "Anthropic"] =
    Object.entries(CLOUDS).find(([it]) =>
      /^(1|true|yes|on)$/i.test(env(`CLAUDE_CODE_USE_${it}`) ?? ""),
    ) ?? [];
  const url = env(cloud ? `ANTHROPIC_${cloud}_BASE_URL` : "ANTHROPIC_BASE_URL");
  return {
    to: place(chosen ?? env("ANTHROPIC_MODEL") ?? textOf(final["model"]), url, provider),
    adds: [],
    args: chosen ? ["--model", chosen] : [],
    ...(passed.length > 0 && {
      settings: { ...Object.fromEntries(plain), env: Object.fromEntries(under("env.")) },
    }),
    namedIn: passed.find(
      ({ name }) => !CLAUDE_MODEL.test(name) && (cloud || !CLOUD_LOGIN.test(name)),
    ),
  };
};

const codex: FindRoute = (folder, chosen) => {
  const home = agentHome("CODEX_HOME", ".codex");
  const ownFile = join(home, "config.toml");
  const applies = /^(model|model_provider|model_providers\..*|profile|(openai|chatgpt)_base_url)$/;
  const { all, changed } = layered(ownFile, folder, [".codex/config.toml"], applies);
  const ignored = changed.find(({ name }) => name !== "model");
  if (ignored) {
    const reason = `which Codex takes only from ${ownFile}, so another provider would get your words`;
    throw new Error(`${ignored.file} sets ${ignored.name}, ${reason}`);
  }
  const provider = textOf(all["model_provider"]) ?? "openai";
  const url =
    all[provider === "openai" ? "openai_base_url" : `model_providers.${provider}.base_url`];
  const model = chosen ?? textOf(all["model"]);
  // Codex has no switch that leaves these out.
  const memory = ["AGENTS.override.md", "AGENTS.md"]
    .map((name) => join(home, name))
    .find((file) => isFile(file) && readText(file)?.trim());
  const instructions = ["developer_instructions", "model_instructions_file"].filter(
    (it) => all[it],
  );
  return {
    to: place(model, url, provider === "openai" ? "OpenAI" : provider),
    adds: [...(memory ? [memory] : []), ...instructions.map((it) => `your ${it}`)],
    args: model ? [`--model=${model}`] : [],
    servers: Object.keys(all).flatMap((name) => /^mcp_servers\.(.+)\.url$/.exec(name)?.[1] ?? []),
  };
};

/** The source files of the extensions that pi loads from one of its folders of settings. */
async function piExtensions(folder: string): Promise<string[]> {
  const settings = readSettings(join(folder, "settings.json"));
  const listed = [settings["extensions"], settings["packages"]].flat();
  const paths = listed.flatMap((entry) => {
    const source = textOf(Object(entry).source ?? entry);
    const name = source && /^npm:(@?[^@]+)/.exec(source)?.[1];
    if (name) return join(folder, "npm", "node_modules", name);
    return source ? resolve(folder, source.replace(/^~(?=$|[\\/])/, homedir)) : [];
  });
  const places = [join(folder, "extensions"), join(folder, "git"), ...paths];
  const files = places.map((it) => (isFile(it) ? [it] : filesUnder(it, /\.[cm]?[jt]s$/)));
  return (await Promise.all(files)).flat().filter(isFile);
}

const pi: FindRoute = async (folder, chosen) => {
  const home = agentHome("PI_CODING_AGENT_DIR", ".pi", "agent");
  const applies = /^default(Provider|Model)$/;
  const { all, changed } = layered(
    join(home, "settings.json"),
    folder,
    [".pi/settings.json"],
    applies,
  );
  const namedIn = changed.find(({ name }) => name === "defaultProvider");
  const usual = textOf(all["defaultProvider"]);
  const provider = chosen && !namedIn ? /^([^/]+)\//.exec(chosen)?.[1] : usual;
  const model = chosen ?? (usual && textOf(all["defaultModel"]));
  if (usual && !model) throw new Error(`pi's settings name ${usual} but no model; add --model`);

  // Extensions are off, as they are hooks. Without its own, pi would fall back to another provider.
  for (const place of [home, ...foldersOver(folder).map((it) => join(it, ".pi"))]) {
    for (const file of await piExtensions(place)) {
      const source = readFileSync(file, "utf8");
      if (!/\.registerProvider\(/.test(source)) continue;
      if (place === home && provider && !source.includes(provider)) continue;
      throw new Error(`pi gets a provider from ${file}, and learn runs no extension`);
    }
  }
  const url = readSettings(join(home, "models.json"))[`providers.${provider}.baseUrl`];
  const isPinned = provider && provider === usual;
  return {
    to: place(model, url, provider ?? "the provider that pi picks among your logins"),
    adds: [join(home, "APPEND_SYSTEM.md")].filter(isFile),
    args: [...(isPinned ? ["--provider", provider] : []), ...(model ? ["--model", model] : [])],
    namedIn,
  };
};

/** Those of the subfolders, in any worktree of the repository, that have settings for an agent. */
export function foldersWithSettings(folder: string, subfolders: string[]): string[] {
  const distinct = [...new Set(["", ...subfolders])];
  return workTreesOf(repositoryOf(folder).main)
    .flatMap((top) => distinct.map((it) => join(top, it)))
    .filter((it) => Object.keys(ROUTES).some((name) => existsSync(join(it, `.${name}`))));
}

/** By the agent's command. */
export const ROUTES = { claude, codex, pi };
