/**
 * opencode loads tools, plugins and MCP servers from its folders of settings, and an agent's own
 * permissions outrank a general "deny". So it is given a folder with only the provider in use.
 */

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isFile } from "../../node/paths.js";
import { filesUnder } from "../../node/transcripts/folders.js";
import { expandHome, folderIn } from "../folders.js";
import { type AsModel, foldersOver, isUntracked, place, readData, type Route } from "../model.js";
import { SYSTEM_PROMPT, textOf, words } from "../model.js";
import { home } from "./home.js";

interface Config {
  model?: string;
  default_agent?: string;
  agent?: Record<string, { model?: string }>;
  provider?: Record<string, { api?: string; options?: { baseURL?: string; apiKey?: string } }>;
  /** The providers, as version 2 writes them. */
  providers?: Record<string, unknown>;
}

/** Version 2 looks for these providers on the machine's ports. */
const LOCAL_PROVIDERS = ["ollama", "lmstudio", "vllm"];

const configsIn = (folder: string) => ["json", "jsonc"].map((it) => join(folder, `opencode.${it}`));

/** `{file:…}` is relative to the file that holds it, which the copy is not next to. */
function readConfig(file: string): Config {
  const anchor = (_: string, path: string) => `{file:${resolve(dirname(file), expandHome(path))}}`;
  return JSON.parse(JSON.stringify(readData(file)), (_, value) =>
    typeof value === "string" ? value.replace(/\{file:([^}]+)\}/g, anchor) : value,
  );
}

function merge(under: Config, over: Config): Config {
  const isRecord = (it: unknown) => typeof it === "object" && it !== null && !Array.isArray(it);
  if (!isRecord(under) || !isRecord(over)) return over;
  const merged = Object.entries(over).map(([key, it]) => [key, merge(Object(under)[key], it)]);
  return { ...under, ...Object.fromEntries(merged) };
}

const filledIn = (text: unknown) =>
  textOf(text)?.replace(/\{env:([^}]+)\}/g, (_, name: string) => process.env[name] ?? "");

function modelOf(config: Config): string | undefined {
  const named = filledIn(config.agent?.[config.default_agent ?? "build"]?.model ?? config.model);
  if (named) return named;
  const state = join(folderIn("XDG_STATE_HOME", "~/.local/state"), "opencode", "model.json");
  const last = Object(readData(state)["recent"])[0];
  return last && `${last.providerID}/${last.modelID}`;
}

const providerOf = (model: string | undefined) => model && /^([^/]+)\//.exec(model)?.[1];

async function route(folder: string, chosen?: string, version = "1"): Promise<Route> {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, OPENCODE_CONFIG_CONTENT } = process.env;
  if (OPENCODE_CONFIG_CONTENT) {
    throw new Error("OPENCODE_CONFIG_CONTENT is set, and learn reads only opencode's files");
  }
  const ownFiles = [
    join(home(), "config.json"),
    ...configsIn(home()),
    OPENCODE_CONFIG ?? [],
  ].flat();
  const over = foldersOver(folder);
  const dotFolders = [...over, homedir()].map((it) => join(it, ".opencode"));
  const lastFiles = [join(homedir(), ".opencode"), OPENCODE_CONFIG_DIR ?? []]
    .flat()
    .flatMap(configsIn);
  const files = [...over, ...dotFolders]
    .flatMap(configsIn)
    .filter((it) => isFile(it) && !lastFiles.includes(it));
  const under = (some: string[]) =>
    [...ownFiles, ...some, ...lastFiles].map(readConfig).reduce(merge);

  const config = under(files);
  const model = chosen ?? modelOf(config);
  const provider = providerOf(model);
  // Left to itself, opencode may pick a free model, whose provider the person has never used.
  if (!provider) throw new Error("opencode's settings name no model; add --model PROVIDER/MODEL");

  const origins = files.flatMap((file, at) => {
    const [before, after] = [under(files.slice(0, at)), under(files.slice(0, at + 1))];
    const defines = !isDeepStrictEqual(before.provider?.[provider], after.provider?.[provider]);
    const picks = providerOf(modelOf(before)) !== providerOf(modelOf(after));
    return defines || picks ? { file, isOwn: isUntracked(file), defines } : [];
  });
  // A provider's settings can load a package, and put any file into a header.
  const unsafe = origins.find(({ defines, isOwn }) => defines && !isOwn);
  if (unsafe) {
    const advice = `If you trust it, copy it to ${configsIn(home())[0]}`;
    throw new Error(
      `${unsafe.file} sets provider.${provider}, which is never taken from a repository. ${advice}`,
    );
  }
  for (const plugins of [home(), ...dotFolders].flatMap((it) => [
    join(it, "plugin"),
    join(it, "plugins"),
  ])) {
    for (const file of (await filesUnder(plugins, /\.[cm]?[jt]s$/)).filter(isFile)) {
      const source = readFileSync(file, "utf8");
      if (!source.includes("baseURL") || !source.includes(provider)) continue;
      throw new Error(`opencode gets a provider from ${file}, and learn runs no plugin`);
    }
  }

  const settings = config.provider?.[provider];
  const isFirst = Number.parseInt(version) < 2;
  if (!isFirst) {
    if (config.providers?.[provider]) {
      throw new Error(
        `opencode's settings have providers.${provider}, and learn reads only provider.${provider}`,
      );
    }
    const variable = `${provider.toUpperCase().replaceAll("-", "_")}_API_KEY`;
    if (
      !settings?.options?.apiKey &&
      !process.env[variable] &&
      !LOCAL_PROVIDERS.includes(provider)
    ) {
      const advice = `Set ${variable}, or provider.${provider}.options.apiKey in its settings`;
      throw new Error(
        `opencode 2 keeps your login in the database where it would save the prompt. ${advice}`,
      );
    }
  }
  const unused = LOCAL_PROVIDERS.filter((it) => it !== provider).map((it) => `provider.${it}`);
  const plugins = [...unused, "provider.claude-agent", "websearch.*", "browser"];
  return {
    to: place(model, filledIn(settings?.options?.baseURL ?? settings?.api), provider),
    adds: [],
    namedIn: origins.find(({ isOwn }) => !isOwn) ?? origins[0],
    prepare({ folder, write }) {
      write("config/opencode/opencode.json", {
        provider: { [provider]: settings ?? {} },
        enabled_providers: [provider],
        permission: { "*": "deny" },
        agent: {
          shouldertap: { mode: "primary", prompt: SYSTEM_PROMPT, permission: { "*": "deny" } },
        },
        share: "disabled",
        snapshot: false,
        ...(!isFirst && { plugins: plugins.map((it) => `-opencode.${it}`), websearch: false }),
      });
      // Without these two files, opencode would fetch its package for plugins before each prompt.
      write("config/opencode/node_modules/.keep", "");
      write("config/opencode/package-lock.json", {
        packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } },
      });
      const off = words("AUTOUPDATE PROJECT_CONFIG CLAUDE_CODE EXTERNAL_SKILLS");
      const unset = words("CONFIG CONFIG_DIR PERMISSION AUTO_SHARE");
      return {
        args: [
          ...words("run --title=learn --agent=shouldertap"),
          `--model=${model}`,
          // From any other folder version 1 loads the plugins of those above, whatever its flags say.
          ...(isFirst
            ? ["--pure", `--dir=${join(folder, "config", "opencode")}`]
            : ["--standalone"]),
        ],
        env: {
          ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
          ...Object.fromEntries(unset.map((name) => [`OPENCODE_${name}`, undefined])),
          XDG_CONFIG_HOME: join(folder, "config"),
          // Nothing else keeps opencode from loading ~/.opencode.
          OPENCODE_TEST_HOME: folder,
          OPENCODE_DB: ":memory:",
          // Version 2 would import the logins of version 1, and lose a token that it renews.
          ...(!isFirst && { XDG_DATA_HOME: folder, XDG_STATE_HOME: folder }),
        },
      };
    },
  };
}

export const model: AsModel = {
  since: "1.19.5",
  settings: [".opencode", "opencode.json", "opencode.jsonc"],
  inBackground: false,
  route,
};
