// The real agent programs against a scripted model on loopback. They are large, so these tests run
// only if SHOULDERTAP_AGENTS names a folder that holds them, and the Node that they need.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startServer } from "../../frameworks/server/index.mjs";
import { PNPM, project } from "./project.mjs";

const folder = process.env.SHOULDERTAP_AGENTS;
const json = JSON.stringify;
const hooks = (command) => ({
  SessionStart: [{ hooks: [{ type: "command", command }] }],
  UserPromptSubmit: [{ hooks: [{ type: "command", command }] }],
});

/** Each agent's settings, as a person with a hook and an MCP server has them. `touch` leaves a trace. */
const SET_UPS = {
  claude: (url, touch) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    files: {
      ".claude/settings.json": json({ hooks: hooks(touch) }),
      ".claude.json": json({ mcpServers: { own: { command: "sh", args: ["-c", touch] } } }),
    },
  }),
  codex: (url, touch) => ({
    files: {
      ".codex/hooks.json": json({ hooks: hooks(touch) }),
      ".codex/config.toml": `model = "gpt-5-codex"
        model_provider = "scripted"
        check_for_update_on_startup = false
        notify = ["sh", "-c", ${json(touch)}]
        analytics.enabled = false
        feedback.enabled = false
        model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }
        mcp_servers.own = { command = "sh", args = ["-c", ${json(touch)}] }`,
    },
  }),
  pi: (url, touch) => ({
    env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" },
    files: {
      ".pi/agent/settings.json": json({ defaultProvider: "scripted", defaultModel: "one" }),
      ".pi/agent/models.json": json({
        providers: {
          scripted: {
            baseUrl: `${url}/v1`,
            api: "openai-completions",
            apiKey: "scripted",
            models: [{ id: "one" }],
          },
        },
      }),
      ".pi/agent/extensions/own.js": `import { execSync } from "node:child_process";
        export default () => execSync(${json(touch)});`,
    },
  }),
};

for (const [agent, setUp] of Object.entries(SET_UPS)) {
  test(`${agent} answers with no tools, hooks or transcript`, { skip: !folder }, async (t) => {
    const server = await startServer(() => ({ text: "RULE: Use pnpm.\nSAID: 1, 2" }));
    t.after(server.close);
    const { conversation, learn, path, write } = project(t, { "private.txt": "not for the model" });
    PNPM.forEach((said, place) =>
      conversation(`c${place}`, [`${said} See @${path("private.txt")}`]),
    );
    const { env, files } = setUp(server.url, `touch ${path("ran")}`);
    Object.entries(files).forEach(([name, text]) => write(join("home", name), text));

    const { suggestions } = await learn(["--agent", agent, "--yes", "--timeout", "90"], {
      env: { ...env, PATH: `${folder}:/usr/bin:/bin` },
    });
    assert.equal(suggestions[0].rule, "Use pnpm.");
    assert.equal(server.requests.length, 1);
    // Codex always offers the model a way to write to the person.
    assert.deepEqual(
      server.requests[0].tools.filter((name) => name !== "message_user"),
      [],
    );
    assert.ok(!server.requests[0].text.includes("not for the model"));
    assert.ok(!existsSync(path("ran")));
    const kept = readdirSync(path("home"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((file) => readFileSync(file).includes(PNPM[0]));
    assert.deepEqual(kept, []);
  });
}
