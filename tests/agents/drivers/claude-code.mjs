import { inPrograms, platform } from "../support/programs.mjs";

export const claudeCode = {
  name: "claude-code",
  title: "Claude Code",
  setUp(home, url) {
    home.link("claude", inPrograms(`@anthropic-ai/claude-code-${platform}`, "claude"));
    Object.assign(home.env, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    });
  },
  say(home, prompt, { resume, flags = [] }) {
    const output = ["--output-format", "stream-json", "--verbose", "--permission-mode", "default"];
    return home.run("claude", ["-p", prompt, ...output, ...flags, ...(resume ? ["-c"] : [])]);
  },
  plan: (tasks) => [
    tasks.map(({ subject }) => ({ name: "TaskCreate", input: { subject, description: "-" } })),
    tasks
      .filter(({ status }) => status !== "pending")
      .map(({ id, status }) => ({ name: "TaskUpdate", input: { taskId: id, status } })),
  ],
  idle(step, home) {
    home.write(`project/${step}.txt`, `File ${step}\n`);
    return { name: "Read", input: { file_path: home.path(`project/${step}.txt`) } };
  },
  kindOf({ tools, messages }) {
    if (/create a detailed summary/.test(JSON.stringify(messages.slice(-2)))) return "summary";
    return tools.length > 0 ? "main" : "aside";
  },
  fullTokens: 990_000,
};
