import assert from "node:assert/strict";
import { test } from "node:test";
import { configure, createTap, onSummaryRefreshed } from "shouldertap";
import * as script from "./scripted.mjs";

const { chatWith, delayed, failing, hinted, never, scripted, stored } = script;
const { HINT, OTHER_SENTENCE, RULE, SENTENCE, SUMMARY } = script;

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

test("after a hint the next waits for eight turns", async () => {
  const { tap, calls, reason } = await hinted([HINT, OTHER_SENTENCE]);
  const talk = chatWith(tap);
  talk(7);
  assert.deepEqual(await tap.onSummaryRefreshed("Two"), []);
  assert.deepEqual([calls.length, reason()], [1, "cooldown"]);
  talk(1);
  assert.equal((await tap.onSummaryRefreshed("Three")).length, 1);
});

test("or for three more changed summaries", async () => {
  const { tap, calls } = await hinted([HINT, OTHER_SENTENCE]);
  for (const summary of ["Two", "Two", "Three", "Three"]) await tap.onSummaryRefreshed(summary);
  assert.equal(calls.length, 1);
  assert.equal((await tap.onSummaryRefreshed("Four")).length, 1);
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

test("cooldown 0 turns the wait off, and refreshHint ignores it", async () => {
  const eager = await hinted([HINT, OTHER_SENTENCE], { hints: { cooldown: 0 } });
  assert.equal((await eager.tap.onSummaryRefreshed("Two")).length, 1);
  const { tap, prompt } = await hinted([HINT, OTHER_SENTENCE]);
  await tap.onSummaryRefreshed("Two");
  assert.equal((await tap.refreshHint())[0].content, OTHER_SENTENCE);
  assert.match(prompt(), /# Session Summary\nTwo\n\n# Earlier Hints\n- Amounts in cents/);
});

test("no call is made when hints are off or there is no summary", async () => {
  const off = scripted([HINT], { hints: false });
  assert.deepEqual(
    [await off.tap.onSummaryRefreshed(SUMMARY), await off.tap.refreshHint()],
    [[], []],
  );
  const { tap, calls } = scripted([HINT]);
  for (const empty of ["", " \n", []]) assert.deepEqual(await tap.onSummaryRefreshed(empty), []);
  assert.deepEqual(await tap.refreshHint(), []);
  assert.deepEqual([off.calls, calls], [[], []]);
  assert.deepEqual(await createTap().onSummaryRefreshed(SUMMARY), []);
});

test("a hint that a chat keeps is left out of the request", async () => {
  const { tap, message } = await hinted();
  const question = { role: "user", content: "Go on" };
  assert.deepEqual(tap.onPreLlmRequest([message, question]), [question]);
});

test("H7: a dismissal outlasts a snapshot and a rewording, and can be undone", async () => {
  const first = await hinted();
  first.tap.dismiss(first.id);
  const reworded = "Shall we note that every amount is stored in integer cents?";
  const { tap, prompt, reason } = scripted([reworded], { snapshot: stored(first.tap) });
  chatWith(tap)(8);
  assert.deepEqual(await tap.onSummaryRefreshed("Cents again."), []);
  assert.equal(reason(), "dismissed");
  assert.match(prompt(), /# Dismissed Hints\n- Amounts in cents/);
  tap.undismiss(first.id);
  assert.deepEqual([tap.decisions(), tap.pendingHints()[0].id], [[], first.id]);
  assert.equal((await tap.onSummaryRefreshed("Cents again."))[0].content, reworded);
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

test("H10: one summary a hundred times costs one call, until a layer changes", async () => {
  const { tap, calls } = scripted(["NONE"]);
  for (let time = 0; time < 100; time++) await tap.onSummaryRefreshed(SUMMARY);
  assert.equal(calls.length, 1);
  await tap.onSummaryRefreshed(SUMMARY, { memory: "- Use pnpm." });
  assert.equal(calls.length, 2);
});

test("H10: calls thin out while the model fails or has nothing to say", async () => {
  for (const [reply, most] of [
    [failing, 12],
    [() => 42, 12],
    ["NONE", 36],
  ]) {
    let mended = false;
    const llm = () => (mended ? SENTENCE : typeof reply === "string" ? reply : reply());
    const { tap, calls } = scripted([llm]);
    for (let day = 0; day < 100; day++)
      assert.deepEqual(await tap.onSummaryRefreshed(`Day ${day}`), []);
    assert.ok(calls.length > 5 && calls.length <= most, `${calls.length} calls`);
    mended = true;
    const hints = [];
    for (let day = 100; day < 120; day++)
      hints.push(...(await tap.onSummaryRefreshed(`Day ${day}`)));
    assert.equal(hints.length, 1);
  }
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
  context.mock.timers.tick(29_999);
  assert.equal(calls[0].signal.aborted, false);
  context.mock.timers.tick(1);
  assert.deepEqual([await waiting, reason(), calls[0].signal.aborted], [[], "timeout", true]);
  assert.equal((await tap.refreshHint()).length, 1);
});

test("H10: one call is in flight, and its quote is checked against its own summary", async () => {
  const { reply, give } = delayed();
  const { tap, calls } = scripted([reply]);
  const first = tap.onSummaryRefreshed(SUMMARY);
  await assert.rejects(tap.refreshHint(), { code: "BUSY" });
  assert.deepEqual(await tap.onSummaryRefreshed("Newer"), []);
  give(HINT);
  assert.deepEqual([(await first).length, calls.length, tap.summary().text], [1, 1, "Newer"]);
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
