import assert from "node:assert/strict";
import { test } from "node:test";
import { qwen } from "./drivers/qwen.mjs";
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
import { playStory, TASKS } from "./support/story.mjs";

test("Qwen Code alone reminds within a turn, and then loses a compacted list", async (context) => {
  const { seen, resumed } = await playStory(context, qwen, { installed: false });
  assert.deepEqual(seen.remindedAt, [3, 6, 9, 12]);
  assert.ok(seen.compactions > 0);
  assert.ok(resumed.every(({ text }) => !text.includes(TASKS[1].subject)));
});

test("Qwen Code with shouldertap gets the list in the next turn, and no second reminder", async (context) => {
  const story = await playStory(context, qwen, { installed: true });
  assert.deepEqual(story.seen.remindedAt, [3, 6, 9, 12]);
  assert.deepEqual(addedAt(story.requests, IDLE), []);
  assert.deepEqual(addedAt(story.compacted, COMPACTED), []);
  assert.deepEqual(addedAt(story.resumed, COMPACTED), [1]);
  assert.ok(story.resumed[0].text.includes(TASKS[2].subject));
  await assertHealthy(story.home, "qwen");
});

testMoments(qwen);
testNodeChanges(qwen);
testStopGuard(qwen);
testHint(qwen);
