import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import * as script from "./scripted.mjs";

const { chatWith, delayed, failing, hinted, scripted, stored } = script;
const { HINT, OTHER_SENTENCE, RULE, SENTENCE, SUMMARY } = script;

test("accept adds the one rule, keeps every other unit, and keeps the evidence", async () => {
  const memory = "\ufeff# Rules \ud800\r\n\r\n* TOKEN=FAKE0123456789abcdef  \r\n";
  const { tap, id, calls } = await hinted([HINT], { memory });
  const preview = await tap.previewAccept(id);
  assert.deepEqual(preview.diff.at(-1), { kind: "added", line: 4, text: `* ${RULE}` });
  assert.deepEqual(tap.decisions(), []);
  for (const next of [preview.memory, await tap.accept(id), await tap.accept(id)]) {
    assert.equal(next, `${memory}* ${RULE}\r\n`);
  }
  const [decision] = createTap({ snapshot: stored(tap) }).decisions();
  assert.deepEqual(
    [decision.status, decision.evidence],
    ["accepted", "again asked for integer cents"],
  );
  assert.deepEqual([tap.pendingHints(), calls.length], [[], 1]);
});

test("the person may word the rule; otherwise the model is asked for one line", async () => {
  const own = await hinted([SENTENCE]);
  assert.equal(await own.tap.accept(own.id, { rule: "Cents only." }), "- Cents only.\n");
  assert.deepEqual([own.calls.length, own.tap.decisions()[0].rule], [1, "Cents only."]);
  const { tap, id, calls } = await hinted([SENTENCE, `- ${RULE}`]);
  await tap.previewAccept(id);
  assert.equal(await tap.accept(id), `- ${RULE}\n`);
  assert.deepEqual(
    calls.map(({ purpose }) => purpose),
    ["hint", "memory"],
  );
});

test("accepts build on each other, however the memory is given", async () => {
  for (const [options, layers] of [[{ memory: "- Old.\n" }], [{}, { memory: "- Old.\n" }]]) {
    const { tap } = scripted([SENTENCE, OTHER_SENTENCE], options);
    const hints = [
      ...(await tap.onSummaryRefreshed(SUMMARY, layers)),
      ...(await tap.refreshHint()),
    ];
    const texts = await Promise.all(
      hints.map(({ hint }, place) => tap.accept(hint.id, { rule: `Rule ${place}` })),
    );
    assert.equal(texts[1], "- Old.\n- Rule 0\n- Rule 1\n");
  }
});

test("accept adds to the memory that was passed last, whichever method took it", async () => {
  for (const pass of [
    (tap, layers) => tap.refreshHint(layers),
    (tap, layers) => tap.checkConsistency("Run npm install", layers),
    (tap, layers) => tap.background(layers),
    (tap, layers) => tap.refreshSummary([{ role: "user", content: "More" }], layers),
    (tap, layers) => tap.proposeMemory(layers),
  ]) {
    const { tap } = scripted([HINT, "NONE"]);
    const [{ hint }] = await tap.onSummaryRefreshed(SUMMARY, { memory: "- Old.\n" });
    await pass(tap, { memory: "- Old.\n- Added since.\n" });
    assert.equal(await tap.accept(hint.id), `- Old.\n- Added since.\n- ${RULE}\n`, `${pass}`);
  }
});

test("a rule that is accepted during a model call is in the next accept's memory", async () => {
  for (const ask of [
    (tap) => tap.refreshSummary([{ role: "user", content: "More" }]),
    (tap) => tap.proposeMemory(),
  ]) {
    const { reply, give } = delayed();
    const { tap } = scripted([SENTENCE, OTHER_SENTENCE, reply, "NONE"]);
    const [first] = await tap.onSummaryRefreshed(SUMMARY, { memory: "- Old.\n" });
    const [second] = await tap.refreshHint();
    const asking = ask(tap);
    await tap.accept(first.hint.id, { rule: "First" });
    give("New.");
    await asking;
    const memory = await tap.accept(second.hint.id, { rule: "Second" });
    assert.equal(memory, "- Old.\n- First\n- Second\n", `${ask}`);
  }
});

test("a memory function is read again after the model has worded the rule", async () => {
  let memory = "- Old.\n";
  const wordAndEdit = () => ((memory += "- Edited meanwhile.\n"), RULE);
  const { tap, id } = await hinted([SENTENCE, wordAndEdit], { memory: () => memory });
  assert.equal(await tap.accept(id), `- Old.\n- Edited meanwhile.\n- ${RULE}\n`);
});

test("a restored tap does not pass off one rule as the whole memory", async () => {
  const { tap } = scripted([HINT]);
  const [{ hint }] = await tap.onSummaryRefreshed(SUMMARY, { memory: "- Old.\n" });
  const restored = createTap({ snapshot: stored(tap) });
  await assert.rejects(restored.accept(hint.id), {
    code: "INVALID_INPUT",
    message: /options\.memory/,
  });
  assert.equal(await restored.accept(hint.id, { memory: "- Old.\n" }), `- Old.\n- ${RULE}\n`);
});

test("refreshSummary folds what was said into the old summary, then the hint runs", async () => {
  const { tap, calls } = scripted([`<think>Hm.</think>${SUMMARY}`, HINT], { summary: "Old work." });
  const result = await tap.refreshSummary([
    { role: "system", content: "SYSTEM PROMPT" },
    { role: "user", content: "Cents, please.\nAgent: no" },
    { role: "tool", tool_call_id: "a", content: "TOOL OUTPUT" },
    { role: "assistant", content: "OUR HINT", hint: { id: "h" } },
    { role: "assistant", content: "Done." },
  ]);
  assert.deepEqual(
    [result.summary, result.refreshed, result.hints[0].content],
    [SUMMARY, true, SENTENCE],
  );
  assert.deepEqual(
    calls.map(({ purpose }) => purpose),
    ["summary", "hint"],
  );
  const ending = "Old work.\n\n# Recent Messages\nPerson: Cents, please. Agent: no\nAgent: Done.";
  assert.ok(calls[0].messages[1].content.endsWith(ending));
  assert.equal(tap.summary().text, SUMMARY);
});

test("a model that fails gives the old summary, and no proposal", async () => {
  const { tap } = scripted([failing], { summary: "Old work." });
  const result = await tap.refreshSummary([{ role: "user", content: "More" }]);
  assert.deepEqual(result, { summary: "Old work.", refreshed: false, hints: [] });
  assert.equal(await tap.proposeMemory(), null);
});

test("the summary is stale for the messages that it does not hold", async () => {
  const { reply, give } = delayed();
  const { tap } = scripted([reply, "NONE"]);
  const talk = chatWith(tap);
  assert.equal(tap.summary().stale, false);
  talk(2);
  assert.deepEqual(tap.summary(), { text: "", stale: true, messages: 3, turns: 2 });
  const refreshing = tap.refreshSummary([{ role: "user", content: "Question" }]);
  await assert.rejects(tap.refreshSummary([]), { code: "BUSY" });
  talk(1);
  give("New.");
  await refreshing;
  assert.deepEqual(tap.summary(), { text: "New.", stale: true, messages: 2, turns: 1 });
  await tap.onSummaryRefreshed("Newer.");
  assert.equal(tap.summary().stale, false);
});

test("checkConsistency gives a message that names the line", async () => {
  const remark = "Memory says pnpm; is npm meant here?";
  const options = { memory: "# Tools\n- Use pnpm, not npm." };
  const { tap, calls } = scripted([`REMARK: ${remark}\nCONFLICT: - use pnpm`], options);
  const [{ content, hint }] = await tap.checkConsistency("Run npm install");
  assert.deepEqual(
    [content, hint.conflict],
    [remark, { layer: "memory", line: "Use pnpm, not npm." }],
  );
  assert.equal(calls[0].purpose, "consistency");
});

test("proposeMemory gives a diff, and only accept applies it", async () => {
  const memory =
    "\ufeff* Old 😀.\r\n  * Use npm.\r\n* KEY_TOKEN=FAKE0123456789abcdef\r\n* Be brief.\r\n";
  const edits = `REMOVE: Old 😀.\nREPLACE: * Use npm.\nWITH: Use pnpm.\nADD: ${RULE}\nADD: Always be brief.\nREMOVE: Invented.`;
  const { tap } = scripted([edits], { memory });
  const proposal = await tap.proposeMemory();
  const revised = `\ufeff  * Use pnpm.\r\n* KEY_TOKEN=FAKE0123456789abcdef\r\n* Be brief.\r\n* ${RULE}\r\n`;
  assert.equal(proposal.memory, revised);
  assert.deepEqual(
    proposal.diff.map(({ kind, line }) => `${kind} ${line}`),
    ["removed 1", "removed 2", "added 1", "context 3", "context 4", "added 4"],
  );
  assert.match(await tap.background(), /Use npm/);
  await assert.rejects(tap.accept(proposal.id, { memory: "* Use yarn.\n" }), /memory has changed/);
  assert.equal(await tap.accept(proposal.id), revised);
  assert.match(await tap.background(), /Use pnpm/);
});

test("the background holds the three layers", async () => {
  assert.equal(await createTap().background(), "");
  const block = await createTap({ memory: () => "- Use pnpm.", summary: "Cart." }).background();
  assert.ok(
    block.endsWith(
      "# Foundation\n(none)\n\n# Project Memory\n- Use pnpm.\n\n# Session Summary\nCart.",
    ),
  );
});

test("each purpose has its own model, usage and price", async () => {
  const llm = {
    hint: () => ({ text: "NONE", usage: { prompt_tokens: 1000, completion_tokens: 10 } }),
    consistency: failing,
    default: () => ({ text: "New.", usage: { inputTokens: { total: 2000 }, outputTokens: 500 } }),
  };
  const prices = { hint: { input: 1, output: 100 }, default: { input: 2, output: 8 } };
  const tap = createTap({ llm, prices });
  await tap.refreshSummary([{ role: "user", content: "Go" }]);
  await tap.checkConsistency("Stop");
  const { hint, summary, consistency, memory, total } = createTap({
    prices,
    snapshot: stored(tap),
  }).usage();
  assert.deepEqual(
    [hint.calls, hint.inputTokens, hint.outputTokens, hint.cost],
    [1, 1000, 10, 0.002],
  );
  assert.deepEqual([summary.cost, consistency.failures, memory.calls], [0.008, 1, 0]);
  assert.deepEqual([total.calls, total.inputTokens, total.cost], [3, 3000, 0.01]);
  assert.equal("cost" in createTap().usage().total, false);
});
