import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { temporaryFolder, write, zstdFrame } from "../transcripts/support.mjs";
import {
  answer,
  claudeCode,
  codex,
  compact,
  forgetful,
  jsonLines,
  plan,
  say,
  work,
} from "./transcripts.mjs";

const manifest = createRequire(import.meta.url)("shouldertap/package.json");
const bin = fileURLToPath(new URL(`../../../${manifest.bin.shouldertap}`, import.meta.url));
const cwd = temporaryFolder();

/** The machine's own transcripts stay out of reach. */
const run = (args, input, home = join(cwd, "empty")) =>
  spawnSync(process.execPath, [bin, ...args], {
    cwd,
    input,
    encoding: "utf8",
    env: { HOME: home, USERPROFILE: home },
  });

writeFileSync(join(cwd, "claude.jsonl"), `${jsonLines(claudeCode(forgetful))}{"cut`);
writeFileSync(join(cwd, "codex.jsonl"), jsonLines(codex(forgetful)));

test("prints the timeline, the open tasks, the cost and a total", () => {
  const { status, stdout, stderr } = run(["replay", "claude.jsonl", "codex.jsonl"]);
  assert.equal(status, 0);
  assert.match(stdout, /^ +1 {2}write +TodoWrite: 2 open$/m);
  assert.match(stdout, /^ +9 {2}REMINDER +8 idle, 2 open, \d+ characters$/m);
  assert.match(stdout, /2 tasks left open\n.*Write the exporter\n.*テストを書く/);
  assert.equal(stdout.match(/REMINDER/g).length, 4);
  assert.match(stdout, /Total: 2 files, 42 requests\n +reminders .*\n +4 .* 0\n$/);
  assert.equal(stderr, "shouldertap: claude.jsonl: line 64 skipped: not valid JSON\n");
});

test("--modes compares the two modes", () => {
  const { stdout } = run(["replay", "--modes", "claude.jsonl", "codex.jsonl"]);
  assert.match(stdout, /9 {2}REMINDER +sticky: 8 idle.*\n +9 {2}REMINDER +ephemeral: 8 idle/);
  assert.match(stdout, /Total: 2 files, 42 requests\n.*\n +sticky +4 .* 0\n +ephemeral +4 /);
});

test("it opens with the verdict, and a folder gets no timelines", () => {
  for (const name of ["a", "b", "c"]) {
    write(
      join(cwd, `stale/${name}.jsonl`),
      `${jsonLines(codex([...forgetful, say("And?"), answer("No.")]))}{"cut`,
    );
  }
  const { status, stdout, stderr } = run(["replay", "stale"]);
  const lines = stdout.split("\n");
  assert.equal(status, 0);
  assert.equal(lines[0], "3 of 3 conversations kept a task list.");
  assert.match(lines[1], /stale in 3 of 3 gaps .* lost at 0 compactions/);
  assert.match(
    lines[2],
    /^Timing version 1 .* 6 reminders and caught 3 of the 3: about \d+ tokens/,
  );
  assert.match(
    lines[3],
    /^Timing version 2 .* 3 reminders and caught 3 of the 3: about \d+ tokens/,
  );
  assert.match(lines[4], /worth installing here\? Yes\./);
  assert.match(stdout, /^ +1 +0 {2}.*a\.jsonl$/m);
  assert.doesNotMatch(stdout, /REMINDER/);
  assert.match(stderr, /^shouldertap: skipped 3 malformed lines.*\n$/);

  const listless = run(["replay", "-"], jsonLines(claudeCode([say("Go"), ...work(9)]))).stdout;
  assert.match(listless, /^0 of 1 conversation kept a task list\.\n.*here\? No\./);
});

test("--timing, or --rules, picks the version that the timeline follows", () => {
  const input = jsonLines(codex([...forgetful, say("And?"), answer("No.")]));
  const [{ rules, timeline, versions }] = JSON.parse(
    run(["replay", "--rules=2", "--json", "-"], input).stdout,
  );
  const sticky = timeline.filter(({ mode }) => mode === "sticky");
  assert.deepEqual([rules, ...sticky.map(({ reason }) => reason)], [2, "person-spoke"]);
  assert.equal(versions[1].reminders.length, 2);
  assert.match(run(["replay", "--timing=2", "-"], input).stdout, /22 +REMINDER +the person spoke/);
});

test("--json stays JSON when a file fails, and the other files are replayed", () => {
  const { status, stdout, stderr } = run(["replay", "--json", "--after=20", "gone", "codex.jsonl"]);
  const [gone, found] = JSON.parse(stdout);
  assert.equal(status, 1);
  assert.match(stderr, /gone: no such file/);
  assert.match(gone.error, /no such file/);
  assert.deepEqual([found.file, found.timeline.at(-1).request], ["codex.jsonl", 21]);
});

test("a folder is searched in depth, and what holds no conversation is left out", () => {
  write(join(cwd, "saved/a/packed.jsonl.zst"), zstdFrame(jsonLines(codex(forgetful))));
  write(join(cwd, "saved/b.jsonl"), [...claudeCode(forgetful)]);
  write(join(cwd, "saved/settings.json"), "{}");
  write(join(cwd, "saved/unanswered.jsonl"), [...claudeCode([say("Go")])]);
  write(join(cwd, "saved/only-summary.jsonl"), [...claudeCode([compact("So far."), say("Go")])]);
  const { status, stdout, stderr } = run(["replay", "--json", "saved"]);
  assert.deepEqual(
    JSON.parse(stdout).map(({ source, requests }) => `${source} ${requests}`),
    ["codex 21", "claude-code 21"],
  );
  assert.deepEqual([status, /left out 3 files/.test(stderr)], [0, true]);
  assert.equal(run(["replay", "saved/unanswered.jsonl", "codex.jsonl"]).status, 1);
});

test("a file that is named beside its folder counts once, and gets its timeline", () => {
  write(join(cwd, "twice/a.jsonl"), [...codex(forgetful)]);
  const { stdout } = run(["replay", "./twice/a.jsonl", "twice", "twice"]);
  assert.match(stdout, /^1 of 1 conversation .*^\.\/twice\/a\.jsonl, with timing version 1/ms);
});

test("a value that the tap refuses is named by its flag", () => {
  assert.match(run(["replay", "--after=-1", "codex.jsonl"]).stderr, /: --after must be/);
  assert.match(run(["replay", "--dialect", "x=Nope", "codex.jsonl"]).stderr, /: --dialect x /);
});

test("a packed transcript is told by its content", () => {
  const { stdout } = run(["replay", "--json", "-"], zstdFrame(jsonLines(codex(forgetful))));
  assert.equal(JSON.parse(stdout)[0].requests, 21);
});

test("with no path it finds this project's transcripts, or says that there are none", () => {
  const home = join(cwd, "home");
  const meta = { type: "session_meta", payload: { cwd } };
  const file = write(join(home, ".codex/sessions/rollout-1.jsonl"), [meta, ...codex(forgetful)]);
  assert.equal(JSON.parse(run(["replay", "--json"], "", home).stdout)[0].file, file);
  const { status, stdout, stderr } = run(["replay", "--json"]);
  assert.deepEqual([status, JSON.parse(stdout)], [1, []]);
  assert.match(stderr, /no transcripts found for/);
});

test("text from a file cannot drive the terminal", () => {
  const subject = "a\u001b]0;title\u0007\u009b2J\u202eb";
  const input = jsonLines(claudeCode([say("Go"), plan([subject, "pending"])]));
  for (const flags of [[], ["--json"]]) {
    const { stdout, stderr } = run(["replay", ...flags, "-", "\u001b[2J"], input);
    assert.match(stdout, /title/);
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /[\p{Cc}\p{Bidi_Control}]/u);
  }
});

test("a large file shows progress, a damaged one its first warnings, and a wrong one its cause", () => {
  const large = jsonLines(claudeCode([say("Go"), ...work(21, "x".repeat(1e6))]));
  assert.match(run(["replay", "-"], large).stderr, /20 MB read/);
  const { status, stderr } = run(["replay", "-"], "prose\n".repeat(100));
  assert.equal(status, 1);
  assert.match(stderr, /^.*no messages found: line 1 is not valid JSON\n$/);
  const damaged = jsonLines(claudeCode(forgetful)) + "prose\n".repeat(100);
  assert.match(
    run(["replay", "-"], damaged).stderr,
    /^(.*skipped: .*\n){20}.*80 more lines skipped\n$/,
  );
});

test("a link that leads nowhere is called that", () => {
  symlinkSync("moved.jsonl", join(cwd, "link.jsonl"));
  assert.match(run(["replay", "link.jsonl"]).stderr, /a link to moved.jsonl, which does not exist/);
});

test("bad arguments exit with 2 and name the cause", () => {
  for (const [args, cause] of [
    [[], /Usage/],
    [["reply"], /unknown command "reply"/],
    [["replay", "--afer", "3", "codex.jsonl"], /--afer/],
    [["replay", "--after", "soon", "codex.jsonl"], /--after takes a number/],
    [["replay", "--after", "0", "codex.jsonl"], /after/],
    [["replay", "--rules", "3", "codex.jsonl"], /--rules takes 1 or 2/],
    [["replay", "--dialect", "mine", "codex.jsonl"], /OWN=KNOWN/],
  ]) {
    const { status, stdout, stderr } = run(args);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
});

test("--help and --version", () => {
  assert.match(run(["--help"]).stdout, /replay \[PATH/);
  assert.match(run(["replay", "--help"]).stdout, /--cooldown/);
  assert.equal(run(["--version"]).stdout, `${manifest.version}\n`);
});
