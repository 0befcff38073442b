import assert from "node:assert/strict";
import { test } from "node:test";
import { codex } from "./drivers/codex.mjs";
import { addedAt, assertAppendOnly, assertHealthy, checkup } from "./support/checks.mjs";
import { IDLE, testHint, testMoments, testNodeChanges, testStopGuard } from "./support/checks.mjs";
import { planning, playStory, startHost, TASKS } from "./support/story.mjs";

test("Codex alone never reminds, and loses the plan at a compaction", async (context) => {
  const { seen } = await playStory(context, codex, { installed: false });
  const lost = { listAfterCompaction: false, remindedAfterResume: false };
  assert.deepEqual(seen, { remindedAt: [], compactions: 1, ...lost });
});

test("Codex with shouldertap is reminded, and gets the plan back", async (context) => {
  const story = await playStory(context, codex, { installed: true });
  const kept = { listAfterCompaction: true, remindedAfterResume: true };
  assert.deepEqual(story.seen, { remindedAt: [8], compactions: 1, ...kept });
  assertAppendOnly(story.idle);
  assertAppendOnly([...story.compacted, ...story.resumed]);
  await assertHealthy(story.home, "codex");
});

test("Codex's parallel calls count as one request", async (context) => {
  const { home, model, queue } = await startHost(context, codex, { installed: true });
  const threeCalls = (_, step) => ({ calls: [1, 2, 3].map((at) => codex.idle(step * 3 + at)) });
  queue.push(planning(codex), ...Array.from({ length: 8 }, threeCalls));
  await codex.say(home, "Fix the shop.", {});
  assert.deepEqual(addedAt(model.requests.slice(1), IDLE), [8]);
});

test("Codex in code mode has its plan read from a script, and is reminded", async (context) => {
  const { home, model, queue } = await startHost(context, codex, { installed: true });
  const asScript = (calls) => ({
    script: calls
      .map(({ name, input }) => `await tools.${name}(${JSON.stringify(input)});`)
      .join(""),
  });
  const twoCalls = (_, step) => [codex.idle(step), codex.idle(-step)];
  queue.push(...[...codex.plan(TASKS), ...Array.from({ length: 8 }, twoCalls)].map(asScript));
  await codex.say(home, "Fix the shop.", { flags: ["--enable", "code_mode_only"] });
  assert.ok(!model.requests[0].tools.includes("update_plan"));
  assert.deepEqual(addedAt(model.requests.slice(1), IDLE), [8]);
});

test("Codex runs no hook before it is trusted, and the person is told so", async (context) => {
  const { home } = await startHost(context, codex);
  assert.match(await home.npx("install", "--yes"), /until you trust it/);
  await codex.say(home, "Hello.", {});
  const { lastRun, whyQuiet } = await checkup(home, "codex");
  assert.equal(lastRun, null);
  assert.match(whyQuiet.join(), /until you trust it/);
});

test("Codex finds our hooks beside the person's in config.toml, and doctor knows its trust", async (context) => {
  const { home } = await startHost(context, codex);
  const theirs = '[[hooks.Stop]]\nhooks = [{ type = "command", command = "true" }]\n';
  home.write(".codex/config.toml", `${home.read(".codex/config.toml")}\n${theirs}`);
  await home.npx("install", "--yes");
  await codex.afterInstall(home);
  assert.doesNotMatch(await codex.say(home, "Hello.", {}), /hooks\.json/);
  const { whyQuiet } = await checkup(home, "codex");
  assert.deepEqual(whyQuiet, ["The agent has written no task list."]);
});

testMoments(codex);
testNodeChanges(codex);
testStopGuard(codex);
testHint(codex);
