// The model here is scripted: a command that finds one rule wherever "pnpm" is said.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { RULE, ruleFinder, writeConversations } from "../../agents/support/repeated-rule.mjs";
import { answerTo, checkup, CLI, cli, load, newHome } from "./support.mjs";

const { projectState } = await load("hosts/notices.js");
const BACKGROUND = fileURLToPath(new URL("../hosts/background.js", `file://${CLI}`));

function withAgent(context, settings, conversations) {
  const home = newHome(context, settings);
  writeConversations(home, conversations);
  const script = `const { appendFileSync, readFileSync } = require("node:fs");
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

test("projects with Japanese names of one length have their own state", () => {
  assert.notEqual(projectState("/work/請求", "x"), projectState("/work/在庫", "x"));
});
