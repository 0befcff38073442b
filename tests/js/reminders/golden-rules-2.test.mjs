// What version 2 of the rules sends. Later releases must pass with this file and its data unchanged.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createTap } from "shouldertap";

const text = readFileSync(new URL("../../golden/rules-2/sticky.jsonl", import.meta.url), "utf8");

for (const line of text.trim().split("\n")) {
  const { name, options, context, snapshot, history, sent } = JSON.parse(line);
  const sentWith = (options) =>
    JSON.stringify(createTap(options).onPreLlmRequest(history, context));

  test(`version 2 keeps its bytes: ${name}`, () => {
    assert.equal(sentWith(options), JSON.stringify(sent));
  });

  test(`a snapshot of format 2 opens whole, and keeps its version: ${name}`, () => {
    const reminders = { ...options.reminders, version: undefined };
    assert.equal(sentWith({ reminders, snapshot }), JSON.stringify(sent));
  });
}
