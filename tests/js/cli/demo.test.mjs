// `shouldertap demo`: what it shows, and that the person's machine and the demo leave each other alone.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { project } from "../learn/project.mjs";

const bin = fileURLToPath(new URL("cli/main.js", import.meta.resolve("shouldertap")));
const skip = process.platform !== "linux";

/** Each file and folder, with the time of its last change if it is a file. */
const contentsOf = ({ root, path }) =>
  readdirSync(root, { recursive: true })
    .sort()
    .map((name) => [name, statSync(path(name)).isFile() && statSync(path(name)).mtimeMs]);

async function demo(it, args = [], env = {}) {
  // The input stays open, as under a CI runner.
  const options = { input: null, env: { TMPDIR: it.path("chats"), ...env } };
  const { status, stdout, stderr } = await it.run(["demo", ...args], options);
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout;
}

/** Runs the demo in a pseudo-terminal, and types each of `answers` when a question is open. */
async function atKeyboard(t, answers) {
  const { root, path } = project(t);
  const env = { PATH: process.env.PATH, HOME: path("home"), TMPDIR: path("chats"), TERM: "xterm" };
  const command = `stty cols 120 rows 24; exec "${process.execPath}" "${bin}" demo`;
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: root, env });
  t.after(() => child.kill());
  let [screen, answered] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (text) => {
    screen += text;
    // Each question hides the cursor.
    if (screen.split("\x1b[?25l").length - 1 > answered)
      child.stdin.write(answers[answered++] ?? "\x03");
  });
  const [status] = await once(child, "close");
  assert.deepEqual([...readdirSync(path("chats")), ...readdirSync(path("home"))], []);
  return { status, screen: stripVTControlCharacters(screen) };
}

test("without a terminal, it prints what learn and audit find in the sample", async (t) => {
  const shown = await demo(project(t));
  assert.match(shown, /made-up project[^]*Only the model is scripted/);
  assert.match(
    shown,
    /Use pnpm, not npm\.\n +Said in 3 conversations:\n +2026-03-24 +“pnpm please”/,
  );
  assert.match(shown, /日時は UTC で保存する。\n +Said in 2 conversations/);
  assert.match(shown, /Run the linter before every commit\.\n.*\n +Broken 4 of 8 times/);
  assert.match(shown, /Kept \(1\): “Open pull .*\nNeed judgement \(1\): “Keep error messages/);
  assert.match(shown, /In your own project.*\n +shouldertap learn .*\n +shouldertap audit /);
  assert.doesNotMatch(shown, /--accept|main\.js|shouldertap-demo/, "nothing leads to the sample");
});

test("the person's files, agents, variables and clock make no difference, and nothing is left", async (t) => {
  const rule = "- Use pnpm, not npm.\n";
  const agent = '#!/bin/sh\necho >"$0.ran"\n';
  const it = project(t, {
    ...Object.fromEntries(
      ["app", "app/tmp", "home/.claude"].map((at) => [`${at}/CLAUDE.md`, rule]),
    ),
    "home/.codex/AGENTS.md": rule,
    "home/.config/shouldertap/checks.toml": "not TOML",
    "bin/claude": agent,
    "bin/codex": agent,
    "clock.cjs": `const Real = Date;
      globalThis.Date = class extends Real {
        constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
        static now() { return Real.now() - 3000 * 86400000; }
      };`,
  });
  for (const name of ["claude", "codex"]) chmodSync(it.path(`bin/${name}`), 0o755);
  it.git("app", "init --quiet");
  it.ranIn("app", "mine", ["pnpm, I said."]);
  const before = contentsOf(it);
  const shown = await demo(it, [], {
    TMPDIR: it.path("app/tmp"),
    TZ: "Pacific/Honolulu",
    LC_ALL: "ja_JP.UTF-8",
    NODE_OPTIONS: `--require "${it.path("clock.cjs")}"`,
    CLAUDE_CONFIG_DIR: it.path("home/.claude"),
    CODEX_HOME: it.path("home/.codex"),
    GIT_DIR: it.path("app/.git"),
    SHOULDERTAP_CONSENT: '["codex",true]',
  });
  assert.equal(shown, await demo(project(t)));
  assert.deepEqual(contentsOf(it), before);
});

test("learn or audit runs one half, and another word is refused", async (t) => {
  const it = project(t);
  const [learn, audit] = [await demo(it, ["learn"]), await demo(it, ["audit"])];
  assert.deepEqual([/Said in 3/.test(learn), /Broken 4/.test(learn)], [true, false]);
  assert.deepEqual([/Said in 3/.test(audit), /Broken 4/.test(audit)], [false, true]);
  const { status, stderr } = await it.run(["demo", "replay"]);
  assert.equal(status, 2);
  assert.match(stderr, /demo takes learn or audit, not "replay"/);
});

test("a reader that stops early leaves no folder behind", async (t) => {
  const { start, path } = project(t);
  const { child, ended } = start(["demo"], { env: { TMPDIR: path("chats") } });
  ended.catch(() => {});
  child.stdout.destroy();
  await once(child, "close");
  assert.deepEqual(readdirSync(path("chats")), []);
});

test("at a terminal, a rule that is saved in learn is checked in audit", { skip }, async (t) => {
  const answers = [..."ysyq", ..."yyq"].map((key) => `${key}\r`);
  const { status, screen } = await atKeyboard(t, answers);
  assert.equal(status, 0, screen);
  assert.match(screen, /\+ - Use pnpm, not npm\.[^]*Saved to CLAUDE\.md/);
  assert.match(screen, /It is on[^]*Broken 3 times[^]*npm install date-fns/);
});

test("Ctrl-C ends it with 130, and removes its folder", { skip }, async (t) => {
  const { status, screen } = await atKeyboard(t, ["y\r", "\x03"]);
  assert.equal(status, 130);
  assert.doesNotMatch(screen, /shouldertap audit/);
});

test("the screens in both READMEs are the demo's real output", async (t) => {
  const shown = await demo(project(t));
  for (const page of ["README.md", "README.ja.md"]) {
    const text = readFileSync(new URL(`../../../${page}`, import.meta.url), "utf8");
    const screens = [...text.matchAll(/^```text\n([^]*?)^```/gm)].map(([, screen]) => screen);
    assert.equal(screens.length, 2, page);
    for (const screen of screens) assert.ok(shown.includes(screen), `${page}:\n${screen}`);
  }
});
