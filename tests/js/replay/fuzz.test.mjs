// Damages transcripts at random. For a long run: FUZZ_SECONDS=600 FUZZ_SEED=2 node <this file>

import assert from "node:assert/strict";
import { test } from "node:test";
import * as make from "./transcripts.mjs";

const seconds = Number(process.env.FUZZ_SECONDS ?? 0);
const seed = Number(process.env.FUZZ_SEED ?? 1);

let state = seed;
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];

const ODD_VALUES = [null, true, -1, 1e308, "", "user", "assistant", "\ud800", [], [null], {}, [[]]];
const ODD_TEXTS = ['"', "\\", "{", "}", "[", "]", "\n", "\r", "\0", "\u001b[2J", '"__proto__":{},'];

function damageValue(holder) {
  const key = pick(Object.keys(holder));
  const value = holder[key];
  if (typeof value === "object" && value !== null && below(4) > 0) damageValue(value);
  else if (key !== undefined) holder[key] = structuredClone(pick(ODD_VALUES));
}

function damageBytes(bytes) {
  const at = below(bytes.length);
  const from = below(bytes.length);
  const insert = pick([
    Buffer.from(pick(ODD_TEXTS)),
    Buffer.from([below(256)]),
    bytes.subarray(from, from + below(600)),
  ]);
  return Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + pick([0, 1, 40]))]);
}

function damagedTranscript() {
  const script = [...make.forgetful.slice(0, 6), make.compact("So far"), ...make.work(3)];
  const records = [...pick([make.claudeCode, make.codex, make.chat])(script)];
  for (let n = below(6); n > 0; n--) damageValue(records);
  const write = pick([make.jsonLines, JSON.stringify, (list) => JSON.stringify(list, null, 1)]);
  let bytes = Buffer.from(write(records));
  for (let n = below(4); n > 0; n--) bytes = damageBytes(bytes);
  return bytes;
}

const outcome = (bytes, size) =>
  make.replayText(bytes, { size, reminders: { after: 2, cooldown: 2 } }).catch((error) => {
    if (error.code !== "INVALID_INPUT") throw error;
    assert.match(error.message, /^no messages|^no model replies|^not UTF-8/);
    return undefined;
  });

test("a damaged transcript gives a sound report or a clear refusal", async (t) => {
  const deadline = Date.now() + seconds * 1000;
  let [cases, reports] = [0, 0];
  while (cases < 500 || Date.now() < deadline) {
    const where = `seed ${seed}, case ${++cases}`;
    const bytes = damagedTranscript();
    const result = await outcome(bytes, 65_536);
    assert.deepEqual(await outcome(bytes, 8 + below(300)), result, where);
    if (!result) continue;
    reports++;
    const order = result.timeline.map((moment) => moment.request);
    assert.deepEqual(
      order,
      order.toSorted((a, b) => a - b),
      where,
    );
    assert.equal(result.skippedLines, result.warnings.length, where);
    for (const [mode, cost] of Object.entries(result.modes)) {
      assert.equal(cost.reminders, make.remindersOf(result, mode).length, where);
      const sound = (figure) => Number.isInteger(figure) && figure >= 0;
      assert.ok(Object.values(cost).every(sound), where);
    }
  }
  assert.ok(reports > cases / 2, "most damage leaves something to read");
  t.diagnostic(`${cases} cases, ${reports} reports`);
});
