import { join } from "node:path";
import { type AsModel, layered, place, readSettings, type Route } from "../model.js";
import { SYSTEM_PROMPT, textOf, words } from "../model.js";
import { home } from "./home.js";

const MODEL = /^(model|env\.ANTHROPIC_\w*MODEL)$/;
/** These settings name a provider or a login, and can start no command. */
const PLAIN =
  /^env\.(ANTHROPIC_(\w*(BASE_URL|API_KEY|AUTH_TOKEN|_ID|RESOURCE)|CUSTOM_HEADERS|BETAS)|CLAUDE_CODE_(OAUTH_TOKEN|SKIP_\w+_AUTH|USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\w+))|AWS_(REGION|PROFILE)|CLOUD_ML_REGION)$/;
/** These settings can run a command, or send the request where the question does not say. */
const POWERFUL =
  /^(apiKeyHelper|awsAuthRefresh|awsCredentialExport|gcpAuthRefresh|env\.((HTTPS?|https?|ALL|all)_(PROXY|proxy)|ANTHROPIC_(UNIX_SOCKET|CONFIG_DIR|PROFILE)|CLAUDE_CODE_CLIENT_\w+))$/;
/** Projects set these for their own tools too, so they say nothing about the model's provider. */
const CLOUD_LOGIN = /^env\.(AWS_\w+|GOOGLE_\w+|AZURE_\w+|NODE_EXTRA_CA_CERTS)$/;
const CLOUDS = { BEDROCK: "Amazon Bedrock", VERTEX: "Google Vertex", FOUNDRY: "Microsoft Foundry" };
const MANAGED = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
}[process.platform as string];

function route(folder: string, chosen?: string): Route {
  const kinds = [MODEL, PLAIN, POWERFUL, CLOUD_LOGIN];
  const { all, changed } = layered(
    join(home(), "settings.json"),
    folder,
    [".claude/settings.json", ".claude/settings.local.json"],
    new RegExp(kinds.map(({ source }) => source).join("|")),
  );
  const unsafe = changed.find(({ name, isOwn }) => !isOwn && POWERFUL.test(name));
  if (unsafe) {
    const { file, name } = unsafe;
    const advice = "If you trust it, copy it to a .claude/settings.local.json that git ignores";
    throw new Error(`${file} sets ${name}, which is never taken from a repository. ${advice}`);
  }
  const passed = changed.filter(({ name, isOwn }) => isOwn || MODEL.test(name) || PLAIN.test(name));
  const under = (prefix: string) =>
    passed.flatMap(({ name }) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), all[name]]] : [],
    );
  const plain = under("").filter(([name]) => !String(name).startsWith("env."));

  const managed = readSettings(join(MANAGED ?? "/etc/claude-code", "managed-settings.json"));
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
    prepare({ write }) {
      // `--bare` would also leave a subscription's login unread.
      const args = words("-p --safe-mode --tools= --strict-mcp-config --no-session-persistence");
      args.push("--system-prompt", SYSTEM_PROMPT, ...(chosen ? ["--model", chosen] : []));
      // The settings may hold a key, so they go in a file and not on the command line.
      const settings = { ...Object.fromEntries(plain), env: Object.fromEntries(under("env.")) };
      if (passed.length > 0) args.push("--settings", write("settings.json", settings));
      return { args };
    },
    namedIn: passed.find(({ name }) => !MODEL.test(name) && (cloud || !CLOUD_LOGIN.test(name))),
  };
}

export const model: AsModel = {
  settings: [".claude"],
  inBackground: true,
  route,
};
