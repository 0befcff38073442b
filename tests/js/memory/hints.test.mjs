import assert from "node:assert/strict";
import { test } from "node:test";
import { configure, createTap, onSummaryRefreshed } from "shouldertap";
import * as script from "./scripted.mjs";

const { failing, hinted, never, scripted } = script;
const { HINT, RULE, SENTENCE, SUMMARY } = script;

test("a hint carries its rule and its evidence", async () => {
  const { message, id, calls, events } = await hinted();
  const hint = { id, rule: RULE, evidence: "again asked for integer cents" };
  assert.deepEqual(message, { role: "assistant", content: SENTENCE, hint });
  assert.equal(calls[0].purpose, "hint");
  assert.deepEqual(events, [{ type: "hint", chars: SENTENCE.length, id }]);
});

test("one plain sentence is a hint without evidence, also through the default tap", async () => {
  configure({ llm: async () => ({ text: SENTENCE }) });
  const [{ content, hint }] = await onSummaryRefreshed(SUMMARY);
  assert.deepEqual([content, Object.keys(hint)], [SENTENCE, ["id"]]);
});

test("the model sees the last message of an array, and never the log", async () => {
  const { tap, prompt } = scripted(["NONE"]);
  const log = [{ role: "user", content: "RAW LOG" }];
  for (const last of [
    { role: "system", content: "First summary" },
    { role: "assistant", content: [{ type: "text", text: "Second summary" }] },
    { role: "user", parts: [{ text: "Third summary" }] },
  ]) {
    await tap.onSummaryRefreshed(Object.freeze([...log, last]));
    assert.match(prompt(), /# Session Summary\n\w+ summary/);
    assert.doesNotMatch(prompt(), /RAW LOG/);
  }
});

test("layers may be functions, and an override holds for one call", async () => {
  const { tap, prompt } = scripted(["NONE"], {
    foundation: async () => "Be kind.",
    memory: () => "Own",
  });
  await tap.onSummaryRefreshed("One", { memory: "Lent" });
  assert.match(prompt(), /# Foundation\nBe kind.\n\n# Project Memory\nLent/);
  await tap.onSummaryRefreshed("Two");
  assert.match(prompt(), /# Project Memory\nOwn/);
});

test("turns count with reminders off; retries and sub-agents are no turns", async () => {
  const { tap, calls } = await hinted([HINT, "NONE"], { hints: { cooldown: 2 }, reminders: false });
  const first = [{ role: "user", content: "Go" }];
  for (let retry = 0; retry < 3; retry++) tap.onPreLlmRequest(first);
  tap.onPreLlmRequest([{ role: "user", content: "Search" }], { agent: "sub" });
  await tap.onSummaryRefreshed("Two");
  assert.equal(calls.length, 1);
  tap.onPreLlmRequest([
    ...first,
    { role: "assistant", content: "Done" },
    { role: "user", content: "More" },
  ]);
  await tap.onSummaryRefreshed("Two");
  assert.equal(calls.length, 2);
});

test("no model, no text in its reply, or an empty array of messages means no hint", async () => {
  assert.deepEqual(await createTap().onSummaryRefreshed(SUMMARY), []);
  const { tap, reason } = scripted([() => 42]);
  assert.deepEqual([await tap.onSummaryRefreshed([]), reason()], [[], "no-summary"]);
  assert.deepEqual([await tap.onSummaryRefreshed(SUMMARY), reason()], [[], "no-text"]);
});

test("a hint that a chat keeps is left out of the request", async () => {
  const { tap, message } = await hinted();
  const question = { role: "user", content: "Go on" };
  assert.deepEqual(tap.onPreLlmRequest([message, question]), [question]);
});

test("decisions carry over to another conversation", async () => {
  const first = await hinted();
  first.tap.dismiss(first.id);
  const { tap, reason } = scripted([HINT], { decisions: first.tap.decisions() });
  assert.deepEqual([await tap.onSummaryRefreshed(SUMMARY), reason()], [[], "dismissed"]);
  assert.deepEqual(tap.decisions(), first.tap.decisions());
});

test("H8: a secret is in no prompt, hint, event or snapshot", async () => {
  const secret = "FAKE0123456789abcdef";
  const leak = () => Promise.reject(new Error(`bad key ${secret}`));
  const replies = [`Deploys need ${secret}; keep that?`, leak, `Deployed with ${secret}.`, "NONE"];
  const { tap, calls, events } = scripted(replies, { memory: `- Staging takes ${secret}` });
  const summary = `Ran export API_TOKEN=${secret}\nAlways pass ${secret} to the script.`;
  const hints = await tap.onSummaryRefreshed(summary, { excerpts: [`use ${secret}`] });
  await tap.refreshHint();
  const refreshed = await tap.refreshSummary([{ role: "user", content: `Try ${secret}` }]);
  await tap.checkConsistency(`Publish ${secret}`);
  await tap.accept(hints[0].hint.id, { rule: `Deploy with ${secret}` });
  const seen = [calls, hints, events, refreshed, tap.snapshot(), await tap.background()];
  assert.equal(calls.length, 4);
  assert.doesNotMatch(JSON.stringify(seen), /FAKE|0123456789/i);
});

test("H10: a failure is an event, and the same summary may be tried again", async () => {
  const { tap, events } = scripted([failing, HINT]);
  assert.deepEqual(await tap.onSummaryRefreshed(SUMMARY), []);
  assert.deepEqual(events, [
    { type: "llm-error", reason: "threw", purpose: "hint", message: "overloaded" },
  ]);
  assert.equal((await tap.onSummaryRefreshed(SUMMARY)).length, 1);
});

test("H10: the time limit aborts a call and frees the tap", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { tap, calls, reason } = scripted([never, HINT]);
  const waiting = tap.onSummaryRefreshed(SUMMARY);
  await assert.rejects(tap.refreshHint(), { code: "BUSY" });
  context.mock.timers.tick(29_999);
  assert.equal(calls[0].signal.aborted, false);
  context.mock.timers.tick(1);
  assert.deepEqual([await waiting, reason(), calls[0].signal.aborted], [[], "timeout", true]);
  assert.equal((await tap.refreshHint()).length, 1);
});

test("a layer function that throws or hangs means silence and an event", async () => {
  for (const [memory, why] of [
    [failing, "threw"],
    [never, "timeout"],
  ]) {
    const { tap, calls, events } = scripted([HINT], { memory, timeout: 5 });
    assert.deepEqual([await tap.onSummaryRefreshed(SUMMARY), calls], [[], []]);
    assert.deepEqual([events[0].type, events[0].reason], ["layer-error", why]);
    await assert.rejects(tap.background(), {
      code: "INVALID_OPTION",
      message: /^memory could not/,
    });
  }
});

test("dispose aborts a call in flight", async () => {
  const { tap, calls } = scripted([never]);
  const waiting = tap.onSummaryRefreshed(SUMMARY);
  tap.dispose();
  assert.deepEqual([await waiting, calls[0].signal.aborted], [[], true]);
});
