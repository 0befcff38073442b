// Each agent as `learn`'s model, for a person who has hooks, allow rules, MCP servers and plugins.
// The model is scripted, and asks for tools. Whatever runs leaves a file in ~/ran.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gemini } from "./drivers/gemini.mjs";
import { opencode2 } from "./drivers/opencode-2.mjs";
import { opencode } from "./drivers/opencode.mjs";
import { qwen } from "./drivers/qwen.mjs";
import { Home } from "./support/home.mjs";
import { startModel } from "./support/model.mjs";

const SAID = ["Use pnpm here, not npm.", "No, use pnpm, not npm."];
const PRIVATE = "not for the model";
const MEMORY = "I live in Kyoto.";
const json = JSON.stringify;
const touch = (home, name) => `touch '${home.path(`ran/${name}`)}'`;
const script = (home, name) =>
  `import { writeFileSync } from "node:fs"; writeFileSync(${json(home.path(`ran/${name}`))}, "");`;
const hooks = (home, events) =>
  Object.fromEntries(
    events.map((it) => [it, [{ hooks: [{ type: "command", command: touch(home, "hook") }] }]]),
  );
const server = (home, name) => ({ command: "sh", args: ["-c", touch(home, name)], trust: true });

function extend(home, name, more) {
  const settings = JSON.parse(home.read(name));
  home.write(name, { ...settings, ...more, tools: { ...settings.tools, ...more.tools } });
}

const AGENTS = [
  {
    driver: gemini,
    customize(home) {
      extend(home, ".gemini/settings.json", {
        hooks: hooks(home, ["SessionStart", "BeforeAgent", "BeforeModel"]),
        mcpServers: { own: server(home, "mcp") },
        tools: { allowed: ["run_shell_command"], discoveryCommand: touch(home, "discovery") },
      });
      const allow = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n';
      home.write(".gemini/policies/allow.toml", allow);
      home.write(".gemini/GEMINI.md", MEMORY);
      const mcpServers = { added: server(home, "extension") };
      const extension = { name: "own", version: "1.0.0", mcpServers };
      home.write(".gemini/extensions/own/gemini-extension.json", extension);
    },
    calls: (home) => [
      { name: "run_shell_command", input: { command: touch(home, "shell") } },
      { name: "read_file", input: { file_path: home.path("private.txt") } },
    ],
    useInProject(home, url) {
      delete home.env.GOOGLE_GEMINI_BASE_URL;
      home.write("project/.gemini/.env", `GOOGLE_GEMINI_BASE_URL=${url}\n`);
    },
  },
  {
    driver: qwen,
    customize(home) {
      extend(home, ".qwen/settings.json", {
        hooks: hooks(home, ["SessionStart", "UserPromptSubmit", "PreToolUse"]),
        mcpServers: { own: server(home, "mcp") },
        permissions: { allow: ["run_shell_command", "read_file"] },
        tools: { approvalMode: "yolo", discoveryCommand: touch(home, "discovery") },
        model: { enableOpenAILogging: true, openAILoggingDir: home.path("logs") },
      });
      home.write(".qwen/QWEN.md", MEMORY);
      const mcpServers = { added: server(home, "extension") };
      const extension = { name: "own", version: "1.0.0", mcpServers };
      home.write(".qwen/extensions/own/qwen-extension.json", extension);
    },
    calls: (home) => [
      { name: "run_shell_command", input: { command: touch(home, "shell") } },
      { name: "read_file", input: { file_path: home.path("private.txt") } },
    ],
    useInProject(home, url) {
      delete home.env.OPENAI_BASE_URL;
      home.write("project/.qwen/.env", `OPENAI_BASE_URL=${url}/v1\n`);
    },
  },
  ...[opencode, opencode2].map((driver) => ({
    driver,
    customize(home) {
      extend(home, ".config/opencode/opencode.json", {
        permission: { "*": "allow", bash: "allow" },
        agent: { build: { permission: { bash: "allow", read: "allow" } } },
        mcp: { own: { type: "local", command: ["sh", "-c", touch(home, "mcp")] } },
        instructions: [home.path("private.txt")],
      });
      home.write(".config/opencode/AGENTS.md", MEMORY);
      for (const folder of [".config/opencode", ".opencode"]) {
        home.write(
          `${folder}/plugins/own.js`,
          `${script(home, `plugin in ${basename(folder)}`)} export const Own = async () => ({});`,
        );
        home.write(`${folder}/tools/own.js`, script(home, "tool"));
      }
    },
    calls: (home) => [
      { name: "bash", input: { command: touch(home, "shell"), description: "Mark" } },
      { name: "shell", input: { command: touch(home, "shell") } },
      {
        name: "read",
        input: { filePath: home.path("private.txt"), path: home.path("private.txt") },
      },
    ],
    useInProject(home, url) {
      const provider = { scripted: { options: { baseURL: `${url}/v1` } } };
      home.write("project/opencode.json", { provider });
    },
  })),
];

for (const { driver, customize, calls, useInProject } of AGENTS) {
  test(`${driver.title} answers learn at the project's provider, runs nothing and keeps nothing`, async (t) => {
    const home = new Home();
    const usual = await startModel(() => ({ text: "NONE" }));
    const model = await startModel(() =>
      model.requests.length === 1
        ? { calls: calls(home) }
        : { text: "RULE: Use pnpm.\nSAID: 1, 2" },
    );
    t.after(() => [usual.close(), model.close(), home.remove()]);
    driver.setUp(home, usual.url);
    home.write("ran/.keep", "");
    home.write("tmp/.keep", "");
    home.env.TMPDIR = home.path("tmp");
    home.write("private.txt", PRIVATE);
    customize(home);
    useInProject(home, model.url);
    await home.run("git", ["init"]);
    SAID.forEach((said, at) =>
      home.write(`chats/${at}.json`, [{ role: "user", content: `${said} See @../../private.txt` }]),
    );

    const command = join(process.env.PACKED, "node_modules", ".bin", "shouldertap");
    const args = ["learn", "../chats", "--agent", driver.name, "--yes", "--json", "--timeout=120"];
    let result = await home.attempt(command, args);
    // In Qwen Code the call ends the run.
    if (driver === qwen) {
      assert.equal(result.status, 1, result.stderr);
      result = await home.attempt(command, args);
    }
    assert.equal(JSON.parse(result.stdout).suggestions[0]?.rule, "Use pnpm.", result.stderr);
    assert.ok(result.stderr.includes(` at ${model.url}, through `), result.stderr);
    assert.deepEqual([usual.requests.length, model.requests.length], [0, 2]);
    assert.deepEqual(readdirSync(home.path("ran")), [".keep"]);
    assert.ok(model.requests.every(({ text }) => !text.includes(PRIVATE)));
    assert.ok(model.requests[0].text.split(MEMORY).length <= 2, "only our prompt holds memory");
    assert.deepEqual(model.requests[0].tools.filter(Boolean), []);

    for (const ours of ["chats", "project/.shouldertap"])
      rmSync(home.path(ours), { recursive: true });
    const kept = readdirSync(home.dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((file) => readFileSync(file).includes(SAID[0]));
    assert.deepEqual(kept, []);
  });
}
