import assert from "node:assert/strict";
import { test } from "node:test";
import { gemini } from "./drivers/gemini.mjs";
import { addedAt, assertAppendOnly, assertHealthy } from "./support/checks.mjs";
import { COMPACTED, testHint, testStopGuard } from "./support/checks.mjs";
import { playStory } from "./support/story.mjs";

test("Gemini CLI alone never reminds, and loses the list at a compaction", async (context) => {
  const { seen } = await playStory(context, gemini, { installed: false });
  assert.deepEqual(seen.remindedAt, []);
  assert.ok(seen.compactions > 0 && !seen.listAfterCompaction && !seen.remindedAfterResume);
});

test("Gemini CLI with shouldertap is reminded, and gets the list back a step late", async (context) => {
  const story = await playStory(context, gemini, { installed: true });
  assert.deepEqual(story.seen.remindedAt, [8]);
  assert.deepEqual(addedAt([...story.compacted, ...story.resumed], COMPACTED), [2]);
  assert.ok(story.seen.remindedAfterResume);
  assertAppendOnly(story.idle);
  await assertHealthy(story.home, "gemini");
});

testStopGuard(gemini);
testHint(gemini, { printsIt: true });
