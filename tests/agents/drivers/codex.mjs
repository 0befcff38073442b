import { once } from "node:events";
import { createInterface } from "node:readline";
import { inPrograms } from "../support/programs.mjs";

/** Lets `work` talk to the server behind Codex's screen. Gives all that the server said. */
async function withServer(home, work) {
  const server = home.spawn("codex", ["app-server"]);
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  let said = "";
  async function ask(method, params, awaited) {
    send({ id: method, method, params });
    for (;;) {
      const { value } = await lines.next();
      const message = JSON.parse(value);
      said += value;
      if (message.error) throw new Error(`${method}: ${message.error.message}`);
      if (awaited ? message.method === awaited : message.id === method) return message.result;
    }
  }
  try {
    await ask("initialize", { clientInfo: { name: "test", version: "1" } });
    send({ method: "initialized" });
    await work(ask);
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await once(server, "exit");
  }
  return said;
}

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
# The sandbox puts an empty .git in each writable folder, which in /tmp would mislead other tests.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`,
    );
  },
  /** Writes what Codex does when the person trusts the hooks in /hooks. */
  async afterInstall(home) {
    await withServer(home, async (ask) => {
      const { data } = await ask("hooks/list", { cwds: [home.project] });
      const trusted = data[0].hooks.map(
        (hook) => `[hooks.state.${JSON.stringify(hook.key)}]\ntrusted_hash = "${hook.currentHash}"`,
      );
      home.write(".codex/config.toml", [home.read(".codex/config.toml"), ...trusted].join("\n"));
    });
  },
  /** `codex exec` prints no message of a hook. This gives what Codex's screen would be told. */
  sayOnScreen: (home, text) =>
    withServer(home, async (ask) => {
      const { thread } = await ask("thread/start", { cwd: home.project });
      const turn = { threadId: thread.id, input: [{ type: "text", text }] };
      await ask("turn/start", turn, "turn/completed");
    }),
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
