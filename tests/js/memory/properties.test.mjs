import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { chatWith, failing, stored } from "./scripted.mjs";

const PIECES = [
  ...[
    "Use pnpm.",
    "Never squash.",
    "Dates are UTC.",
    "日付はUTCで保存する。",
    "モックは使わない",
    "😀",
  ],
  ...["HINT: ", "RULE: ", "QUOTE: ", "CONFLICT: ", "ADD: ", "REMOVE: ", "REPLACE: ", "\nWITH: "],
  ...["\n", "\n", "\r\n", "\n- ", "\n1. ", "\n```\n", "\n# Project Memory\n", "NONE", "</think>"],
];

/** Seeded choices, by a linear congruential generator. */
function chooser(seed) {
  const below = (count) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % count;
  const pick = (items) => items[below(items.length)];
  const text = (most) => Array.from({ length: 1 + below(most) }, () => pick(PIECES)).join("");
  return { below, pick, text };
}

const memoryIn = async (tap) =>
  (await tap.background()).split(/^# (?:Project Memory|Session Summary)$/m)[1];

function onlyInserts(before, after) {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  return after.length >= before.length && after.endsWith(before.slice(same));
}

/** Runs one seeded session, and gives all that the host saw. */
async function session(seed, { restoring }) {
  const { below, pick, text } = chooser(seed);
  const llm = () => (below(10) === 0 ? failing() : text(3));
  let memory = `- Start.\n${text(12)}`;
  const open = (snapshot) => createTap({ llm, memory, snapshot, hints: { cooldown: 1 } });
  let tap = open();
  const talk = chatWith({ onPreLlmRequest: (history) => tap.onPreLlmRequest(history) });
  const ids = ["unknown"];
  const seen = [];
  const actions = [
    () => tap.onSummaryRefreshed(text(12)),
    () => tap.refreshHint(),
    () => tap.refreshSummary([{ role: "user", content: text(5) }]),
    () => tap.checkConsistency(text(3)),
    () => tap.proposeMemory(),
    () => tap.previewAccept(pick(ids)),
    () => tap.dismiss(pick(ids)),
    () => tap.undismiss(pick(ids)),
    () => talk(1),
  ];
  const attempt = async (action) => {
    try {
      return await action();
    } catch (error) {
      assert.equal(error.code, "INVALID_INPUT", error);
    }
  };

  let accepts = 0;
  for (let step = 0; step < 60; step++) {
    const before = await memoryIn(tap);
    const result = await attempt(pick(actions));
    seen.push(result);
    ids.push(...(JSON.stringify(result)?.match(/h\d+-[0-9a-f]{8}/g) ?? []));
    assert.equal(await memoryIn(tap), before, `seed ${seed}, step ${step}`);

    const id = pick(ids);
    const isHint = tap.pendingHints().some((hint) => hint.id === id);
    const next = below(4) === 0 ? await attempt(() => tap.accept(id)) : undefined;
    if (next !== undefined) {
      assert.ok(!isHint || onlyInserts(memory, next), `seed ${seed}, step ${step}`);
      seen.push((memory = next));
      accepts++;
    }
    if (below(5) === 0 && restoring) tap = open(stored(tap));
  }
  return { seen, accepts, decisions: tap.decisions(), usage: tap.usage() };
}

test("no memory text changes without accept, and restoring equals never having stopped", async () => {
  let accepts = 0;
  for (let seed = 1; seed <= 25; seed++) {
    const steady = await session(seed, { restoring: false });
    assert.deepEqual(await session(seed, { restoring: true }), steady, `seed ${seed}`);
    accepts += steady.accepts;
  }
  assert.ok(accepts > 25, `${accepts} accepts`);
});
