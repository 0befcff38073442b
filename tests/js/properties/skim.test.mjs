// `src/wasm/skim.js` is a shortcut, so it has to give just what the formats in Rust give.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { formats, rebuilt } from "../support/formats.mjs";
import { randomFrom } from "../support/random.mjs";
import { bash, mixedHistory, toolLoop, turn } from "./mixed-history.mjs";

/** A `hint` without an id means nothing to the core, and makes the skim leave a message to it. */
const unskimmed = (history) =>
  history.map((message) => Object.assign(rebuilt(message), { hint: 1 }));

function stateAfter(history) {
  const tap = createTap();
  tap.onPreLlmRequest(history);
  const state = tap.snapshot();
  tap.dispose();
  return state;
}

for (const name of Object.keys(formats)) {
  test(`a tool loop of ${name} is skimmed, and reads the same`, () => {
    const history = toolLoop(name, 20);
    assert.deepEqual(stateAfter(history), stateAfter(unskimmed(history)));

    // Both ways of reading ask for the hint, so once means that the skim was enough.
    const last = history.slice(-6);
    let reads = 0;
    for (const message of last) Object.defineProperty(message, "hint", { get: () => void reads++ });
    stateAfter(history);
    assert.equal(reads, last.length);
  });
}

test("messages with the fields and parts of other formats read the same", () => {
  for (let seed = 0; seed < 200; seed++) {
    const history = mixedHistory(randomFrom(seed), 600);
    assert.deepEqual(stateAfter(history), stateAfter(unskimmed(history)), `seed ${seed}`);
  }
});

test("a history of several skims, with a very wide turn in it, reads the same", () => {
  const wide = (count) => Array.from({ length: count }, (_, at) => bash(`w${at}`));
  const turns = [64, 65, 4096].flatMap((count) => turn(formats.anthropic, wide(count)));
  const history = [...toolLoop("anthropic", 505), ...turns, ...toolLoop("anthropic", 1500)];
  assert.deepEqual(stateAfter(history), stateAfter(unskimmed(history)));
});

test("a getter that makes another tap skim and the memory grow changes nothing", () => {
  const history = toolLoop("openai-chat", 20);
  const expected = stateAfter(history);
  const other = toolLoop("gemini", 20_000);
  Object.defineProperty(history.at(-5), "hint", { get: () => void stateAfter(other) });
  assert.deepEqual(stateAfter(history), expected);
});
