import assert from "node:assert/strict";
import { test } from "node:test";
import { verdict } from "shouldertap/replay";
import {
  answer,
  claudeCode,
  codex,
  compact,
  jsonLines,
  plan,
  replayText,
  say,
  work,
} from "./transcripts.mjs";

const replayed = (...script) => replayText(jsonLines(codex([say("Go"), ...script])));

/** A list of `size` tasks, of which the first `done` are completed. */
const list = (done, size = 4, subject = "Step") =>
  plan(
    ...Array.from({ length: size }, (_, at) => [
      `${subject} ${at}`,
      at < done ? "completed" : "pending",
    ]),
  );

const keptCurrent = [list(0, 2), ...work(9), list(1, 2), ...work(2), list(2, 2), answer("Done.")];
const caughtStale = [list(0), ...work(9), list(4), answer("Done.")];
const brieflyStale = [list(0), ...work(2), list(4), answer("Done.")];
const lost = [list(0, 1), compact("So far."), ...work(1), list(1, 1), answer("Done.")];

test("a gap is stale when it ends with two tasks closed at once, or never ends", async () => {
  const script = [list(0), ...work(2), list(1), ...work(1), list(2), list(3), ...work(3)];
  assert.deepEqual((await replayed(...script)).gaps, [
    { first: 2, last: 4, stale: false },
    { first: 5, last: 6, stale: true },
    { first: 8, last: 10, stale: true },
  ]);
});

test("there is no gap without an open task, or between two writes in a row", async () => {
  assert.deepEqual((await replayed(...work(3), list(0), list(4), ...work(3))).gaps, []);
});

test("each version is set against the stale gaps, and its tokens are estimated", async () => {
  const { versions, modes } = await replayed(list(0), ...work(17), list(4), answer("Done."));
  const { reminders, staleCaught, onTarget, tokensAdded, tokensResent } = versions[2];
  assert.deepEqual(
    [reminders, staleCaught, onTarget],
    [[{ request: 9, reason: "long-list" }], 1, 1],
  );
  assert.equal(tokensResent, 11 * tokensAdded);
  assert.deepEqual([versions[1].staleCaught, versions[1].onTarget], [1, 2]);
  assert.ok(Math.abs(modes.sticky.charsAdded / 3.5 - versions[1].tokensAdded) < 2);
});

test("Japanese weighs more than as many characters of English", async () => {
  const tokens = async (subject) =>
    (await replayed(list(0, 4, subject), ...work(9))).versions[2].tokensAdded;
  assert.ok((await tokens("設計を見直す")) > (await tokens("Review")) + 10);
});

for (const [script, times, worthIt, reason] of [
  [work(20), 9, "no", "no-lists"],
  [keptCurrent, 5, "no", "lists-kept-current"],
  [brieflyStale, 5, "no", "stale-not-caught"],
  [caughtStale, 2, "unsure", "too-few-lists"],
  [caughtStale, 3, "yes", "stale-lists"],
  [lost, 3, "yes", "lost-lists"],
]) {
  test(`the verdict can be ${worthIt}: ${reason}`, async () => {
    const found = verdict(Array(times).fill(await replayed(...script)));
    assert.deepEqual([found.conversations, found.worthIt, found.reason], [times, worthIt, reason]);
  });
}

test("a few hits among many reminders are not worth the noise", async () => {
  const needless = await replayed(list(0), ...work(9), list(1));
  const reports = [...Array(3).fill(await replayed(...caughtStale)), ...Array(13).fill(needless)];
  assert.equal(verdict(reports).worthIt, "no");
  assert.equal(verdict(reports.slice(0, -1)).worthIt, "yes");
});

const inClaudeCode = (...script) => [...claudeCode([say("Go"), ...script])];
const sentBy = ({ versions }) => versions[2].reminders.map(({ reason }) => reason);
const staleIn = ({ gaps }) => gaps.filter(({ stale }) => stale).length;

test("Claude Code gets a reminder only where a hook runs, and before its own", async () => {
  const sent = async (...script) => sentBy(await replayText(jsonLines(inClaudeCode(...script))));
  const thenPerson = [answer("Done."), say("Is the export finished?"), answer("Yes.")];
  assert.deepEqual(await sent(...caughtStale), []);
  assert.deepEqual(await sent(list(0), ...work(5), ...thenPerson), ["person-spoke"]);
  assert.deepEqual(await sent(list(0), ...work(12), ...thenPerson), []);
  assert.deepEqual(await sent(list(0), ...work(12), ...lost.slice(1)), ["compaction"]);

  const text = jsonLines(inClaudeCode(...caughtStale));
  const report = await replayText(text);
  assert.equal(verdict(Array(5).fill(report)).worthIt, "no");
  assert.deepEqual(sentBy(await replayText(text, { everyReminder: true })), ["long-list"]);
});

test("Qwen Code gets a reminder only with the next prompt", async () => {
  const step = (name, args) => [
    { role: "model", parts: [{ functionCall: { name, args } }] },
    { role: "user", parts: [{ functionResponse: { name, response: { output: "ok" } } }] },
  ];
  const text = (role, text) => ({ role, parts: [{ text }] });
  const todos = [..."abcd"].map((id) => ({ id, content: `Step ${id}`, status: "pending" }));
  const records = [
    text("user", "Go"),
    ...step("todo_write", { todos }),
    ...work(12).flatMap((_, at) => step("read_file", { at })),
    ...[text("model", "Done."), text("user", "And the tests?"), text("model", "Next.")],
  ].map((message, at) => ({ uuid: `u${at}`, type: "user", message }));
  const { source, versions } = await replayText(jsonLines(records));
  assert.deepEqual([source, versions[2].reminders.map((it) => it.request)], ["qwen", [15]]);
});

test("a conversation under way has not abandoned its list", async () => {
  const endedAt = (time) => {
    const timestamp = new Date(time).toISOString();
    return replayText(
      jsonLines(inClaudeCode(list(0), ...work(3)).map((it) => ({ ...it, timestamp }))),
    );
  };
  assert.equal(staleIn(await endedAt(Date.now())), 0);
  assert.equal(staleIn(await endedAt(Date.UTC(2025, 0))), 1);
});

test("a fork neither repeats its parent's gaps nor leaves them abandoned", async () => {
  const withRealIds = (...script) =>
    replayText(jsonLines(inClaudeCode(...script)).replaceAll("toolu_", "toolu_01AbCdEfGhIjKl"));
  const shared = [list(0), ...work(3), list(3), ...work(2)];
  const reports = [await withRealIds(...shared), await withRealIds(...shared, list(4))];
  for (const order of [reports, reports.toReversed()]) {
    const { gaps, stale } = verdict(order);
    assert.deepEqual({ gaps, stale }, { gaps: 2, stale: 1 });
  }
});

test("a list in a branch that was rewound is not stale", async () => {
  const before = [answer("Hello."), say("Plan it"), list(0), ...work(3)];
  const after = [say("Something else"), ...work(12), answer("Done.")];
  const lines = inClaudeCode(...before, ...after).map((it, at) => ({
    ...it,
    uuid: `u${at}`,
    parentUuid: `u${at - 1}`,
  }));
  assert.equal(staleIn(await replayText(jsonLines(lines))), 1);
  lines[inClaudeCode(...before).length].parentUuid = "u2";
  assert.equal(staleIn(await replayText(jsonLines(lines))), 0);

  const items = [...codex([say("Go"), ...before, ...after])];
  const rollBack = { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } };
  items.splice([...codex([say("Go"), ...before])].length, 0, rollBack);
  const report = await replayText(jsonLines(items));
  assert.deepEqual([staleIn(report), sentBy(report)], [0, []]);
});
