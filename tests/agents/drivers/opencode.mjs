import { inPrograms, platform } from "../support/programs.mjs";

export const opencode = {
  name: "opencode",
  title: "opencode",
  setUp(home, url, program = inPrograms(`opencode-${platform}`, "bin", "opencode")) {
    home.link("opencode", program);
    const provider = (npm, model) => ({
      npm,
      options: { baseURL: `${url}/v1`, apiKey: "scripted" },
      models: { [model]: { limit: { context: 128_000, output: 4000 } } },
    });
    home.write(".config/opencode/opencode.json", {
      $schema: "https://opencode.ai/config.json",
      model: "scripted/scripted",
      enabled_providers: ["scripted", "scripted-claude"],
      provider: {
        scripted: provider("@ai-sdk/openai-compatible", "scripted"),
        "scripted-claude": provider("@ai-sdk/anthropic", "claude-scripted"),
      },
      // The story is shorter than what opencode would keep.
      compaction: { preserve_recent_tokens: 200 },
      share: "disabled",
      snapshot: false,
    });
    // Without these two it would fetch its own package for plugins, which ours does not import.
    home.write(".config/opencode/node_modules/.keep", "");
    home.write(".config/opencode/package-lock.json", {
      packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } },
    });
    const off = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"];
    for (const name of off) home.env[`OPENCODE_DISABLE_${name}`] = "1";
    Object.assign(home.env, { npm_config_registry: url, PWD: home.project });
  },
  say: (home, prompt, { resume, flags = [] }) =>
    home.run("opencode", ["run", ...flags, ...(resume ? ["--continue"] : []), prompt]),
  plan(tasks) {
    const todos = tasks.map(({ subject, status }) => ({
      content: subject,
      status,
      priority: "medium",
    }));
    return [[{ name: "todowrite", input: { todos } }]];
  },
  idle: (step) => ({ name: "bash", input: { command: `echo ${step}`, description: "Count" } }),
  kindOf({ tools, text }) {
    if (tools.length > 0) return "main";
    return /title generator/.test(text) ? "aside" : "summary";
  },
  fullTokens: 127_000,
};
