// Which conversations are a repository's, above all once their folder is gone.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { askAboutFolders } from "../../../pkg/js/cli/conversations.js";
import { conversationsIn, findTranscripts } from "../../../pkg/js/node/transcripts.js";
import { noteWorkTree } from "../../../pkg/js/runtime/projects.js";
import { temporaryFolder, write } from "./support.mjs";

const top = temporaryFolder();
const app = join(top, "app");
const ORIGIN = "git@example.com:team/app.git";

let homes = 0;
function newHome() {
  for (const name of Object.keys(process.env)) if (name !== "PATH") delete process.env[name];
  return (process.env.HOME = process.env.USERPROFILE = join(top, `home${++homes}`));
}

const git = (folder, line) =>
  execFileSync("git", `-c user.name=Test -c user.email=test@example.com ${line}`.split(" "), {
    cwd: join(top, folder),
    encoding: "utf8",
    stdio: "pipe",
  });

newHome();
git("", "init -b main app");
git("app", `remote add origin ${ORIGIN}`);
git("app", "commit --allow-empty -m Start");
const start = git("app", "rev-parse HEAD").trim();
git("", "clone app app-fork");
git("app-fork", "checkout -b export");
const inFork = git("app-fork", "commit --allow-empty -m Theirs");
rmSync(join(top, "app-fork"), { recursive: true });
git("app", "worktree add -b export ../trees/one");
const inWorktree = git("trees/one", "commit --allow-empty -m Ours");
git("app", "worktree remove ../trees/one");

function claudeCode(name, folder, { output = "", ...fields } = {}) {
  const cwd = join(top, folder);
  const file = join(process.env.HOME, ".claude/projects", cwd.replace(/\W/g, "-"), `${name}.jsonl`);
  const result = { type: "tool_result", content: output };
  return write(file, [{ type: "user", cwd, message: { content: [result] }, ...fields }]);
}

const rollout = (name, records) =>
  write(join(process.env.HOME, ".codex/sessions", `rollout-${name}.jsonl`), records);

const codex = (name, folder, fields) =>
  rollout(name, [{ type: "session_meta", payload: { cwd: join(top, folder), ...fields } }]);

const found = async (options, folder = app) =>
  (await findTranscripts(folder, options))
    .map((file) => basename(file, ".jsonl").replace("rollout-", ""))
    .sort();

test("a removed worktree is known by its remote, its commits or a hook that ran there", async () => {
  newHome();
  claudeCode("commit", "trees/one", { gitBranch: "export", output: inWorktree });
  claudeCode("same-branch", "trees/one", { gitBranch: "export" });
  codex("remote", "far/away", { git: { repository_url: "https://example.com/Team/app" } });
  noteWorkTree({ main: app, workTree: join(top, "seen") });
  claudeCode("hook", "seen/src");
  claudeCode("inside", "app/.worktrees/two");
  const ask = () => assert.fail("there is no doubt");
  const all = ["commit", "hook", "inside", "remote", "same-branch"];
  assert.deepEqual([await found({ ask }), await found()], [all, all]);
});

test("a fork, a nested clone or a neighbour is not taken in, whatever it shares", async () => {
  newHome();
  const theirs = { repository_url: "git@example.com:else/app.git", commit_hash: start };
  codex("fork", "app-fork", { git: { ...theirs, branch: "export" } });
  codex("nested", "app/vendor/lib", { git: theirs });
  claudeCode("fork", "app-fork", { gitBranch: "export", output: `${inFork}${start} Start` });
  claudeCode("next-door", "site", { gitBranch: "blog", output: inWorktree });
  claudeCode("pushed", "app/lib", { output: "To example.com:else/lib.git\n * [new branch]" });
  assert.deepEqual(await found(), []);
});

test("a folder in doubt is asked about once, and no other folder is", async () => {
  newHome();
  for (const name of ["app-a", "app-b", "app-c", "diary"]) claudeCode(name, name);
  const questions = [];
  const answering = (...answers) => ({
    ask: askAboutFolders({ choose: async (it) => (questions.push(it), answers.shift()) }),
  });
  assert.deepEqual(await found(), []);
  assert.deepEqual(await found(answering("yes", undefined)), ["app-a"]);
  assert.deepEqual(await found(answering("no", "yes")), ["app-a", "app-c"]);
  assert.deepEqual(await found(answering()), ["app-a", "app-c"]);
  const asked = questions.map((it) => /app-(.) is gone, and had 1 conversation\./.exec(it)[1]);
  assert.deepEqual(asked, ["a", "b", "b", "c"]);
});

test("a folder far away is asked about if its files are this repository's", async () => {
  newHome();
  const paths = ["src/export.ts", "src/csv.ts"];
  for (const path of paths) write(join(app, path), "");
  const read = paths.map((path) => ({ file_path: join(top, "far/fix", path) }));
  claudeCode("files", "far/fix", { gitBranch: "fix", read });
  assert.deepEqual([await found(), await found({ ask: async () => true })], [[], ["files"]]);
});

test("a removed subfolder of a project without git is the project's", async () => {
  newHome();
  mkdirSync(join(top, "plain"));
  claudeCode("below", "plain/old");
  assert.deepEqual(await found({}, join(top, "plain")), ["below"]);
});

test("scripted runs are left out unless they are named", async () => {
  newHome();
  const scripted = [
    claudeCode("print", "app", { entrypoint: "sdk-cli" }),
    codex("nightly", "app", { source: "exec" }),
  ];
  claudeCode("desktop", "app", { entrypoint: "claude-desktop" });
  codex("editor", "app", { source: "vscode" });
  assert.deepEqual(await found(), ["desktop", "editor"]);
  assert.equal((await conversationsIn(scripted, app)).length, 2);
});

test("Codex's rollouts of bare items are found by their folder, or else by their remote", async () => {
  newHome();
  const header = { id: "old", timestamp: "2025-08-20T10:00:00.000Z" };
  const context = (text) => ({
    type: "message",
    role: "user",
    content: [
      { type: "input_text", text: `<environment_context>\n${text}\n</environment_context>` },
    ],
  });
  rollout("tag", [header, context(`  <cwd>${app}</cwd>`)]);
  rollout("line", [header, context(`Current working directory: ${app}`)]);
  rollout("remote", [{ ...header, git: { repository_url: ORIGIN } }]);
  rollout("other", [header, context(`<cwd>${top}</cwd>`)]);
  assert.deepEqual(await found(), ["line", "remote", "tag"]);
});

test("a name is the same in NFC and in NFD", async () => {
  for (const [onDisk, recorded] of [
    ["NFD", "NFC"],
    ["NFC", "NFD"],
  ]) {
    newHome();
    const folder = `${onDisk}/プロジェクト`;
    mkdirSync(join(top, folder, "データ").normalize(onDisk), { recursive: true });
    const name = claudeCode("said", `${folder}/データ`.normalize(recorded));
    const project = join(top, folder).normalize(onDisk);
    assert.deepEqual(await found({}, project), ["said"]);
    assert.equal((await conversationsIn([name], project))[0].folder, "データ".normalize(onDisk));
  }
});

test("an agent's folder that cannot be read is skipped, with a word", async () => {
  const locked = join(newHome(), ".gemini");
  claudeCode("readable", "app");
  mkdirSync(locked, { mode: 0 });
  chmodSync(top, 0o755);
  // Nothing is locked for root.
  const user = process.geteuid();
  if (user === 0) process.seteuid(65534);
  try {
    const warnings = [];
    assert.deepEqual(await found({ onWarning: (it) => warnings.push(it) }), ["readable"]);
    assert.deepEqual(warnings, [`${join(locked, "tmp")}: permission denied`]);
  } finally {
    process.seteuid(user);
    chmodSync(locked, 0o700);
  }
});
