import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeCode } from "./drivers/claude-code.mjs";
import {
  addedAt,
  assertHealthy,
  COMPACTED,
  IDLE,
  testHint,
  testMoments,
  testNodeChanges,
  testStopGuard,
} from "./support/checks.mjs";
import { checkup, rulesAreKnown } from "./support/checks.mjs";
import {
  RULE,
  ruleFinder,
  SAID_AGAIN,
  sayOnScreen,
  writeConversations,
} from "./support/repeated-rule.mjs";
import { count, planning, playStory, startHost, TASKS } from "./support/story.mjs";

test("Claude Code alone reminds, and loses the list at a compaction", async (context) => {
  const { seen } = await playStory(context, claudeCode, { installed: false });
  assert.equal(seen.remindedAt.length, 1);
  assert.ok(seen.compactions > 0 && !seen.listAfterCompaction);
});

test("Claude Code with shouldertap gets the list back, and no second reminder", async (context) => {
  const story = await playStory(context, claudeCode, { installed: true });
  assert.equal(story.seen.remindedAt.length, 1);
  assert.deepEqual(addedAt(story.requests, IDLE), []);
  assert.ok(story.seen.listAfterCompaction);
  for (const { text } of [...story.compacted, ...story.resumed]) {
    assert.equal(count(text, COMPACTED), 1);
  }
  await assertHealthy(story.home, "claude-code");
});

test("Claude Code takes the package as a plugin", async (context) => {
  const { home, model, queue } = await startHost(context, claudeCode);
  // Only for the copy of the package, which is also a marketplace.
  await home.npx("install", "qwen", "--yes");
  const folder = home.path(".local/share/shouldertap");
  await home.run("claude", ["plugin", "validate", folder]);
  await home.run("claude", ["plugin", "marketplace", "add", folder]);
  await home.run("claude", ["plugin", "install", "shouldertap@shouldertap"]);
  queue.push(planning(claudeCode));
  await claudeCode.say(home, "Fix the shop.", {});
  await claudeCode.say(home, "/compact", { resume: true });
  await claudeCode.say(home, "Go on.", { resume: true });
  const { text } = model.requests.at(-1);
  assert.equal(count(text, COMPACTED), 1);
  assert.ok((await checkup(home, "claude-code")).installed);
  assert.ok(text.includes(`[pending] ${TASKS[2].subject}`));
});

test(
  "learn runs in the background through Claude Code, without our hooks",
  { timeout: 600_000 },
  async (context) => {
    const driver = { ...claudeCode, aside: ({ text }) => ruleFinder(text, RULE) };
    const settings = { learnInBackground: true };
    const { home, model } = await startHost(context, driver, { installed: true, settings });
    writeConversations(home, 3);
    await driver.say(home, "Hello.", {});
    await rulesAreKnown(home, context.signal);
    const printed = await sayOnScreen(driver, home, SAID_AGAIN, context.signal);
    assert.match(printed.replace(/\s/g, ""), /in4conversations:“Usepnpm,nevernpm\.”/);
    assert.equal(model.requests.filter(({ text }) => text.includes("See ticket 2")).length, 1);
    const { did } = await checkup(home, driver.name);
    assert.deepEqual([did.learn, did.hint], [1, 1]);
  },
);

testMoments(claudeCode, {
  name: "Agent",
  input: { description: "Review", prompt: "Review the code.", run_in_background: false },
});
testNodeChanges(claudeCode, "claude");
testStopGuard(claudeCode);
testHint(claudeCode);
