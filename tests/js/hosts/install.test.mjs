import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { test } from "node:test";
import { parse } from "jsonc-parser";
import { checkup, cli, load, newHome, SETTINGS } from "./support.mjs";

const { AGENTS: HOSTS } = await load("agents/table.js");
const { planInstall, planUninstall } = await load("runtime/install/plan.js");
const claudeCode = HOSTS.find(({ name }) => name === "claude-code");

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
    assert.match(dataOf(after).hooks.Stop.at(-1).hooks[0].command, /hook claude-code$/);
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

test("an install under another Node is brought up to date, not doubled", async (context) => {
  const home = newHome(context);
  await planInstall(claudeCode).apply();
  const fresh = home.read(FILE);
  home.write(FILE, fresh.replaceAll(process.execPath, "/gone/node"));
  await planInstall(claudeCode).apply();
  assert.deepEqual(JSON.parse(home.read(FILE)), JSON.parse(fresh));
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
