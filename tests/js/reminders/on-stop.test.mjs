import assert from "node:assert/strict";
import { test } from "node:test";
import { blocksIn, Conversation } from "../support/conversation.mjs";
import { formats } from "../support/formats.mjs";

function stop(conversation, words, context = conversation.context) {
  conversation.request();
  conversation.add(conversation.format.say(words));
  return conversation.tap.onStop(conversation.history, context);
}
const started = (options) => new Conversation(options).write();

for (const format of Object.keys(formats)) {
  test(`R14: five stops in a row give two continuations, which stay, in ${format}`, () => {
    const conversation = started({ format });
    const answers = [1, 2, 3, 4, 5].map((at) => stop(conversation.restore(), `Stop ${at}.`));
    assert.deepEqual(answers.map(Boolean), [true, true, false, false, false]);
    assert.equal(answers[0].length, answers[1].length - 2);
    assert.deepEqual(conversation.request().slice(0, answers[1].length), answers[1]);
    assert.deepEqual(blocksIn(conversation.history), []);
    assert.ok(stop(conversation.add(conversation.format.user("More.")), "Done."), "a new turn");
  });
}

test("an equal history gets the same answer and counts once", () => {
  const conversation = started();
  const sent = stop(conversation, "Done.");
  assert.match(sent.at(-1).content, /^<system-reminder>[^]*Write the parser/);
  for (const history of [conversation.history, sent]) {
    assert.deepEqual(conversation.tap.onStop(history), sent);
    assert.deepEqual(conversation.tap.onPreLlmRequest(history), sent);
  }
  assert.ok(stop(conversation, "Done again."));
});

test("R13: it may stop at a question, in English or Japanese", () => {
  const questions = [
    "Shall I go on?",
    "**Which one?**\n",
    "Which do you prefer?\n\n1. Postgres\n2. SQLite",
    "Is that right? Let me know.",
    "続けますか？",
    "どちらにしますか？\n・A案\n・B案",
    "このまま進めてよろしいでしょうか。",
  ];
  for (const words of questions) assert.equal(stop(started(), words), null, words);
  for (const words of [
    "I used `a?.b` and /x?y=1.",
    "Was it the lexer?\nIt was, and it is fixed.",
    "完了しました。",
  ]) {
    assert.ok(stop(started(), words), words);
  }
});

test("R13: it may stop when only blocked tasks remain, or tasks that wait for them", () => {
  assert.equal(stop(started().write({ A: "blocked", B: "completed" }), "Stuck."), null);
  const waiting = new Conversation().step(
    { name: "TaskCreate", input: { subject: "A" } },
    { name: "TaskCreate", input: { subject: "B" } },
    { name: "TaskUpdate", input: { taskId: "1", status: "blocked", addBlocks: ["2"] } },
  );
  assert.equal(stop(waiting, "Stuck."), null);
  assert.deepEqual(waiting.reasons("reminder-held"), ["blocked"]);
});

test("R14: none for a sub-agent, without the task tool, or with reminders off", () => {
  assert.equal(stop(started(), "Done.", { tools: ["Read"] }), null);
  assert.equal(stop(started(), "Done.", { agent: "sub" }), null);
  assert.equal(stop(started({ reminders: false }), "Done."), null);
});

test("none after an abort, or before the agent has stopped", () => {
  assert.equal(stop(started(), "I was", { aborted: true }), null);
  const pi = started({ format: "pi" }).add({
    role: "assistant",
    content: [],
    stopReason: "aborted",
  });
  assert.equal(pi.tap.onStop(pi.history), null);
  const { tap, history } = started();
  assert.equal(tap.onStop(history), null);
  assert.equal(tap.onStop(history.slice(0, -1)), null);
});

test("a continuation takes the place of a reminder that is due, and starts the cooldown", () => {
  const conversation = started();
  conversation.idle(6);
  assert.equal(blocksIn(stop(conversation, "Done.")).length, 1);
  conversation.request();
  assert.deepEqual(conversation.idle(9), [9]);
});

test("an unanswered continuation is left out where two user messages would be refused", () => {
  for (const [model, blocks] of [
    ["ministral-8b", 0],
    ["gpt-5", 1],
  ]) {
    const conversation = started({ format: "openai-chat", context: { model } });
    stop(conversation, "Done.");
    assert.equal(
      blocksIn(conversation.add(conversation.format.user("Wait.")).request()).length,
      blocks,
    );
  }
});
