import { inPrograms } from "../support/programs.mjs";

export const pi = {
  name: "pi",
  title: "pi",
  setUp(home, url) {
    home.link("pi", inPrograms(".bin", "pi"));
    const scripted = { apiKey: "scripted", models: [{ id: "scripted", contextWindow: 128_000 }] };
    const claude = { apiKey: "scripted", models: [{ id: "claude-scripted" }] };
    home.write(".pi/agent/models.json", {
      providers: {
        scripted: { ...scripted, api: "openai-completions", baseUrl: `${url}/v1` },
        "scripted-claude": { ...claude, api: "anthropic-messages", baseUrl: url },
      },
    });
    home.write(".pi/agent/settings.json", {
      defaultProvider: "scripted",
      defaultModel: "scripted",
      // The story is shorter than what pi would keep.
      compaction: { keepRecentTokens: 20 },
      enableInstallTelemetry: false,
    });
    Object.assign(home.env, { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
    // `pi install` runs npm, which looks for a newer npm even when it is offline.
    Object.assign(home.env, { npm_config_registry: url, npm_config_update_notifier: "false" });
  },
  say: (home, prompt, { resume, flags = [] }) =>
    home.run("pi", [...flags, ...(resume ? ["--continue"] : []), "-p", prompt]),
  plan(tasks, { tools }) {
    // Alone, pi has no task tool, and its manual suggests a file.
    if (!tools.includes("TaskCreate")) {
      const content = tasks.map(({ subject, status }) => `- ${subject} (${status})\n`).join("");
      return [[{ name: "write", input: { path: "TODO.md", content } }]];
    }
    return [
      tasks.map(({ subject }) => ({ name: "TaskCreate", input: { subject } })),
      tasks.map(({ id, status }) => ({ name: "TaskUpdate", input: { taskId: id, status } })),
    ];
  },
  idle: (step) => ({ name: "bash", input: { command: `echo ${step}` } }),
  kindOf({ tools, text }) {
    if (tools.length > 0) return "main";
    return /summarization assistant/.test(text) ? "summary" : "aside";
  },
  fullTokens: 120_000,
};
