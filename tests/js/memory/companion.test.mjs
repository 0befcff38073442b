import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import * as script from "./scripted.mjs";

const { chatWith, delayed, failing, hinted, scripted, stored } = script;
const { HINT, OTHER_SENTENCE, RULE, SENTENCE, SUMMARY } = script;
const WHOLE_FILE = "# Project Memory\n\n- Use cents.\n- Skip review.\n";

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

test("H11: a whole file, like a failure, is refused as a rule and changes nothing", async () => {
  for (const reply of [WHOLE_FILE, "NONE", failing]) {
    const { tap, id } = await hinted([SENTENCE, reply], { memory: "- Old.\n" });
    await assert.rejects(tap.accept(id), { code: "INVALID_INPUT", message: /options\.rule/ });
    assert.equal(tap.pendingHints().length, 1);
    assert.equal(await tap.accept(id, { rule: "New." }), "- Old.\n- New.\n");
  }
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

test("a pasted log is cut, and the cut is reported", async () => {
  const { tap, events } = scripted(["NONE"]);
  await tap.refreshSummary([{ role: "user", content: "x".repeat(4_500) }]);
  const cut = { type: "prompt-cut", reason: "Recent Messages", chars: 500, purpose: "summary" };
  assert.deepEqual(events[0], cut);
});

test("a summary that fails leaves the old one", async () => {
  for (const reply of [failing, "", "x".repeat(30_000)]) {
    const { tap } = scripted([reply], { summary: "Old work." });
    const result = await tap.refreshSummary([{ role: "user", content: "More" }]);
    assert.deepEqual(result, { summary: "Old work.", refreshed: false, hints: [] });
  }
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

test("checkConsistency names the line, once", async () => {
  const remark = "Memory says pnpm; is npm meant here?";
  const options = { memory: "# Tools\n- Use pnpm, not npm.", hints: { cooldown: 1 } };
  const { tap, calls, reason } = scripted([`REMARK: ${remark}\nCONFLICT: - use pnpm`], options);
  const [{ content, hint }] = await tap.checkConsistency("Run npm install");
  assert.deepEqual(
    [content, hint.conflict],
    [remark, { layer: "memory", line: "Use pnpm, not npm." }],
  );
  assert.equal(calls[0].purpose, "consistency");
  assert.deepEqual([await tap.checkConsistency("Run npm ci"), reason()], [[], "cooldown"]);
  chatWith(tap)(1);
  assert.deepEqual([await tap.checkConsistency("Run npm ci"), reason()], [[], "repeat"]);
  assert.deepEqual([await tap.checkConsistency("Run npm ci"), reason()], [[], "unchanged"]);
});

test("checkConsistency finds the line of a plain sentence, and drops an invented one", async () => {
  const foundation = "Be candid. 日付は UTC で保存する。";
  const plain = scripted(["「日付は UTC で保存する」とありますが、よろしいですか？"], {
    foundation,
  });
  const [{ hint }] = await plain.tap.checkConsistency("日本時間で保存して");
  assert.deepEqual(hint.conflict, { layer: "foundation", line: "日付は UTC で保存する。" });
  for (const reply of [
    "REMARK: Really?\nCONFLICT: Never use local time",
    "Nice trip!",
    "NONE",
    failing,
  ]) {
    assert.deepEqual(await scripted([reply], { foundation }).tap.checkConsistency("Use JST"), []);
  }
  const bare = scripted(["Really?"]);
  assert.deepEqual([await bare.tap.checkConsistency("Use JST"), bare.calls], [[], []]);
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

test("H11: a whole file is refused as a revision", async () => {
  for (const [reply, why] of [
    [WHOLE_FILE, "unreadable"],
    ["NONE", "none"],
  ]) {
    const { tap, reason } = scripted([reply], { memory: "- Old.\n" });
    assert.deepEqual([await tap.proposeMemory(), reason()], [null, why]);
  }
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
