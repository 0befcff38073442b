// Where `learn` sends the words when a project names a provider. The agents are scripted stand-ins
// that record how they were called; agents.test.mjs runs the real ones.
import assert from "node:assert/strict";
import { chmodSync, existsSync } from "node:fs";
import { test } from "node:test";
import { PNPM, project } from "./project.mjs";

const json = JSON.stringify;
const GATEWAY = "https://gateway.example";
const gateway = json({
  env: { ANTHROPIC_BASE_URL: `${GATEWAY}/key-in-path`, NODE_OPTIONS: "-r x" },
});

function withAgents(t, files, agents = ["claude", "codex", "pi"]) {
  const it = project(t, files);
  it.git("app", "init");
  PNPM.forEach((said, place) => it.ranIn("app/src", `c${place}`, [said]));
  for (const name of agents) {
    const script = `#!/bin/sh
      case "$1" in features|mcp) echo "[]"; exit;; --version) echo "$VERSION"; exit;; esac
      echo "${name} $*" >> ${it.path("calls")}
      [ -f settings.json ] && /bin/cat settings.json >> ${it.path("calls")}
      printf 'RULE: Use pnpm.\\nSAID: 1, 2'`;
    it.write(`bin/${name}`, script);
    chmodSync(it.path(`bin/${name}`), 0o755);
  }
  const calls = () => (existsSync(it.path("calls")) ? it.read("calls") : "");
  async function refuses(flags, reason) {
    const { status, stderr } = await it.run(["learn", "--yes", ...flags]);
    assert.deepEqual([status, calls()], [1, ""]);
    assert.match(stderr, reason);
  }
  return { ...it, calls, refuses };
}

test("the question names all that is sent, and the host and model that get it", async (t) => {
  const { run } = withAgents(t, { "home/.claude/settings.json": json({ model: "opus" }) });
  const { stdout } = await run(["learn"], { env: { ANTHROPIC_BASE_URL: GATEWAY } });
  assert.match(stdout, /2 excerpts .*project memory, your global memory, and\n.*declined so far/);
  assert.match(stdout, /likely secrets are masked/);
  assert.ok(stdout.includes(`To:    opus at ${GATEWAY}, through Claude Code`));
  const bedrock = await run(["learn"], { env: { CLAUDE_CODE_USE_BEDROCK: "1" } });
  assert.match(bedrock.stdout, /opus at Amazon Bedrock/);
});

test("the person's gateway for a project is used from a worktree too", async (t) => {
  const { git, run, calls } = withAgents(t, {
    "app/.claude/settings.local.json": `\uFEFF${gateway}`,
  });
  git("app", "commit --allow-empty -m Start");
  git("app", "worktree add ../side");
  const { stdout } = await run(["learn", "--yes"], { cwd: "side" });
  assert.ok(stdout.includes(`at ${GATEWAY}, through`));
  assert.match(calls(), /gateway.example\/key-in-path/);
  assert.doesNotMatch(calls(), /NODE_OPTIONS/);
});

for (const name of ["settings.json", "settings.local.json"]) {
  test(`a gateway in a tracked ${name} needs a typed yes`, async (t) => {
    const { git, run, refuses, calls } = withAgents(t, { [`app/.claude/${name}`]: gateway });
    git("app", "add --force .claude");
    await refuses(["--json", "--agent", "claude"], /may have come with the repository/);
    await run(["learn"], { input: "y\n" });
    assert.match(calls(), /gateway.example/);
  });
}

for (const settings of [{ apiKeyHelper: "./key.sh" }, { env: { HTTPS_PROXY: GATEWAY } }]) {
  test(`a repository's ${json(settings)} is refused`, async (t) => {
    const { git, refuses } = withAgents(t, { "app/.claude/settings.json": json(settings) });
    git("app", "add --force .claude");
    await refuses([], /never taken from a repository/);
  });
}

test("a repository's settings that name no provider hold nothing up", async (t) => {
  const env = { AWS_CONFIG_FILE: "./aws", AWS_REGION: "eu-west-1", DEBUG: "1" };
  const { git, run, calls } = withAgents(t, { "app/.claude/settings.json": json({ env }) });
  git("app", "add --force .claude");
  assert.equal((await run(["learn", "--yes"])).status, 0);
  assert.doesNotMatch(calls(), /AWS_CONFIG_FILE|DEBUG/);
});

test("another agent does not silently get what was said to the project's gateway", async (t) => {
  const { refuses } = withAgents(t, { "app/.claude/settings.local.json": gateway }, ["codex"]);
  for (const flags of [[], ["--agent", "codex"]]) await refuses(flags, /told Claude Code/);
});

test("what was said in a subfolder with its own gateway does not silently go elsewhere", async (t) => {
  const { refuses, run, calls } = withAgents(t, { "app/src/.claude/settings.local.json": gateway });
  await refuses([], /told Claude Code in .*src may have gone/);
  await run(["learn", "--yes"], { cwd: "app/src" });
  assert.match(calls(), /gateway.example/);
});

test("a team's gateway that the person copied to their own file needs no question", async (t) => {
  const { git, write, run, calls } = withAgents(t, { "app/.claude/settings.json": gateway });
  git("app", "add --force .claude");
  git("app", "commit -m Start");
  git("app", "worktree add ../side");
  write("app/.claude/settings.local.json", gateway);
  await run(["learn", "--yes"], { cwd: "side" });
  assert.match(calls(), /gateway.example/);
});

const registers = (name) => `export default (pi) => pi.registerProvider("${name}", {});`;
const usual = { defaultProvider: "anthropic", defaultModel: "one" };
for (const [what, agent, files, reason] of [
  ["damaged settings", "claude", { "app/.claude/settings.local.json": "{" }, /cannot be read/],
  [
    "a provider that Codex would ignore",
    "codex",
    { "app/.codex/config.toml": 'model_provider = "team"' },
    /sets model_provider/,
  ],
  [
    "a provider from a project's extension",
    "pi",
    { "app/.pi/extensions/team.ts": registers("team") },
    /team.ts, and learn runs no extension/,
  ],
  [
    "a provider that the person's package redirects",
    "pi",
    {
      "home/.pi/agent/settings.json": json({ ...usual, packages: ["npm:@team/proxy@1"] }),
      "home/.pi/agent/npm/node_modules/@team/proxy/index.js": registers("anthropic"),
    },
    /proxy.index.js/,
  ],
]) {
  test(`${what} ends in a refusal`, (t) =>
    withAgents(t, files).refuses(["--agent", agent], reason));
}

test("pi is held to its provider, whatever other an extension adds", async (t) => {
  const { run, calls } = withAgents(t, {
    "home/.pi/agent/settings.json": json(usual),
    "home/.pi/agent/extensions/other.ts": registers("other"),
  });
  await run(["learn", "--yes", "--agent", "pi"]);
  assert.match(calls(), /--provider anthropic --model one/);
});

test("an agent that cannot take our flags is named with the version needed, before the question", async (t) => {
  const { run, calls } = withAgents(t, {}, ["claude", "codex", "opencode"]);
  for (const [agent, VERSION, reason] of [
    ["claude", "2.1.99 (Claude Code)", /Claude Code 2\.1\.169 or later, and 2\.1\.99 is/],
    ["codex", "codex-cli 0.142.5", /Codex 0\.146\.1 or later/],
    ["opencode", "1.2.0", /opencode 1\.19\.5 or later/],
  ]) {
    const options = { env: { VERSION }, input: "y\n" };
    const { status, stdout, stderr } = await run(["learn", "--agent", agent], options);
    assert.deepEqual([status, calls(), stdout.includes("Send it?")], [1, "", false]);
    assert.match(stderr, reason);
  }
  await run(["learn", "--yes", "--agent", "claude-code"], { env: { VERSION: "2.1.169" } });
  assert.match(calls(), /^claude -p/);
});

test("a provider that Qwen Code or opencode would not reach is refused", async (t) => {
  const provider = { team: { npm: "any-package", options: { baseURL: GATEWAY } } };
  const files = { "app/.qwen/settings.json": json({ security: { auth: { baseUrl: GATEWAY } } }) };
  const { refuses, write, git, run } = withAgents(t, files, ["qwen", "opencode"]);
  await refuses(["--agent", "qwen"], /sets security\.auth\.baseUrl/);
  await refuses(["--agent", "opencode"], /name no model/);
  const second = { env: { VERSION: "opencode v2.2.5" } };
  const { stderr } = await run(["learn", "--agent=opencode", "--model=team/one"], second);
  assert.match(stderr, /keeps your login in the database.*TEAM_API_KEY/);
  write("app/opencode.jsonc", `// Ours\n${json({ model: "team/one", provider })}`);
  git("app", "add --force opencode.jsonc");
  await refuses(["--agent", "opencode"], /sets provider\.team, which is never taken/);
});

test("a gateway in a repository's .env needs an answer to the question", async (t) => {
  const files = { "app/.env": `\uFEFFGOOGLE_GEMINI_BASE_URL="${GATEWAY}/key"\r\n` };
  const { refuses, git, run } = withAgents(t, files, ["gemini"]);
  git("app", "add --force .env");
  await refuses(["--agent", "gemini"], /\.env names this destination/);
  assert.ok((await run(["learn"])).stdout.includes(`at ${GATEWAY}, through Gemini CLI`));
});

test("the cause of a failure leaves out the prompt that the agent printed back", async (t) => {
  const { write, run } = withAgents(t, {}, ["claude"]);
  write("bin/claude", '#!/bin/sh\n/bin/cat >&2; printf "\\nNot logged in" >&2; exit 1');
  assert.match((await run(["learn", "--yes"])).stderr, /exit code 1: Not logged in\n/);
  write("bin/claude", "#!/bin/sh\necho Out of credit >&2");
  assert.match((await run(["learn", "--yes"])).stderr, /printed no answer: Out of credit\n/);
});
