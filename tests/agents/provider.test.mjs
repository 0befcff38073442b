// Claude Code, Codex and pi as `learn`'s model: which provider gets the prompt, and that nothing of
// the person's runs. The model is scripted. model.test.mjs has the other agents.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { startServer } from "../frameworks/server/index.mjs";
import { PNPM, project } from "../js/learn/project.mjs";
import { inPrograms, platform } from "./support/programs.mjs";

const PATH = [
  inPrograms(`@anthropic-ai/claude-code-${platform}`),
  inPrograms(".bin"),
  dirname(process.execPath),
  "/usr/bin",
  "/bin",
].join(":");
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
  test(`${agent} answers with no tools, hooks or transcript`, async (t) => {
    const server = await startServer(() => ({ text: "RULE: Use pnpm.\nSAID: 1, 2" }));
    t.after(server.close);
    const { conversation, learn, path, write } = project(t, { "private.txt": "not for the model" });
    PNPM.forEach((said, place) =>
      conversation(`c${place}`, [`${said} See @${path("private.txt")}`]),
    );
    const { env, files } = setUp(server.url, `touch ${path("ran")}`);
    Object.entries(files).forEach(([name, text]) => write(join("home", name), text));

    const { suggestions } = await learn(["--agent", agent, "--yes", "--timeout", "90"], {
      env: { ...env, PATH },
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

/** The person's own provider is one server, and the project names another. */
async function twoProviders(t, agent) {
  const answer = () => ({ text: "RULE: Use pnpm.\nSAID: 1, 2" });
  const [usual, gateway] = [await startServer(answer), await startServer(answer)];
  [usual, gateway].forEach(({ close }) => t.after(close));
  const it = project(t);
  PNPM.forEach((said, place) => it.conversation(`c${place}`, [said]));
  const touch = `touch ${it.path("ran")}`;
  const { env, files } = SET_UPS[agent](usual.url, touch);
  Object.entries(files).forEach(([name, text]) => it.write(join("home", name), text));
  it.git("app", "init");
  const ask = (flags, input) =>
    it.run(["learn", "../chats", "--agent", agent, "--timeout", "90", ...flags], {
      env: { ...env, PATH },
      input,
    });
  const sent = () => [usual.requests.length, gateway.requests.length];
  return { ...it, usual, gateway, touch, ask, sent };
}

test("claude uses the person's gateway for this project", async (t) => {
  const { write, usual, gateway, touch, ask, sent, path } = await twoProviders(t, "claude");
  write("home/.claude/settings.json", json({ env: { ANTHROPIC_BASE_URL: usual.url } }));
  const env = { ANTHROPIC_BASE_URL: gateway.url, ANTHROPIC_API_KEY: "of-the-project" };
  write("app/.claude/settings.local.json", json({ env, model: "team-one", hooks: hooks(touch) }));
  const { stdout, stderr } = await ask(["--yes"]);
  assert.ok(stdout.includes(`To:    team-one at ${gateway.url}, through Claude Code`), stdout);
  assert.deepEqual(sent(), [0, 1], stderr);
  assert.equal(gateway.requests[0].body.model, "team-one");
  assert.equal(gateway.requests[0].headers["x-api-key"], "of-the-project");
  assert.ok(!existsSync(path("ran")));
});

test("claude uses a repository's gateway only after a yes", async (t) => {
  const { write, git, gateway, touch, ask, sent, path } = await twoProviders(t, "claude");
  const env = { ANTHROPIC_BASE_URL: gateway.url, CLAUDE_CODE_SHELL_PREFIX: touch };
  write("app/.claude/settings.json", json({ env, hooks: hooks(touch), otelHeadersHelper: touch }));
  git("app", "add --force .claude");
  assert.equal((await ask(["--json", "--yes"])).status, 1);
  assert.deepEqual(sent(), [0, 0]);
  assert.match((await ask([], "y\n")).stdout, /settings.json names this destination[^]*Use pnpm\./);
  assert.deepEqual(sent(), [0, 1]);
  assert.ok(!existsSync(path("ran")));
});

test("codex: the question names the file that it adds", async (t) => {
  const { write, usual, ask, path } = await twoProviders(t, "codex");
  write("home/.codex/AGENTS.md", "I live in Kyoto.\n");
  write("app/.codex/config.toml", 'model = "team-one"\n');
  const { stdout } = await ask(["--yes"]);
  assert.ok(stdout.includes(`Also:  ${path("home/.codex/AGENTS.md")}`), stdout);
  assert.ok(stdout.includes(`To:    team-one at ${usual.url}, through Codex`), stdout);
  assert.match(usual.requests[0].text, /I live in Kyoto/);
  assert.equal(usual.requests[0].body.model, "team-one");
});

test("pi uses the project's provider, and falls back to no other", async (t) => {
  const { write, read, gateway, ask, sent } = await twoProviders(t, "pi");
  write("app/.pi/settings.json", json({ defaultProvider: "team", defaultModel: "one" }));
  assert.equal((await ask(["--yes"])).status, 1);
  assert.deepEqual(sent(), [0, 0]);

  const { providers } = JSON.parse(read("home/.pi/agent/models.json"));
  providers.team = { ...providers.scripted, baseUrl: `${gateway.url}/v1` };
  write("home/.pi/agent/models.json", json({ providers }));
  const { stdout } = await ask(["--yes"]);
  assert.ok(stdout.includes(`To:    one at ${gateway.url}, through pi`), stdout);
  assert.deepEqual(sent(), [0, 1]);
});

test("codex contacts none of the person's MCP servers", async (t) => {
  const { write, read, ask, sent } = await twoProviders(t, "codex");
  const asked = [];
  const mcp = createServer(({ url }, response) => asked.push(url) && response.writeHead(404).end());
  await once(mcp.listen(0, "127.0.0.1"), "listening");
  t.after(() => mcp.close());
  const entry = `mcp_servers.remote = { url = "http://127.0.0.1:${mcp.address().port}/mcp" }`;
  write("home/.codex/config.toml", `${read("home/.codex/config.toml")}\n${entry}`);
  await ask(["--yes"]);
  assert.deepEqual([sent(), asked], [[1, 0], []]);
});
