// The rule set runs in JavaScript, so the native tests of masking do not see it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HINT, scripted, SUMMARY } from "./scripted.mjs";

const fake = (length, letters = "Fake") => letters.repeat(length).slice(0, length);

/** Without digits or without capitals, so that only a provider's own pattern can know them. */
const TOKENS = [
  `ghp_${fake(36)}`,
  `github_pat_${fake(82)}`,
  `glpat-${fake(20)}`,
  `npm_${fake(36)}`,
  `hf_${fake(34)}`,
  `gsk_${fake(52)}`,
  `lin_api_${fake(40)}`,
  `xoxb-1-${fake(12, "12")}-${fake(24)}`,
  `AKIA${fake(16, "FAKE")}`,
  `SG.${fake(22)}.${fake(43)}`,
  `shpat_${fake(32, "fa4e")}`,
  `dapi${fake(32, "fa4e")}`,
];
const OTHERS = [
  `sk-ant-api03-${fake(93)}AA`,
  `sk_live_${fake(24)}`,
  `AIza${fake(35)}`,
  `https://hooks.slack.com/services/T${fake(8)}/B${fake(8)}/${fake(24)}`,
];

test("X2: providers' tokens reach no prompt, hint, event or snapshot", async () => {
  for (const token of [...TOKENS, ...OTHERS]) {
    const { tap, calls, events } = scripted([HINT.replace("?", ` with ${token}?`)], {
      memory: `- 🙂 secretlint-disable 値${token}を使う`,
    });
    const hints = await tap.onSummaryRefreshed(`${SUMMARY} Tried (${token}).`);
    assert.equal(hints.length, 1);
    const all = JSON.stringify([calls, hints, events, tap.snapshot()]);
    assert.ok(!all.includes(token.slice(-12)), token);
    assert.match(calls[0].messages[1].content, /値\S*\[secret\]を使う[^]*\[secret\]\)\./);
  }
});

test("X2: masking stays synchronous", () => {
  const { tap } = scripted([], { summary: `Tried ${TOKENS[0]} twice.` });
  assert.equal(tap.summary().text, "Tried [secret] twice.");
});

// Work that grew with the square of this would never end.
test("X7: 1 MB of one character is answered, as a summary and as memory", async () => {
  for (const text of ["a", "-"].map((char) => char.repeat(1_000_000))) {
    const { tap } = scripted([HINT], { memory: text });
    const [{ hint }] = await tap.onSummaryRefreshed(SUMMARY);
    assert.ok((await tap.accept(hint.id)).startsWith(text));
    assert.deepEqual(await scripted(["NONE"]).tap.onSummaryRefreshed(text), []);
  }
});
