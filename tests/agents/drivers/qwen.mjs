import { inPrograms } from "../support/programs.mjs";

export const qwen = {
  name: "qwen",
  title: "Qwen Code",
  setUp(home, url) {
    home.link("qwen", inPrograms(".bin", "qwen"));
    home.write(".qwen/settings.json", {
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "openai" } },
      memory: { enableManagedAutoMemory: false },
      model: { generationConfig: { contextWindowSize: 200_000 } },
      tools: { todoWrite: { enabled: true } },
    });
    Object.assign(home.env, {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: "scripted",
      OPENAI_MODEL: "scripted",
    });
  },
  say: (home, prompt, { resume }) =>
    home.show("qwen", ["--yolo", "-p", prompt, ...(resume ? ["--continue"] : [])]),
  plan(tasks) {
    const todos = tasks.map(({ id, subject, status }) => ({ id, content: subject, status }));
    return [[{ name: "todo_write", input: { todos } }]];
  },
  idle(step, home) {
    home.write(`project/${step}.txt`, `File ${step}\n`.repeat(100));
    return { name: "read_file", input: { file_path: home.path(`project/${step}.txt`) } };
  },
  kindOf({ tools, messages }) {
    if (/state_snapshot/.test(JSON.stringify(messages.at(-1)))) return "summary";
    return tools.length > 0 ? "main" : "aside";
  },
  fullTokens: 175_000,
};
