// What holds for every host with command hooks.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { openProject } from "../../../pkg/js/node/index.js";
import { NO_SYSTEM_NODE } from "./hook-line.mjs";
import { RULE, SAID_AGAIN, sayInScript, sayOnScreen } from "./repeated-rule.mjs";
import { count, planning, startHost, TASKS } from "./story.mjs";

export const IDLE = "Many tasks are open, and none has been updated for a while.";
export const PERSON = "A user message has arrived since the task list was last updated.";
export const SUB_AGENT = "A sub-agent has returned since the task list was last updated.";
export const COMPACTED = "The earlier conversation was summarized";
export const STOPPED = "The turn ended with work left on the task list.";

/** The places in `requests`, from 1, where `words` stand once more than in the one before. */
export const addedAt = (requests, words) =>
  requests.flatMap(({ text }, at) =>
    count(text, words) > count(requests[at - 1]?.text ?? "", words) ? [at + 1] : [],
  );

const withoutCacheMarks = (value) =>
  JSON.stringify(value, (key, it) => (key === "cache_control" ? undefined : it));

/** Each request starts with the one before, so the prompt cache holds. */
export function assertAppendOnly(requests) {
  requests.slice(1).forEach(({ messages }, at) => {
    const before = requests[at].messages;
    assert.equal(withoutCacheMarks(messages.slice(0, before.length)), withoutCacheMarks(before));
  });
}

export const installedCli = (home) => home.path(".local/share/shouldertap/pkg/js/cli/main.js");

export async function checkup(home, name) {
  const { hosts } = JSON.parse(await home.run("node", [installedCli(home), "doctor", "--json"]));
  return hosts.find(({ host }) => host === name);
}

/** After the story: nothing failed, nothing is in the way, and the project got no file of ours. */
export async function assertHealthy(home, name) {
  const { installed, lastRun, lastError, whyQuiet } = await checkup(home, name);
  assert.deepEqual(
    { installed, lastError, whyQuiet },
    { installed: true, lastError: null, whyQuiet: [] },
  );
  assert.ok(lastRun);
  assert.ok(!readdirSync(home.project).includes(".shouldertap"));
}

/** `delegate` is the host's call of a sub-agent, where the test can make one. */
export function testMoments(driver, delegate) {
  async function play(context, replies, ...prompts) {
    const { home, model, queue } = await startHost(context, driver, { installed: true });
    queue.push(planning(driver), ...replies((step) => ({ calls: [driver.idle(step, home)] })));
    for (const [turn, prompt] of prompts.entries())
      await driver.say(home, prompt, { resume: turn > 0 });
    return model.requests.filter(({ kind, text }) => kind === "main" && text.includes(prompts[0]));
  }

  test(`${driver.title} is reminded when the person speaks after idle steps`, async (context) => {
    const requests = await play(context, (idle) => [idle(1)], "Fix the shop.", "And?", "Well?");
    assert.deepEqual(addedAt(requests, PERSON), [requests.length - 1]);
  });

  if (!delegate) return;
  test(`${driver.title} is reminded when a sub-agent returns`, async (context) => {
    const replies = (idle) => [idle(1), idle(2), { calls: [delegate] }];
    const requests = await play(context, replies, "Fix the shop.");
    assert.deepEqual(addedAt(requests, SUB_AGENT), [requests.length]);
  });
}

/** Leaves the home a PATH with the system's programs and the agent, but no `node`. */
function hideNode(home, program) {
  const agent = realpathSync(home.path(`bin/${program}`));
  if (agent.endsWith(".js")) {
    rmSync(home.path(`bin/${program}`));
    writeScript(home, `bin/${program}`, `exec "${process.execPath}" "${agent}" "$@"`);
  }
  for (const folder of ["/usr/bin", "/bin"]) {
    for (const name of readdirSync(folder)) {
      const isWanted = name !== "node" && existsSync(`${folder}/${name}`);
      if (isWanted && !existsSync(home.path(`bin/${name}`))) home.link(name, `${folder}/${name}`);
    }
  }
  Object.assign(home.env, NO_SYSTEM_NODE, { PATH: home.path("bin") });
  // A login shell sets PATH anew.
  home.write(".profile", `PATH="${home.env.PATH}"\n`);
}

function writeScript(home, path, line) {
  home.write(path, `#!/bin/sh\n${line}\n`);
  chmodSync(home.path(path), 0o755);
}

export function testNodeChanges(driver, program = driver.name) {
  test(`${driver.title} keeps its hooks when Node moves, and is undisturbed without`, async (context) => {
    const settings = { stopGuard: true };
    const { home, model, queue } = await startHost(context, driver, { installed: true, settings });
    hideNode(home, program);
    home.write(".local/share/shouldertap/launcher/node-path", "/gone/node\n");
    writeScript(home, ".nvm/versions/node/v24.0.0/bin/node", `exec "${process.execPath}" "$@"`);

    for (const gone of [undefined, ".nvm", ".local/share/shouldertap"]) {
      if (gone) rmSync(home.path(gone), { recursive: true });
      model.requests.length = 0;
      queue.push(planning(driver));
      const printed = await driver.say(home, "Fix the shop.", {});
      const last = model.requests.findLast(({ kind }) => kind === "main");
      assert.ok(last.text.includes(TASKS[2].subject), "the task tool ran");
      assert.equal(last.text.includes(STOPPED), !gone);
      const complaints = /.{0,60}(run\.sh|no Node|hook (error|failed)|execution blocked).{0,60}/gi;
      if (gone) assert.deepEqual((printed + last.text).match(complaints), null);
    }
  });
}

export function testStopGuard(driver) {
  test(`${driver.title} is sent on once when the stop guard is on`, async (context) => {
    const settings = { stopGuard: true };
    const { home, model, queue } = await startHost(context, driver, { installed: true, settings });
    queue.push(planning(driver));
    await driver.say(home, "Fix the shop.", {});
    const requests = model.requests.filter(({ kind }) => kind === "main");
    assert.deepEqual(addedAt(requests, STOPPED), [requests.length]);
    assert.ok(JSON.stringify(requests.at(-1).messages.slice(-2)).includes(TASKS[2].subject));
  });
}

/** Waits until the search in the background has indexed the project's rules. */
export async function rulesAreKnown(home, signal) {
  const names = () => readdirSync(home.path(".local/state/shouldertap"), { recursive: true });
  const has = (file) => names().some((name) => name.endsWith(file));
  while (!has("known-rules.json") || has("notice.json.lock")) {
    await pause(200, undefined, { signal });
  }
}

export function testHint(driver) {
  test(
    `${driver.title} shows a hint when its rule is said on a screen, and never to the model`,
    { timeout: 300_000 },
    async (context) => {
      const { home, model } = await startHost(context, driver, { installed: true });
      const project = openProject(home.project, { llm: () => `HINT: Keep it?\nRULE: ${RULE}` });
      await project.onSummaryRefreshed("Again and again, the person asked for pnpm and not npm.");
      project.save();
      project.dispose();

      await driver.say(home, "Hello.", {});
      await rulesAreKnown(home, context.signal);
      await sayInScript(driver, home, SAID_AGAIN);
      assert.equal((await checkup(home, driver.name)).did.hint, undefined);
      const printed = await sayOnScreen(driver, home, SAID_AGAIN, context.signal);
      assert.match(printed.replace(/\s/g, ""), /saidthisagain:“Usepnpm,nevernpm\.”/);
      assert.ok(model.requests.every(({ text }) => !text.includes(RULE)));
      assert.match(await home.run("node", [installedCli(home), "save"]), /\+ - Use pnpm/);
    },
  );
}
