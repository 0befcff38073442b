/**
 * Gemini CLI has no switch for hooks or for its transcript. So it is given a home of its own, which
 * holds the person's login and choice of model, and nothing else of theirs.
 */

import { join } from "node:path";
import { readText } from "../../node/files.js";
import { type AsModel, layered, nearestEnv, place, type Route } from "../model.js";
import { SYSTEM_PROMPT, textOf } from "../model.js";
import { home } from "./home.js";

const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"];
const AUTH = "security.auth.selectedType";
/** These variables name a provider or a login, and can start no command. */
const VARIABLES =
  /^(GEMINI_(API_KEY|MODEL)|GOOGLE_(API_KEY|(GEMINI|VERTEX)_BASE_URL|CLOUD_(PROJECT(_ID)?|LOCATION)|GENAI_USE_\w+))$/;
const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

function route(folder: string, chosen?: string): Route {
  const { all, changed } = layered(
    join(home(), "settings.json"),
    folder,
    [".gemini/settings.json"],
    /^(model\.name|security\.auth\.selectedType|privacy\.usageStatisticsEnabled)$/,
  );
  const { variables, namedIn } = nearestEnv(folder, home(), ".gemini", VARIABLES);
  const env = { ...process.env, ...variables };
  const model = chosen ?? textOf(env["GEMINI_MODEL"]) ?? textOf(all["model.name"]);
  const auth =
    textOf(all[AUTH]) ??
    (env["GOOGLE_GENAI_USE_GCA"] === "true" ? "oauth-personal" : undefined) ??
    (env["GOOGLE_GENAI_USE_VERTEXAI"] === "true" ? "vertex-ai" : "gemini-api-key");
  const [url, provider] = {
    "vertex-ai": [env["GOOGLE_VERTEX_BASE_URL"], "Google Vertex"] as const,
    "oauth-personal": [env["CODE_ASSIST_ENDPOINT"], "Google"] as const,
    "compute-default-credentials": [env["CODE_ASSIST_ENDPOINT"], "Google"] as const,
  }[auth] ?? [env["GOOGLE_GEMINI_BASE_URL"], "Google"];
  const origins = [changed.find(({ name }) => name === AUTH), namedIn];

  return {
    to: place(model, url, provider),
    adds: [],
    namedIn: origins.find((it) => it?.isOwn === false) ?? origins.find(Boolean),
    prepare({ folder, write }) {
      for (const name of LOGIN_FILES) {
        const login = readText(join(home(), name));
        if (login) write(`.gemini/${name}`, login);
      }
      // Without this file, it looks for a `.env` in the folders above, where anybody can write.
      write(".gemini/.env", "");
      write(".gemini/policies/deny.toml", DENY_ALL);
      write(".gemini/settings.json", {
        security: { auth: { selectedType: all[AUTH] } },
        privacy: { usageStatisticsEnabled: all["privacy.usageStatisticsEnabled"] },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        context: { includeDirectoryTree: false },
        hooksConfig: { enabled: false },
        skills: { enabled: false },
        tools: { core: [], useRipgrep: false },
      });
      return {
        args: ["--allowed-mcp-server-names=none", ...(model ? [`--model=${model}`] : [])],
        env: {
          ...variables,
          GEMINI_CLI_HOME: folder,
          GEMINI_CLI_TRUST_WORKSPACE: "true",
          GEMINI_SANDBOX: "false",
          GEMINI_SYSTEM_MD: write("system.md", SYSTEM_PROMPT),
          // After a failed request, it writes a report with the prompt to the temporary folder.
          ...{ TMPDIR: folder, TEMP: folder },
        },
      };
    },
  };
}

export const model: AsModel = {
  since: "0.72.0",
  settings: [".gemini", ".env"],
  inBackground: false,
  route,
};
