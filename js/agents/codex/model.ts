import { join } from "node:path";
import { readText } from "../../node/files.js";
import { isFile } from "../../node/paths.js";
import { type AsModel, layered, place, type Route, type Scratch, textOf, words } from "../model.js";
import { home } from "./home.js";

const FEATURES = words(
  "hooks plugins apps shell_tool unified_exec code_mode_host view_image image_generation " +
    "multi_agent model_catalog_lookup goals sleep_tool tool_suggest browser_use computer_use " +
    "memories shell_snapshot",
);
const SETTINGS = words(
  "web_search=disabled notify=[] agents.enabled=false skills.include_instructions=false " +
    "tools.experimental_request_user_input.enabled=false",
);

/** Codex has no one switch for tools, and ignoring its settings would lose the person's provider. */
async function argsOf({ query }: Scratch, remote: string[]): Promise<string[]> {
  // Codex refuses to disable a feature that its release does not have.
  const known = (await query("features", "list")).split(/\s+/);
  const off = FEATURES.filter((it) => known.includes(it)).flatMap((it) => ["--disable", it]);
  const serversOff = (names: string[]) =>
    `mcp_servers={${names.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`;
  // Listing contacts each server that is on, so those that we know of are turned off first.
  const listed = await query("mcp", "list", "--json", ...off, "-c", serversOff(remote));
  const servers = (JSON.parse(listed) as { name: string }[]).map(({ name }) => name);
  const settings = [...SETTINGS, serversOff(servers)];
  return [
    ...words("exec --ephemeral --skip-git-repo-check --sandbox read-only"),
    ...off,
    ...settings.flatMap((setting) => ["-c", setting]),
  ];
}

function route(folder: string, chosen?: string): Route {
  const ownFile = join(home(), "config.toml");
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
  // Codex has no switch that leaves its global memory out.
  const memory = ["AGENTS.override.md", "AGENTS.md"]
    .map((name) => join(home(), name))
    .find((file) => isFile(file) && readText(file)?.trim());
  const instructions = ["developer_instructions", "model_instructions_file"].filter(
    (it) => all[it],
  );
  const remote = Object.keys(all).flatMap(
    (name) => /^mcp_servers\.(.+)\.url$/.exec(name)?.[1] ?? [],
  );
  return {
    to: place(model, url, provider === "openai" ? "OpenAI" : provider),
    adds: [...(memory ? [memory] : []), ...instructions.map((it) => `your ${it}`)],
    prepare: async (scratch) => ({
      args: [...(await argsOf(scratch, remote)), ...(model ? [`--model=${model}`] : [])],
    }),
  };
}

export const model: AsModel = { settings: [".codex"], inBackground: true, route };
