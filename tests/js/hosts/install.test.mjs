import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { parse } from "jsonc-parser";
import { checkup, cli, load, newHome, SETTINGS } from "./support.mjs";

const { AGENTS: HOSTS } = await load("agents/table.js");
const { planInstall, planTaskTools, planUninstall } = await load("runtime/install/plan.js");
const [claudeCode, codex, pi, gemini, qwen] = ["claude-code", "codex", "pi", "gemini", "qwen"].map(
  (name) => HOSTS.find((host) => host.name === name),
);

const { hookLine } = await load("runtime/install/launcher.js");
const { entriesOf } = await load("runtime/install/command-hooks.js");

const FILE = ".claude/settings.json";
const COPY = ".local/share/shouldertap";
const THEIRS = '{ "hooks": [{ "type": "command", "command": "say 完了" }] }';

const FILES = {
  "no file": undefined,
  "an empty file": "",
  "an empty object": "{}",
  "one line": '{"model":"opus","env":{"A":"1"}}',
  "empty lists": '{\n  "hooks": {\n    "Stop": []\n  }\n}\n',
  "other hooks": `{\n    "hooks": {\n        "Stop": [\n            ${THEIRS}\n        ]\n    }\n}\n`,
  "hooks on one line": `{ "hooks": { "Stop": [${THEIRS}] } }\n`,
  comments: `// Mine\n{\n  /* a */ "hooks": {\n    "Stop": [\n      ${THEIRS} // loud\n    ]\n    // more\n  } // end\n}\n`,
  "only a comment": "{\n  // nothing yet\n}\n",
  "trailing commas": `{\n  "hooks": {\n    "Stop": [\n      ${THEIRS},\n    ],\n  },\n}\n`,
  "Windows' habits": '\uFEFF{\r\n\t"model": "opus"\r\n}\r\n',
};

const dataOf = (text) => {
  const errors = [];
  const data = parse(text.trim(), errors, { allowTrailingComma: true });
  assert.deepEqual(errors, []);
  return data;
};

function assertOnlyAdded(before, after) {
  let at = 0;
  for (const char of before.trim()) {
    at = after.indexOf(char, at) + 1;
    assert.ok(at > 0, `something of ${before} is missing in ${after}`);
  }
}

for (const [name, before] of Object.entries(FILES)) {
  test(`install adds once, and uninstall gives the same bytes back: ${name}`, async (context) => {
    const home = newHome(context);
    if (before !== undefined) home.write(FILE, before);
    await planInstall(claudeCode).apply();
    const after = home.read(FILE);
    assertOnlyAdded(before ?? "", after);
    assert.match(dataOf(after).hooks.Stop.at(-1).hooks[0].command, / hook claude-code;/);
    if (before?.includes("\r")) assert.doesNotMatch(after, /[^\r]\n|\n /);
    assert.deepEqual(planInstall(claudeCode).edits, []);
    await planUninstall(claudeCode).apply();
    assert.equal(existsSync(home.path(FILE)) ? home.read(FILE) : undefined, before);
  });
}

test("what the person changed since stays, even a hook beside ours", async (context) => {
  const home = newHome(context);
  await planInstall(claudeCode).apply();
  const settings = JSON.parse(home.read(FILE));
  const own = { type: "command", command: "npx shouldertap hook claude-code" };
  settings.hooks.Stop[0].hooks.push(own);
  settings.hooks.SessionStart.push({ hooks: [own] });
  home.write(FILE, { ...settings, model: "opus" });
  assert.deepEqual(planInstall(claudeCode).edits, []);
  await planUninstall(claudeCode).apply();
  const hooks = { SessionStart: [{ hooks: [own] }], Stop: [{ hooks: [own] }] };
  assert.equal(home.read(FILE), `${JSON.stringify({ hooks, model: "opus" }, null, 2)}\n`);
});

test("a linked settings file stays a link, with its mode", async (context) => {
  const home = newHome(context);
  home.write("dotfiles/claude.json", { model: "opus" });
  chmodSync(home.path("dotfiles/claude.json"), 0o600);
  mkdirSync(home.path(".claude"));
  symlinkSync(home.path("dotfiles/claude.json"), home.path(FILE));
  await planInstall(claudeCode).apply();
  assert.ok(lstatSync(home.path(FILE)).isSymbolicLink());
  assert.equal(statSync(home.path(FILE)).mode & 0o777, 0o600);
  assert.match(home.read("dotfiles/claude.json"), /hook claude-code/);
});

test("a link to a settings file that does not exist yet stays a link", async (context) => {
  const home = newHome(context);
  mkdirSync(home.path(".claude"));
  symlinkSync("../dotfiles/claude.json", home.path(FILE));
  for (const plan of [planInstall, planUninstall]) {
    await plan(claudeCode).apply();
    assert.ok(lstatSync(home.path(FILE)).isSymbolicLink());
    assert.equal(home.read("dotfiles/claude.json").includes("hook"), plan === planInstall);
  }
});

test("a file that changes while the person is asked is not written over", async (context) => {
  const home = newHome(context);
  const plan = planInstall(claudeCode);
  home.write(FILE, { model: "opus" });
  await assert.rejects(plan.apply(), /changed meanwhile/);
  assert.deepEqual(JSON.parse(home.read(FILE)), { model: "opus" });
});

test("a file that cannot be understood is refused, by name and cause", (context) => {
  const home = newHome(context);
  for (const [text, cause] of [
    ['{\n  "a": 1\n  "b": 2\n}', /not valid JSON .*line 3/],
    ["[]", /not hold a JSON object/],
    ['{ "hooks": [] }', /"hooks" is not an object/],
    ['{ "hooks": { "Stop": {} } }', /"hooks.Stop" is not a list/],
    [Buffer.from("{}", "utf16le"), /UTF-16/],
  ]) {
    home.write(FILE, text);
    assert.throws(() => planInstall(claudeCode), cause);
    assert.throws(() => planInstall(claudeCode), /settings\.json/);
  }
});

test("install finds the hosts, shows each change and asks", async (context) => {
  const home = newHome(context, null);
  assert.match((await cli(home, ["install"])).stderr, /no coding agent was found/);
  assert.equal((await cli(home, ["install", "cursor"])).status, 2);
  home.write(FILE, { env: { KEY: "secret" }, model: "opus" });
  home.link("qwen", process.execPath);

  const unanswered = await cli(home, ["install"]);
  assert.match(
    unanswered.stdout,
    /settings\.json\n[^]*\+.*hook claude-code[^]*Claude Code\? \[y\/N\]/,
  );
  assert.match(unanswered.stdout, /^shouldertap reminds.*\n.*Claude Code, Qwen Code/);
  assert.doesNotMatch(unanswered.stdout, /(?<!\[)secret|Codex/);
  assert.ok(!existsSync(home.path(".local")) && !existsSync(home.path(".qwen")));

  const { stdout } = await cli(home, ["install"], { input: "n\ny\ny\n" });
  assert.match(stdout, /Claude Code: nothing was changed[^]*Qwen Code: installed[^]*"todoWrite"/);
  assert.doesNotMatch(home.read(FILE), /hook/);
  assert.equal(JSON.parse(home.read(SETTINGS)).learnInBackground, true);
});

test("a key on a line that changes is masked in the diff", async (context) => {
  const home = newHome(context);
  const keys = ["Zq8vK2xR7mWp4Tn9Lc3HaB6d", "correct-horse-battery"];
  const settings = { env: { GATEWAY: keys[0], DB_PASSWORD: keys[1] } };
  for (const text of [
    JSON.stringify(settings),
    `{\n  "env": ${JSON.stringify(settings.env)}\n}\n`,
  ]) {
    home.write(FILE, text);
    for (const command of ["install", "uninstall"]) {
      const { stdout } = await cli(home, [command, "claude-code", "--yes"]);
      assert.match(stdout, /GATEWAY/);
      assert.ok(stdout.includes(JSON.stringify(hookLine("claude-code"))), "our own line is whole");
      assert.deepEqual(
        keys.filter((key) => stdout.includes(key)),
        [],
      );
    }
    assert.equal(home.read(FILE), text);
  }
});

test("one broken file stops no other host, and the last uninstall leaves nothing", async (context) => {
  const home = newHome(context, null);
  home.write(FILE, "{ broken");
  const { status, stderr } = await cli(home, [
    "install",
    "claude-code",
    "codex",
    "gemini",
    "--yes",
  ]);
  assert.equal(status, 1);
  assert.match(stderr, /settings\.json: it is not valid JSON/);
  assert.equal(home.read(FILE), "{ broken");
  assert.ok(!existsSync(home.path(SETTINGS)), "--yes does not agree to sending anything");
  rmSync(home.path(FILE));

  // The copy runs through a shell, from a path with a space, with nothing of the checkout.
  const [{ command }] = JSON.parse(home.read(".codex/hooks.json")).hooks.Stop[0].hooks;
  const input = JSON.stringify({
    session_id: "a",
    hook_event_name: "SessionStart",
    source: "compact",
  });
  await home.run("/bin/sh", ["-c", command], { input });
  const fromCopy = (...args) =>
    home.run("node", [home.path(`${COPY}/pkg/js/cli/main.js`), ...args]);
  assert.match(await fromCopy("install", "codex"), /^Codex: already installed/);
  const report = await fromCopy("doctor");
  assert.match(report, /Codex: installed\n {2}Last ran: 2.*errors: 0\)\n.*trust.*\n.*update_plan/);

  await fromCopy("uninstall", "codex", "--yes");
  assert.ok(existsSync(home.path(COPY)));
  await fromCopy("uninstall", "--yes");
  const ours = [COPY, ".local/state/shouldertap", ".codex", ".gemini"];
  assert.deepEqual(
    ours.filter((path) => existsSync(home.path(path))),
    [],
  );
});

test("doctor notices a copy that is gone, and wrong settings", async (context) => {
  const home = newHome(context, { stopGuard: "yes" });
  await planInstall(claudeCode).apply();
  const { installed, lastRun, whyQuiet } = await checkup(home, "claude-code");
  assert.deepEqual([installed, lastRun], [true, null]);
  assert.match(
    whyQuiet.join("\n"),
    /is gone.*\n.*"stopGuard" must be true or false.*\n.*TODO_TOOLS/,
  );
});

test("a home that the last release installed upgrades as a whole, and uninstalls cleanly", async (context) => {
  const home = newHome(context, null);
  const recorded = readFileSync(new URL("installed/8646c50.json", import.meta.url), "utf8");
  const { before, after } = JSON.parse(recorded.replaceAll("$HOME", home.dir));
  // The receipt knows the person's text by a digest that covers the file's path.
  const key = createHash("sha256")
    .update(`${home.path(FILE)}\n{\n  "model": "opus"\n}\n`)
    .digest("hex");
  for (const [file, text] of Object.entries(after))
    home.write(file, text.replace(/\b[\da-f]{64}\b/, key));
  home.write(`${COPY}/pkg/js/cli/main.js`, "");
  assert.match((await checkup(home, "gemini")).whyQuiet[0], /incomplete or out of date/);

  const { stdout } = await cli(home, ["install", "pi", "--yes"]);
  assert.match(stdout, /Codex: brought up to date.\n.*trust/);
  const settings = Object.keys(after).filter((file) => !file.startsWith(".local"));
  for (const file of settings) assert.doesNotMatch(home.read(file), /main\.js|js\/hosts/, file);
  for (const host of HOSTS) assert.deepEqual(planInstall(host).edits, []);
  assert.equal(JSON.parse(home.read(FILE)).hooks.Stop.length, 1);

  await cli(home, ["uninstall", "--yes"]);
  const left = [...Object.keys(after), COPY].filter((file) => existsSync(home.path(file)));
  assert.deepEqual(Object.fromEntries(left.map((file) => [file, home.read(file)])), before);
});

test("settings that come from another home folder need no change", async (context) => {
  const first = newHome(context);
  const hosts = [claudeCode, codex, pi, gemini, qwen];
  const edits = hosts.flatMap((host) => planInstall(host).edits);
  const second = newHome(context);
  for (const { file, after } of edits) second.write(file.slice(first.dir.length), after);
  for (const host of hosts) assert.deepEqual(planInstall(host).edits, []);
});

test("pi keeps one entry, with the person's filter", async (context) => {
  const home = newHome(context);
  const filtered = { source: `/Users/aki/${COPY}`, extensions: [] };
  home.write(".pi/agent/settings.json", { packages: [home.path(COPY), "npm:other", filtered] });
  await planInstall(pi).apply();
  const { packages } = JSON.parse(home.read(".pi/agent/settings.json"));
  assert.deepEqual(packages, ["npm:other", { ...filtered, source: `~/${COPY}` }]);
});

test("a ~ in an agent's variable is the home folder, and Qwen's time limit fits every version", async (context) => {
  const home = newHome(context);
  process.env.QWEN_HOME = "~/qwen";
  await planInstall(qwen).apply();
  assert.equal(JSON.parse(home.read("qwen/settings.json")).hooks.Stop[0].hooks[0].timeout, 10_000);
});

test("the copy stays until the last profile is uninstalled", async (context) => {
  const home = newHome(context);
  const [work, own] = ["~/work", "~/own"].map((it) => ({ env: { CLAUDE_CONFIG_DIR: it } }));
  for (const profile of [work, own]) await cli(home, ["install", "claude-code", "--yes"], profile);
  await cli(home, ["uninstall", "--yes"], work);
  assert.deepEqual(
    [COPY, "work"].map((it) => existsSync(home.path(it))),
    [true, false],
  );
  await cli(home, ["uninstall", "--yes"], own);
  assert.ok(!existsSync(home.path(COPY)));
});

test("an agent that is too old is named before the question", async (context) => {
  const home = newHome(context);
  home.write("bin/codex", "#!/bin/sh\necho codex-cli 0.99.0\n");
  home.write("qwen/package.json", { version: "0.9.1", bin: { qwen: "cli.js" } });
  home.write("qwen/cli.js", "");
  home.link("qwen", home.path("qwen/cli.js"));
  for (const file of ["bin/codex", "qwen/cli.js"]) chmodSync(home.path(file), 0o755);
  const { stdout } = await cli(home, ["install"]);
  assert.match(stdout, /needs Codex [\d.]+ or later, and this is 0\.99\.0\.\nInstall into Codex\?/);
  assert.match(stdout, /needs Qwen Code [\d.]+ or later, and this is 0\.9\.1\./);
});

test("Codex's trust in an older command does not count", async (context) => {
  const home = newHome(context);
  await planInstall(codex).apply();
  const key = JSON.stringify(`${home.path(".codex/hooks.json")}:stop:0:0`);
  home.write(".codex/config.toml", `[hooks.state.${key}]\ntrusted_hash = "sha256:00"\n`);
  assert.match(codex.install.whyQuiet()[0], /trusts an older command/);
});

test("the person is told when their own Codex hook will lose its trust", async (context) => {
  const home = newHome(context);
  home.write(".codex/hooks.json", `{ "hooks": { "SessionStart": [${THEIRS}] } }`);
  await planInstall(codex).apply();
  const settings = JSON.parse(home.read(".codex/hooks.json"));
  settings.hooks.Stop.push(JSON.parse(THEIRS));
  home.write(".codex/hooks.json", settings);
  const { stdout } = await cli(home, ["uninstall", "codex"]);
  assert.deepEqual(stdout.match(/Your own \w+ hook moves up/g), ["Your own Stop hook moves up"]);
});

test("our hooks join the person's in Codex's config.toml", async (context) => {
  const theirs = '[[hooks.Stop]]\nhooks = [{ type = "command", command = "say 完了" }]\n';
  for (const before of [theirs, theirs.trim(), `\uFEFF${theirs.replaceAll("\n", "\r\n")}`]) {
    const home = newHome(context);
    await planInstall(codex).apply();
    home.write(".codex/config.toml", before);
    await planInstall(codex).apply();
    assert.ok(!existsSync(home.path(".codex/hooks.json")));
    assert.equal(home.read(".codex/config.toml").match(/\[\[hooks\./g).length, 6);
    assert.deepEqual(planInstall(codex).edits, []);
    await planUninstall(codex).apply();
    assert.equal(home.read(".codex/config.toml"), before);
  }
});

test("task tools are turned on in each way of writing the settings", async (context) => {
  for (const [host, file, text] of [
    [claudeCode, FILE, '{ "env": { "A": "1" } }'],
    [gemini, ".gemini/settings.json", ""],
    [qwen, ".qwen/settings.json", '{ "tools": { "todoWrite": { "enabled": false } } }'],
    [codex, ".codex/config.toml", 'model = "a"'],
    [codex, ".codex/config.toml", "tools.update_plan.enabled = false\n"],
    [codex, ".codex/config.toml", "[tools.update_plan]\r\nenabled = false\r\n"],
    [codex, ".codex/config.toml", "[tools.update_plan]\n[other]\nenabled = false\n"],
  ]) {
    newHome(context).write(file, text);
    assert.equal(host.install.whyQuiet().length, 1);
    await planTaskTools(host).apply();
    assert.deepEqual(host.install.whyQuiet(), []);
  }
});

test("task tools and the command need their own yes, and a foreign command stays", async (context) => {
  const home = newHome(context);
  const command = ".local/bin/shouldertap";
  await cli(home, ["install", "qwen", "--yes"]);
  assert.ok(!existsSync(home.path(command)) && qwen.install.taskTools());

  const { stdout } = await cli(home, ["install", "gemini"], { input: "y\ny\ny\n" });
  assert.match(stdout, /its task tools are on[^]*bin is not on your PATH/);
  assert.match(await home.run(home.path(command), ["--version"]), /^\d+\.\d+/);
  await cli(home, ["uninstall", "--yes"]);
  assert.ok(!existsSync(home.path(command)));

  home.write(command, "mine");
  const again = await cli(home, ["install", "qwen", "--yes", "--task-tools", "--add-to-path"]);
  assert.match(again.stdout, /its task tools are on[^]*did not write it/);
  await cli(home, ["uninstall", "--yes"]);
  assert.equal(home.read(command), "mine");
});

test("doctor runs the hook, leaves no trace, and names the cause of a failure", async (context) => {
  const home = newHome(context);
  home.write(SETTINGS, {});
  await cli(home, ["install", "qwen", "--yes", "--task-tools"]);
  const { whyQuiet } = await checkup(home, "qwen");
  assert.deepEqual(whyQuiet, ["It has not run yet. Restart Qwen Code."]);
  assert.ok(!existsSync(home.path(".local/state/shouldertap/logs")));
  rmSync(home.path(`${COPY}/pkg/js/cli/hook.js`));
  assert.match(
    (await checkup(home, "qwen")).whyQuiet[0],
    /hook fails: Cannot find module.*hook\.js/,
  );
});

test("the plugin has the hooks that install adds, and runs them through the launcher", async (context) => {
  const home = newHome(context);
  const root = fileURLToPath(new URL("../../..", import.meta.url));
  const { hooks } = JSON.parse(readFileSync(`${root}.claude-plugin/plugin.json`, "utf8"));
  const found = Object.entries(hooks).flatMap(([event, groups]) =>
    groups.map((it) => [event, it.matcher ?? "", it.hooks[0].command.includes("--checks")]),
  );
  const wanted = entriesOf(claudeCode.install.probe.hooks).map((it) => [
    it.event,
    it.matcher,
    it.isForChecks,
  ]);
  assert.deepEqual(found.sort(), wanted.sort());
  const input = JSON.stringify({ session_id: "a", hook_event_name: "UserPromptSubmit" });
  const options = { input, env: { CLAUDE_PLUGIN_ROOT: root } };
  await home.run("/bin/sh", ["-c", hooks.UserPromptSubmit[0].hooks[0].command], options);
  assert.ok((await checkup(home, "claude-code")).lastRun);
});
