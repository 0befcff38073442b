import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeCode } from "./drivers/claude-code.mjs";
import { addedAt, assertHealthy, COMPACTED, IDLE, testStopGuard } from "./support/checks.mjs";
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
  assert.ok(text.includes(`[pending] ${TASKS[2].subject}`));
});

testStopGuard(claudeCode);
