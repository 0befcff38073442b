// One private state for a repository, and what format 2 left in it. Every model here is scripted.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { Learner } from "shouldertap/learn";
import { openProject } from "shouldertap/node";
import { folderWith } from "./folders.mjs";
import { HINT, OTHER_SENTENCE, RULE, SUMMARY } from "./scripted.mjs";

const FORMAT_2 = JSON.parse(readFileSync(new URL("../../golden/v2/folder.json", import.meta.url)));
const PRIVATE = ["state.json", "decisions.local.json", "summary.md"];

function repositoryIn(context, files = {}) {
  const folder = folderWith(context, { "main/src/a.js": "", ...files });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (place, ...args) =>
    execFileSync("git", [...identity, ...args], {
      cwd: folder.path(place),
      stdio: "pipe",
    }).toString();
  git("main", "init");
  git("main", "add", "-A");
  git("main", "commit", "-m", "Start");
  return { ...folder, git };
}

const under = (place) =>
  Object.fromEntries(Object.entries(FORMAT_2).map(([name, text]) => [`${place}/${name}`, text]));

async function hintIn(root, reply = HINT) {
  const project = openProject(root, { llm: () => reply, hints: { cooldown: 0 } });
  const [message] = await project.onSummaryRefreshed(`${SUMMARY} ${reply.length}`);
  return { project, id: message?.hint.id };
}

async function decline(root, reply) {
  const { project, id } = await hintIn(root, reply);
  project.dismiss(id);
}

test("every worktree and subfolder shares one state", async (context) => {
  const { path, git } = repositoryIn(context);
  git("main", "worktree", "add", "../other");
  await decline(path("other/src"));
  for (const place of ["main", "main/src", "other"]) {
    assert.equal(openProject(path(place)).decisions()[0].rule, RULE);
  }
  git("main", "worktree", "remove", "../other");
  assert.equal(openProject(path("main")).decisions().length, 1);
});

test("a Never leaves git nothing to stage, and only its owner can read it", async (context) => {
  const { path, git } = repositoryIn(context);
  await decline(path("main"));
  assert.equal(git("main", "status", "--porcelain"), "");
  for (const name of PRIVATE)
    assert.equal(statSync(path(`main/.shouldertap/${name}`)).mode & 0o777, 0o600);
});

test("a teammate's Never neither conflicts with mine nor hides the rule from me", async (context) => {
  const { path, git } = repositoryIn(context);
  git(".", "clone", "main", "theirs");
  for (const [place, reply] of [
    ["main", HINT],
    ["theirs", OTHER_SENTENCE],
  ]) {
    await decline(path(place), reply);
    git(place, "add", "-A");
    git(place, "commit", "--allow-empty", "-m", place);
  }
  git("theirs", "pull", "--no-rebase", "--no-edit");
  assert.ok((await hintIn(path("theirs"), HINT)).id);
});

test("a saved rule cannot be dismissed while memory holds its line", async (context) => {
  const { root, write } = folderWith(context);
  const { project, id } = await hintIn(root);
  await project.accept(id);
  assert.throws(() => project.dismiss(id), { code: "INVALID_INPUT", message: /AGENTS\.md/ });
  assert.equal(project.decisions()[0].status, "accepted");
  write("AGENTS.md", "");
  project.dismiss(id);
  assert.equal(project.decisions()[0].status, "dismissed");
});

/** All that the recorded folder holds: decisions, paid answers, quotes, themes and the summary. */
async function assertWhole(root, { hasSummary = true } = {}) {
  const prompts = [];
  const project = openProject(root, {
    llm: ({ messages }) => (prompts.push(messages[1].content), "NONE"),
  });
  const decided = project.decisions().map(({ status, rule }) => `${status} ${rule}`);
  assert.ok(decided.includes("accepted Use pnpm.") && decided.includes("dismissed Sort imports."));
  const learner = await Learner.start(
    project,
    JSON.parse(FORMAT_2[".shouldertap/learn/notes.json"]),
  );
  assert.equal(learner.plan().prompts, 0);
  assert.deepEqual(
    (await learner.waiting(project)).map(({ rule }) => rule),
    ["Squash commits."],
  );
  const summary = "Changed the prices to integer cents again.";
  if (hasSummary) assert.equal(project.summary().text, summary);
  await project.onSummaryRefreshed(summary);
  await project.refreshHint();
  assert.match(prompts.at(-1), /Keep it a draft for now[^]*integer cents\. \(summaries: 2/);
  assert.doesNotMatch(prompts.at(-1), /staging/, "no model has seen that sentence");
}

test("a folder of format 2 opens whole, and its tracked decisions are never written", async (context) => {
  const { path, git } = repositoryIn(context, under("main"));
  await assertWhole(path("main"));
  await decline(path("main"), OTHER_SENTENCE);
  assert.equal(git("main", "diff", "--name-only"), ".shouldertap/.gitignore\n");
  assert.equal(git("main", "ls-files", "--others", "--exclude-standard"), "");
  for (const name of [...PRIVATE, "decisions.json"]) {
    assert.equal(statSync(path(`main/.shouldertap/${name}`)).mode & 0o777, 0o600);
  }
  assert.equal(openProject(path("main")).decisions().length, 3);
});

for (const hasState of [false, true]) {
  test(`a subfolder's state of format 2 joins ${hasState ? "the" : "an empty"} repository's`, async (context) => {
    const { path } = repositoryIn(context, under("main/app"));
    if (hasState) await decline(path("main"), OTHER_SENTENCE);
    await assertWhole(path("main/app"), { hasSummary: !hasState });
    assert.ok(!existsSync(path("main/app/.shouldertap/state.json")));
    mkdirSync(path("main/docs"));
    assert.equal(openProject(path("main/docs")).decisions().length, hasState ? 3 : 2);
  });
}
