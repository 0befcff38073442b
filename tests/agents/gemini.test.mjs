import assert from "node:assert/strict";
import { test } from "node:test";
import { gemini } from "./drivers/gemini.mjs";
import { addedAt, assertAppendOnly, assertHealthy } from "./support/checks.mjs";
import {
  COMPACTED,
  testHint,
  testMoments,
  testNodeChanges,
  testStopGuard,
} from "./support/checks.mjs";
import { playStory, startHost } from "./support/story.mjs";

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

test("Gemini CLI's tracker serves where a model has no todo tool", async (context) => {
  const { home, model, queue } = await startHost(context, gemini, { installed: true });
  const settings = JSON.parse(home.read(".gemini/settings.json"));
  const changes = { model: { name: "gemini-3-pro-preview" }, experimental: { taskTracker: true } };
  home.write(".gemini/settings.json", { ...settings, ...changes });
  const create = (title) => ({
    name: "tracker_create_task",
    input: { title, description: "-", type: "task" },
  });
  const twoCalls = (_, step) => ({
    calls: [gemini.idle(step, home), gemini.idle(step + 10, home)],
  });
  queue.push(
    { calls: ["Convert prices", "Round", "Test", "Ship"].map(create) },
    ...Array.from({ length: 8 }, twoCalls),
  );
  await gemini.say(home, "Fix the shop.", {});
  const requests = model.requests.filter(({ kind }) => kind === "main");
  // The later writes of one reply come after its request was counted, which costs one request.
  assert.deepEqual(addedAt(requests.slice(1), "[pending] Convert prices"), [9]);
});

testMoments(gemini);
testNodeChanges(gemini);
testStopGuard(gemini);
testHint(gemini);
