import { join } from "node:path";
import { type AsModel, layered, nearestEnv, place, type Route } from "../model.js";
import { SYSTEM_PROMPT, textOf, words } from "../model.js";
import { home } from "./home.js";

/** These variables name a provider or a login, and can start no command. */
const VARIABLE =
  "(OPENAI|ANTHROPIC|GEMINI|GOOGLE|GOOGLE_GEMINI|QWEN|DASHSCOPE)_(API_KEY|BASE_URL|MODEL)";
const SETTINGS = new RegExp(
  `^(model\\.(name|baseUrl)|security\\.auth\\..*|(modelProviders|providerProtocol)\\..*|env\\.${VARIABLE})$`,
);
/** The tools to leave out. Their descriptions would add some 10,000 tokens to each prompt. */
const TOOLS = words(
  "agent cron_create cron_delete cron_list enter_worktree exit_worktree get_goal glob grep_search " +
    "list_agents loop_wakeup read_file read_mcp_resource record_artifact report_findings " +
    "send_message skill task_stop todo_write tool_call tool_search update_goal web_fetch",
);
/** By the kind of login: how its variables start, and who answers when no address is given. */
const LOGINS: Record<string, [string, string]> = {
  openai: ["OPENAI", "Qwen Code's default provider"],
  "openai-responses": ["OPENAI", "OpenAI"],
  anthropic: ["ANTHROPIC", "Anthropic"],
  gemini: ["GEMINI", "Google"],
  "vertex-ai": ["GOOGLE", "Google Vertex"],
  "qwen-oauth": ["QWEN", "Qwen"],
};

function route(folder: string, chosen?: string): Route {
  const ownFile = join(home(), "settings.json");
  const { all, changed } = layered(ownFile, folder, [".qwen/settings.json"], SETTINGS);
  const ignored = changed.find(({ name }) => name !== "model.name");
  if (ignored) {
    const reason = `which learn takes only from ${ownFile}, so another provider would get your words`;
    throw new Error(`${ignored.file} sets ${ignored.name}, ${reason}`);
  }
  const { variables, namedIn } = nearestEnv(folder, home(), ".qwen", new RegExp(`^${VARIABLE}$`));
  const env = (name: string) => textOf(process.env[name] ?? variables[name] ?? all[`env.${name}`]);
  const auth =
    textOf(all["security.auth.selectedType"]) ??
    Object.keys(LOGINS).find((it) => env(`${LOGINS[it]?.[0]}_API_KEY`));
  if (!auth)
    throw new Error(`${ownFile} names no login, so it is not known where your words would go`);
  const [prefix, provider] = LOGINS[auth] ?? ["", auth];
  const given = chosen ?? (changed.length > 0 ? textOf(all["model.name"]) : undefined);
  const model = given ?? textOf(all["model.name"]) ?? env(`${prefix}_MODEL`);

  // One model may be listed at several addresses. The saved address goes only with the saved name.
  const addresses = Object.entries(all)
    .flatMap(([name, list]) => (name.startsWith("modelProviders.") ? list : []))
    .filter((entry) => model && Object(entry).id === model)
    .map((entry) => Object(entry).baseUrl);
  const saved = given ? undefined : addresses.find((it) => it === all["model.baseUrl"]);
  if (!saved && new Set(addresses).size > 1) {
    throw new Error(`${ownFile} lists ${model} at several addresses; pick one with /model`);
  }
  const url = saved ?? addresses[0] ?? env(`${prefix}_BASE_URL`) ?? all["security.auth.baseUrl"];

  return {
    to: place(model, url, provider),
    adds: [],
    // Another model may be another provider's.
    namedIn: namedIn ?? (addresses.length > 0 && !chosen ? changed[0] : undefined),
    prepare({ folder, write }) {
      // Without this file, it looks for a `.env` in the folders above, where anybody can write.
      write(".qwen/.env", "");
      return {
        args: [
          // A later release may have other tools, but the first call ends the run before it is made.
          ...words("--safe-mode --max-tool-calls=0 --chat-recording=false --openai-logging=false"),
          ...["--output-format=text", `--auth-type=${auth}`, "--system-prompt", SYSTEM_PROMPT],
          `--exclude-tools=${TOOLS.join()}`,
          ...(given ? [`--model=${given}`] : []),
        ],
        env: {
          ...variables,
          QWEN_RUNTIME_DIR: folder,
          QWEN_SANDBOX: "false",
          TMPDIR: folder,
          TEMP: folder,
        },
      };
    },
  };
}

export const model: AsModel = {
  since: "0.24.4",
  settings: [".qwen", ".env"],
  inBackground: false,
  route,
};
