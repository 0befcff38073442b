import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isFile } from "../../node/paths.js";
import { filesUnder } from "../../node/transcripts/folders.js";
import { expandHome } from "../folders.js";
import { type AsModel, foldersOver, layered, place, readSettings, type Route } from "../model.js";
import { SYSTEM_PROMPT, textOf, words } from "../model.js";
import { home } from "./home.js";

/** The source files of the extensions that pi loads from one of its folders of settings. */
async function extensionsIn(folder: string): Promise<string[]> {
  const settings = readSettings(join(folder, "settings.json"));
  const listed = [settings["extensions"], settings["packages"]].flat();
  const paths = listed.flatMap((entry) => {
    const source = textOf(Object(entry).source ?? entry);
    const name = source && /^npm:(@?[^@]+)/.exec(source)?.[1];
    if (name) return join(folder, "npm", "node_modules", name);
    return source ? resolve(folder, expandHome(source)) : [];
  });
  const places = [join(folder, "extensions"), join(folder, "git"), ...paths];
  const files = places.map((it) => (isFile(it) ? [it] : filesUnder(it, /\.[cm]?[jt]s$/)));
  return (await Promise.all(files)).flat().filter(isFile);
}

async function route(folder: string, chosen?: string): Promise<Route> {
  const applies = /^default(Provider|Model)$/;
  const { all, changed } = layered(
    join(home(), "settings.json"),
    folder,
    [".pi/settings.json"],
    applies,
  );
  const namedIn = changed.find(({ name }) => name === "defaultProvider");
  const usual = textOf(all["defaultProvider"]);
  const provider = chosen && !namedIn ? /^([^/]+)\//.exec(chosen)?.[1] : usual;
  const model = chosen ?? (usual && textOf(all["defaultModel"]));
  if (usual && !model) throw new Error(`pi's settings name ${usual} but no model; add --model`);

  // Extensions are off. If one of them adds the provider, pi would fall back to another provider.
  for (const place of [home(), ...foldersOver(folder).map((it) => join(it, ".pi"))]) {
    for (const file of await extensionsIn(place)) {
      const source = readFileSync(file, "utf8");
      if (!/\.registerProvider\(/.test(source)) continue;
      if (place === home() && provider && !source.includes(provider)) continue;
      throw new Error(`pi gets a provider from ${file}, and learn runs no extension`);
    }
  }
  const url = readSettings(join(home(), "models.json"))[`providers.${provider}.baseUrl`];
  const isPinned = provider && provider === usual;
  return {
    to: place(model, url, provider ?? "the provider that pi picks among your logins"),
    adds: [join(home(), "APPEND_SYSTEM.md")].filter(isFile),
    prepare: () => ({
      args: [
        ...words(
          "-p --no-tools --no-extensions --no-mcp --no-session --no-skills --no-context-files",
        ),
        ...["--system-prompt", SYSTEM_PROMPT],
        ...(isPinned ? ["--provider", provider] : []),
        ...(model ? ["--model", model] : []),
      ],
    }),
    namedIn,
  };
}

export const model: AsModel = { settings: [".pi"], inBackground: true, route };
