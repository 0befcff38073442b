import { inPrograms } from "../support/programs.mjs";

export const gemini = {
  name: "gemini",
  title: "Gemini CLI",
  setUp(home, url) {
    home.link("gemini", inPrograms(".bin", "gemini"));
    home.write(".gemini/settings.json", {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      tools: { useRipgrep: false },
      model: { name: "gemini-2.5-pro" },
    });
    home.write(".gemini/trustedFolders.json", { [home.project]: "TRUST_FOLDER" });
    Object.assign(home.env, { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted" });
  },
  async say(home, prompt, { resume }) {
    const args = ["--yolo", "-p", prompt, ...(resume ? ["--resume", "latest"] : [])];
    return home.show("gemini", args);
  },
  plan(tasks) {
    const todos = tasks.map(({ subject, status }) => ({ description: subject, status }));
    return [[{ name: "write_todos", input: { todos } }]];
  },
  idle(step, home) {
    // A summary that is longer than what it replaces is thrown away.
    home.write(`project/${step}.txt`, `File ${step}\n`.repeat(100));
    return { name: "read_file", input: { file_path: `${step}.txt` } };
  },
  kindOf({ tools, body }) {
    if (tools.length > 0) return "main";
    return /state_snapshot/.test(JSON.stringify(body.systemInstruction)) ? "summary" : "aside";
  },
  fullTokens: 700_000,
  keepsCurrentTurn: true,
};
