// The model here is scripted: a command that finds one rule wherever "pnpm" is said.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { RULE, ruleFinder, writeConversations } from "../../agents/support/repeated-rule.mjs";
import { answerTo, checkup, CLI, cli, load, newHome, SETTINGS } from "./support.mjs";

const { projectState } = await load("runtime/projects.js");
const BACKGROUND = fileURLToPath(new URL("../runtime/background.js", `file://${CLI}`));

function withAgent(context, settings, conversations) {
  const home = newHome(context, settings);
  writeConversations(home, conversations);
  const script = `const { appendFileSync, readFileSync } = require("node:fs");
    if (process.argv[2] === "--version") process.exit();
    appendFileSync(process.env.HOME + "/calls", process.env.SHOULDERTAP_OFF + "\\n");
    console.log((${ruleFinder})(readFileSync(0, "utf8"), ${JSON.stringify(RULE)}));`;
  home.write("bin/claude", `#!${process.execPath}\n${script}`);
  chmodSync(home.path("bin/claude"), 0o755);
  return home;
}

const stop = (home, host = "claude-code") =>
  answerTo(host, { hook_event_name: "Stop", cwd: home.project });

/** What the person is shown once the background has done its work. */
async function shown(home, host = "claude-code") {
  await home.run("node", [BACKGROUND, host, home.project]);
  return stop(home, host);
}

function letDaysPass(home, days) {
  const name = projectState(home.project, "past.jsonl").slice(home.dir.length);
  const earlier = (time) => time - days * 24 * 60 * 60 * 1000;
  home.write(name, home.read(name).replace(/(?<="time":)\d+/g, earlier));
}

test("with consent, learn runs once, and its rule is a hint for the person, once", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 3);
  const { systemMessage, ...forTheModel } = await shown(home);
  assert.ok(systemMessage.includes(RULE));
  assert.deepEqual(forTheModel, {});
  assert.ok(!existsSync(home.path("project/CLAUDE.md")));
  letDaysPass(home, 2);
  assert.equal(await shown(home), undefined);
  assert.equal(home.read("calls"), "1\n", "the agent's own hooks are told to do nothing");
  assert.equal((await checkup(home, "claude-code")).did.hint, 1);

  await home.run("/bin/sh", ["-c", /`(.*)`/.exec(systemMessage)[1]]);
  const memory = readdirSync(home.project).find((name) => name.endsWith(".md"));
  assert.ok(home.read(`project/${memory}`).includes(RULE));
});

test("without consent nothing is sent, and a rare line counts the conversations", async (context) => {
  const home = withAgent(context, {}, 9);
  assert.equal(await shown(home), undefined);
  writeConversations(home, 10);
  assert.match((await shown(home)).systemMessage, /10 conversations are new.* learn`/);
  letDaysPass(home, 6);
  assert.equal(await shown(home), undefined);
  letDaysPass(home, 2);
  home.env.LANG = "ja_JP.UTF-8";
  assert.match((await shown(home)).systemMessage, /新しい会話が 10 件/);
  assert.ok(!existsSync(home.path("calls")));
  assert.deepEqual(readdirSync(home.project), []);
});

test("consent for one host sends nothing through another", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 10);
  assert.match((await shown(home, "codex")).systemMessage, /10 conversations/);
  assert.ok(!existsSync(home.path("calls")));
});

test("an unjudged suggestion is never a hint", async (context) => {
  const home = withAgent(context, {}, 10);
  const { suggestions } = JSON.parse((await cli(home, ["learn", "--json"])).stdout);
  assert.ok(suggestions.length > 0 && suggestions.every(({ judged }) => !judged));
  assert.equal(await shown(home), undefined);
});

test(
  "a hook starts the search, and a hint that was declined meanwhile is dropped",
  { timeout: 120_000 },
  async (context) => {
    const home = withAgent(context, {}, 3);
    const learnt = await cli(home, ["learn", "--json", "--yes", "--agent", "claude"]);
    const notice = projectState(home.project, "notice.json");
    assert.equal(await stop(home), undefined);
    while (!existsSync(notice) || existsSync(`${notice}.lock`)) {
      await pause(50, undefined, { signal: context.signal });
    }
    await cli(home, ["hint", "--dismiss", JSON.parse(learnt.stdout).suggestions[0].id]);
    assert.equal(await shown(home), undefined);
  },
);

test("a failing agent is logged, and not asked again that day", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 3);
  home.write("bin/claude", '#!/bin/sh\necho 1 >> "$HOME/calls"; echo "Not logged in" >&2; exit 1');
  assert.equal(await shown(home), undefined);
  rmSync(home.path("project/.shouldertap"), { recursive: true });
  assert.equal(await shown(home), undefined);
  assert.equal(home.read("calls"), "1\n");
  assert.match((await checkup(home, "claude-code")).lastError.detail, /Not logged in/);
});

const judge = (home) => cli(home, ["learn", "--json", "--yes", "--agent", "claude"]);
const stopIn = (cwd) => answerTo("claude-code", { hook_event_name: "Stop", cwd });

/** The files that git makes for a linked worktree of the project. */
function addWorktree(home, name) {
  home.write(`project/.git/worktrees/${name}/commondir`, "../..\n");
  home.write(`project/.git/worktrees/${name}/gitdir`, `${home.path(name)}/.git\n`);
  home.write(`${name}/.git`, `gitdir: ${home.project}/.git/worktrees/${name}\n`);
  return home.path(name);
}

test("all worktrees share one hint, also where each was recorded by itself", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 3);
  const side = addWorktree(home, "side");
  await home.run("node", [BACKGROUND, "claude-code", home.project]);
  assert.ok((await stopIn(side)).systemMessage.includes(RULE));
  letDaysPass(home, 2);
  assert.equal(await shown(home), undefined);

  // As earlier releases left it.
  home.write(projectState(side, "looked").slice(home.dir.length), side);
  renameSync(projectState(home.project, "past.jsonl"), projectState(side, "past.jsonl"));
  assert.equal(await shown(home), undefined);
  rmSync(projectState(side, "past.jsonl"));
  assert.ok((await shown(home)).systemMessage.includes(RULE));
});

for (const [change, file, text] of [
  ["the rule is written into memory", "project/CLAUDE.md", `- ${RULE}\n`],
  ["the rule is written into global memory", ".claude/CLAUDE.md", `- ${RULE}\n`],
  ["a personal decision is made", "project/.shouldertap/decisions.local.json", "{}"],
]) {
  test(`a waiting hint is dropped when ${change}`, async (context) => {
    const home = withAgent(context, {}, 3);
    await judge(home);
    await home.run("node", [BACKGROUND, "claude-code", home.project]);
    assert.ok(existsSync(projectState(home.project, "notice.json")));
    home.write(file, text);
    const { takeNotice } = await load("runtime/notices.js");
    // `true` stands in for Node, so that no search outlives the test.
    assert.equal(await takeNotice("codex", home.project, { hints: true }, "/bin/true"), undefined);
  });
}

test("a rule that the work tree's memory holds is no hint there", async (context) => {
  const home = withAgent(context, {}, 3);
  const side = addWorktree(home, "side");
  await judge(home);
  home.write("side/CLAUDE.md", `- ${RULE}\n`);
  await home.run("node", [BACKGROUND, "claude-code", side]);
  assert.equal(await stopIn(side), undefined);
  assert.ok((await shown(home)).systemMessage.includes(RULE));
});

test("a rule that the person's global memory holds is no hint", async (context) => {
  const home = withAgent(context, {}, 3);
  await judge(home);
  home.write(".claude/CLAUDE.md", `- ${RULE}\n`);
  assert.equal(await shown(home), undefined);
});

test("an agent above several repositories sends none of their words", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 0);
  for (const name of ["one", "two", "three"]) {
    home.write(`project/${name}/.git/HEAD`, "");
    writeConversations({ project: `${home.project}/${name}`, write: home.write.bind(home) }, 4);
  }
  assert.equal(await shown(home), undefined);
  assert.ok(!existsSync(home.path("calls")));
  await home.run("node", [BACKGROUND, "claude-code", home.path("project/one")]);
  assert.equal(home.read("calls"), "1\n");
});

const WITHDRAWALS = {
  "taking back consent": (home) => home.write(SETTINGS, { learnInBackground: false }),
  "turning hints off": (home) => home.write(SETTINGS, { learnInBackground: true, hints: false }),
  "breaking the settings": (home) => home.write(SETTINGS, "{"),
  uninstalling: (home) => cli(home, ["uninstall", "--yes"]),
};

for (const [name, withdraw] of Object.entries(WITHDRAWALS)) {
  test(`${name} ends a background run's wait`, { timeout: 120_000 }, async (context) => {
    const home = withAgent(context, { learnInBackground: true }, 3);
    await cli(home, ["install", "claude-code", "--yes"]);
    home.write("bin/claude", '#!/bin/sh\necho $$ > "$HOME/calls"; exec /bin/sleep 600');
    const run = home.run("node", [BACKGROUND, "claude-code", home.project]);
    while (!existsSync(home.path("calls"))) await pause(50, undefined, { signal: context.signal });
    await withdraw(home);
    await run;
    assert.ok(!existsSync(projectState(home.project, "notice.json")));
    assert.equal(existsSync(home.path(".local/state/shouldertap")), name !== "uninstalling");
  });
}

test("a background run reads the consent before each prompt", async (context) => {
  const { Consent } = await load("runtime/consent.js");
  const receipt = ".local/state/shouldertap/installed/claude-code.json";
  // Run by itself, `learn` has no parent that watches. An unreadable answer is asked for again.
  async function promptsIfTheFirst(does) {
    const home = withAgent(context, { learnInBackground: true }, 3);
    home.write(receipt, "{}");
    home.write("bin/claude", `#!/bin/sh\necho 1 >> "$HOME/calls"; ${does}; echo Pardon?`);
    const env = new Consent("claude-code").variables;
    await cli(home, ["learn", "--json", "--yes", "--agent", "claude"], { env });
    return home.read("calls").trim().split("\n").length;
  }
  assert.equal(await promptsIfTheFirst("true"), 2);
  assert.equal(await promptsIfTheFirst(`echo {} > "$HOME/${SETTINGS}"`), 1);
  assert.equal(await promptsIfTheFirst(`/bin/rm "$HOME/${receipt}"`), 1);
});

test("the installed copy learns nothing through an agent that it was taken out of", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 3);
  await cli(home, ["install", "claude-code", "codex", "--yes"]);
  await cli(home, ["uninstall", "claude-code", "--yes"]);
  const copy = home.path(".local/share/shouldertap/pkg/js/runtime/background.js");
  await home.run("node", [copy, "claude-code", home.project]);
  assert.ok(!existsSync(home.path("calls")));
  await cli(home, ["install", "claude-code", "--yes"]);
  await home.run("node", [copy, "claude-code", home.project]);
  assert.equal(home.read("calls"), "1\n");
});

test("projects with Japanese names of one length have their own state", () => {
  assert.notEqual(projectState("/work/請求", "x"), projectState("/work/在庫", "x"));
});
