// The model here is scripted: a command that finds one rule wherever "pnpm" is said.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import {
  RULE,
  ruleFinder,
  SAID_AGAIN,
  writeConversations,
} from "../../agents/support/repeated-rule.mjs";
import { answerTo, checkup, CLI, cli, load, newHome, SETTINGS } from "./support.mjs";

const { mark, pastOf, projectState, workTreesSeen } = await load("runtime/projects.js");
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

const HOSTS = { gemini: ["BeforeAgent", "AfterAgent"] };

/** What the end of a turn shows. No search is started, as it would outlive the test. */
async function turn(home, prompt, { host = "claude-code", cwd = home.project, ...more } = {}) {
  const [start, end] = HOSTS[host] ?? ["UserPromptSubmit", "Stop"];
  assert.equal(await answerTo(host, { hook_event_name: start, cwd, prompt, ...more }), undefined);
  if (existsSync(projectState(home.project, "looked"))) mark(home.project, "looked");
  return answerTo(host, { hook_event_name: end, cwd, ...more });
}

const search = (home, host = "claude-code", folder = home.project) =>
  home.run("node", [BACKGROUND, host, folder]);
const judge = (home) => cli(home, ["learn", "--json", "--yes", "--agent", "claude"]);

/** What the person is shown for saying the rule, once the background has done its work. */
async function shown(home, host = "claude-code") {
  await search(home, host);
  return turn(home, SAID_AGAIN, { host });
}

async function withKnownRule(context, conversations = 3) {
  const home = withAgent(context, {}, conversations);
  await judge(home);
  await search(home);
  return home;
}

function letDaysPass(home, days) {
  const name = projectState(home.project, "past.jsonl").slice(home.dir.length);
  const earlier = (time) => time - days * 24 * 60 * 60 * 1000;
  home.write(name, home.read(name).replace(/(?<="time":)\d+/g, earlier));
}

test("a learnt rule is shown when it is said again, at most once a day", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 3);
  await search(home);
  assert.equal(home.read("calls"), "1\n", "the agent's own hooks are told to do nothing");
  assert.equal(await turn(home, "Fix the cart."), undefined);
  const { systemMessage, ...forTheModel } = await turn(home, SAID_AGAIN);
  assert.match(systemMessage, /in 4 conversations: “Use pnpm, never npm.” .* to CLAUDE.md;/);
  assert.deepEqual(forTheModel, {});
  assert.ok(!existsSync(home.path("project/CLAUDE.md")));
  assert.equal(await turn(home, SAID_AGAIN, { session_id: "two" }), undefined);

  assert.match((await cli(home, ["later"])).stdout, /when you say it again/);
  letDaysPass(home, 2);
  assert.equal(await turn(home, "Fix the cart."), undefined);
  const again = (await turn(home, SAID_AGAIN, { session_id: "three" })).systemMessage;
  assert.match(again, /in 6 conversations/);
  assert.equal(home.read("calls"), "1\n");

  const saved = await home.run("/bin/sh", ["-c", /`!(.*?)`/.exec(again)[1]]);
  assert.equal(saved, `Saved to CLAUDE.md:\n  + - ${RULE}\n`);
  assert.equal(home.read("project/CLAUDE.md"), `- ${RULE}\n`);
  const twice = await cli(home, ["save"]);
  assert.equal(twice.status, 1);
  assert.match(twice.stderr, /no hint waits/);
  letDaysPass(home, 2);
  assert.equal(await turn(home, SAID_AGAIN), undefined);

  const stored = readdirSync(home.dir, { recursive: true }).filter((it) => /shouldertap/.test(it));
  const files = stored.filter((name) => statSync(home.path(name)).isFile());
  assert.deepEqual(
    files.filter((name) => home.read(name).includes("lodash")),
    [],
  );
});

test("a rule that was said once is a hint the second time, and never ends it", async (context) => {
  const home = await withKnownRule(context, 1);
  assert.equal(await turn(home, SAID_AGAIN, { session_id: "past-1" }), undefined);
  assert.match((await turn(home, SAID_AGAIN)).systemMessage, /in 2 conversations/);
  assert.match((await cli(home, ["never"])).stdout, /^Declined/);
  letDaysPass(home, 2);
  assert.equal(await turn(home, SAID_AGAIN), undefined);
  assert.ok(!existsSync(home.path("project/CLAUDE.md")));
});

test("save writes only what the hint named, and only while the hint is fresh", async (context) => {
  const home = await withKnownRule(context);
  await turn(home, SAID_AGAIN);
  const refusal = async () => (await cli(home, ["save"])).stderr;
  home.write("other/.git/HEAD", "");
  const elsewhere = `cd ../other && node '${CLI}' save 2>&1 || true`;
  assert.match(await home.run("/bin/sh", ["-c", elsewhere]), /no hint waits/);
  home.write("project/AGENTS.md", "- Be brief.\n");
  assert.match(await refusal(), /stale.*files that it named/);
  assert.equal(home.read("project/AGENTS.md"), "- Be brief.\n");
  rmSync(home.path("project/AGENTS.md"));
  const name = projectState(home.project, "shown.json").slice(home.dir.length);
  const hint = JSON.parse(home.read(name));
  home.write(name, JSON.stringify({ ...hint, time: 0 }));
  assert.match(await refusal(), /stale.*more than a day/);
  home.write(name, JSON.stringify(hint));
  assert.equal((await cli(home, ["hint", "--accept", hint.id])).status, 0);
  assert.match(await refusal(), /stale.*decided/);
});

test("a scripted run uses up no hint and no notice", async (context) => {
  const home = await withKnownRule(context);
  writeConversations(home, 13);
  await search(home);
  process.env.CLAUDE_CODE_ENTRYPOINT = "sdk-cli";
  assert.equal(await turn(home, SAID_AGAIN), undefined);
  delete process.env.CLAUDE_CODE_ENTRYPOINT;
  // Stand-ins that start the hook as the agents do.
  const script = `for (const hook_event_name of process.env.EVENTS.split(",")) {
    const input = JSON.stringify({ hook_event_name, session_id: "s", prompt: "${SAID_AGAIN}" });
    const args = [${JSON.stringify(CLI)}, "hook", require("path").basename(__filename)];
    process.stdout.write(require("child_process").execFileSync("node", args, { input }));
  }`;
  for (const [host, flag] of Object.entries({ codex: "exec", gemini: "-p", qwen: "-p" })) {
    home.write(host, script);
    home.env.EVENTS = `${HOSTS[host] ?? ["UserPromptSubmit", "Stop"]}`;
    assert.equal(await home.run("node", [home.path(host), flag, SAID_AGAIN]), "", host);
  }
  assert.deepEqual(pastOf(home.project), []);
  assert.ok(existsSync(projectState(home.project, "notice.json")));
  assert.match(await home.run("node", [home.path("codex")]), /in 4 conversations/);
});

test("the work trees in which an agent ran are recorded, also with hints off", async (context) => {
  const home = newHome(context);
  const side = addWorktree(home, "side");
  for (const cwd of [side, home.project, side]) await turn(home, "Hello.", { cwd });
  rmSync(side, { recursive: true });
  assert.deepEqual(workTreesSeen(home.project), [side, home.project]);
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
    const [index, lock] = ["known-rules.json", "notice.json.lock"].map((name) =>
      projectState(home.project, name),
    );
    assert.equal(await turn(home, "Hello."), undefined);
    while (!existsSync(index) || existsSync(lock)) {
      await pause(50, undefined, { signal: context.signal });
    }
    await cli(home, ["hint", "--dismiss", JSON.parse(learnt.stdout).suggestions[0].id]);
    assert.equal(await turn(home, SAID_AGAIN), undefined);
  },
);

test("a failing agent is logged, and not asked again the next day", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 3);
  const fails = 'echo 1 >> "$HOME/calls"; echo "Not logged in" >&2; exit 1';
  home.write("bin/claude", `#!/bin/sh\n[ "$1" = --version ] && exit; ${fails}`);
  assert.equal(await shown(home), undefined);
  rmSync(home.path("project/.shouldertap"), { recursive: true });
  letDaysPass(home, 1.5);
  assert.equal(await shown(home), undefined);
  assert.equal(home.read("calls"), "1\n");
  assert.match((await checkup(home, "claude-code")).lastError.detail, /Not logged in/);
});

const stopIn = (home, cwd) => turn(home, SAID_AGAIN, { cwd });

/** The files that git makes for a linked worktree of the project. */
function addWorktree(home, name) {
  home.write(`project/.git/worktrees/${name}/commondir`, "../..\n");
  home.write(`project/.git/worktrees/${name}/gitdir`, `${home.path(name)}/.git\n`);
  home.write(`${name}/.git`, `gitdir: ${home.project}/.git/worktrees/${name}\n`);
  return home.path(name);
}

test("all worktrees share one hint a day, also where each was recorded by itself", async (context) => {
  const home = withAgent(context, { learnInBackground: true }, 3);
  const side = addWorktree(home, "side");
  await home.run("node", [BACKGROUND, "claude-code", home.project]);
  assert.ok((await stopIn(home, side)).systemMessage.includes(RULE));
  assert.equal(await shown(home), undefined);

  // As earlier releases left it.
  home.write(projectState(side, "looked").slice(home.dir.length), side);
  renameSync(projectState(home.project, "past.jsonl"), projectState(side, "past.jsonl"));
  assert.equal(await shown(home), undefined);
  rmSync(projectState(side, "past.jsonl"));
  assert.ok((await shown(home)).systemMessage.includes(RULE));
});

test("a rule that was written down since the last search is no hint", async (context) => {
  const home = await withKnownRule(context);
  for (const file of ["project/CLAUDE.md", ".claude/CLAUDE.md"]) {
    home.write(file, `- ${RULE}\n`);
    assert.equal(await turn(home, SAID_AGAIN), undefined, file);
    rmSync(home.path(file));
  }
  assert.ok((await turn(home, SAID_AGAIN)).systemMessage.includes(RULE));
});

test("a rule that the work tree's memory holds is no hint there", async (context) => {
  const home = withAgent(context, {}, 3);
  const side = addWorktree(home, "side");
  await judge(home);
  home.write("side/CLAUDE.md", `- ${RULE}\n`);
  await home.run("node", [BACKGROUND, "claude-code", side]);
  assert.equal(await stopIn(home, side), undefined);
  assert.ok((await turn(home, SAID_AGAIN)).systemMessage.includes(RULE));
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
    home.write(
      "bin/claude",
      '#!/bin/sh\n[ "$1" = --version ] && exit; echo $$ > "$HOME/calls"; exec /bin/sleep 600',
    );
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
    home.write(
      "bin/claude",
      `#!/bin/sh\n[ "$1" = --version ] && exit; echo 1 >> "$HOME/calls"; ${does}; echo Pardon?`,
    );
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
