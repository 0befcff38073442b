import { createInterface } from "node:readline";
import { inPrograms } from "../support/programs.mjs";

export const codex = {
  name: "codex",
  title: "Codex",
  setUp(home, url) {
    home.link("codex", inPrograms(".bin", "codex"));
    home.write(
      ".codex/config.toml",
      `model = "scripted"
model_provider = "scripted"
model_auto_compact_token_limit = 100000
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
tools.update_plan.enabled = true

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`,
    );
  },
  /** Writes what Codex does when the person trusts the hooks in /hooks. */
  async afterInstall(home) {
    const server = home.spawn("codex", ["app-server"]);
    for (const message of [
      { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
      { method: "initialized" },
      { id: 2, method: "hooks/list", params: { cwds: [home.project] } },
    ]) {
      server.stdin.write(`${JSON.stringify(message)}\n`);
    }
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id !== 2) continue;
      const trusted = result.data[0].hooks.map(
        (hook) => `[hooks.state.${JSON.stringify(hook.key)}]\ntrusted_hash = "${hook.currentHash}"`,
      );
      home.write(".codex/config.toml", [home.read(".codex/config.toml"), ...trusted].join("\n"));
      server.stdin.end();
    }
  },
  say(home, prompt, { resume, flags = [] }) {
    const args = ["exec", "--json", "--skip-git-repo-check", ...flags];
    return home.show("codex", [...args, ...(resume ? ["resume", "--last"] : []), prompt]);
  },
  plan(tasks) {
    const plan = tasks.map(({ subject, status }) => ({ step: subject, status }));
    return [[{ name: "update_plan", input: { plan } }]];
  },
  idle: (step) => ({ name: "exec_command", input: { cmd: `echo ${step}`, login: false } }),
  kindOf: ({ messages }) =>
    /CONTEXT CHECKPOINT COMPACTION/.test(JSON.stringify(messages.at(-1))) ? "summary" : "main",
  fullTokens: 150_000,
};
