// What version 1 stored and sent. Later releases must pass with this file and its data unchanged.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createTap } from "shouldertap";

function cases(file) {
  const text = readFileSync(new URL(`../../golden/v1/${file}`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

for (const { name, options, context, history, sent } of cases("sticky.jsonl")) {
  test(`sticky reminders keep their bytes: ${name}`, () => {
    assert.equal(
      JSON.stringify(createTap(options).onPreLlmRequest(history, context)),
      JSON.stringify(sent),
    );
  });
}

for (const { name, options, context, snapshot, history, sent, tasks } of cases("snapshots.jsonl")) {
  test(`a snapshot opens whole: ${name}`, () => {
    const tap = createTap({ ...options, snapshot });
    assert.deepEqual(tap.onPreLlmRequest(history, context), sent);
    assert.deepEqual(tap.tasks(), tasks);
  });
}
