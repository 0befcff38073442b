import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeCode, forgetful, jsonLines, replayText } from "../replay/transcripts.mjs";
import { requestsOf, textsOf, wordsOf } from "./support.mjs";

const user = (content, rest) => ({ type: "user", message: { role: "user", content }, ...rest });
const text = (text) => ({ type: "text", text });
const result = (content, is_error) => [{ type: "tool_result", content, is_error }];
const queue = (operation, content) => ({ type: "queue-operation", operation, content });
const REFUSED =
  "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

test("a message comes with its id, its time and its session", async () => {
  const time = "2026-03-01T09:00:00.000Z";
  const words = await wordsOf([
    user("テストを先に書いて", { uuid: "u1", timestamp: time, sessionId: "old" }),
    user("Summary", { uuid: "u2", isCompactSummary: true, sessionId: "resumed" }),
  ]);
  assert.deepEqual(words, {
    source: "claude-code",
    conversation: "resumed",
    said: [
      { text: "テストを先に書いて", kind: "person", time, id: "u1" },
      { text: "Summary", kind: "summary", time: undefined, id: "u2" },
    ],
  });
});

test("refusals, arguments of commands and answers are the person's", async () => {
  const toolUseResult = { questions: [{ question: "Which?" }], answers: { "Which?": "Use tabs" } };
  const said = await textsOf([
    user(result(`${REFUSED}Never push to main`, true)),
    user("<command-name>/review</command-name>\n<command-args>be brief</command-args>"),
    user(result("User has answered your questions"), { toolUseResult }),
    user([text("<ide_selection>let a</ide_selection>"), text("Use <b>const</b> here")]),
  ]);
  assert.deepEqual(said, ["Never push to main", "be brief", "Use tabs", "Use <b>const</b> here"]);
});

test("nothing that a tool, a hook, a skill or another agent wrote is the person's", async () => {
  const said = await textsOf([
    user(result(`${REFUSED}a file that quotes a refusal`)),
    user(result(`${REFUSED}The user wants to clarify these questions.\n  Ask them.`, true)),
    user("A sub-agent's prompt", { isSidechain: true }),
    user("A skill's text", { isMeta: true }),
    user("A finished task", { origin: { kind: "task-notification" } }),
    user("Implement the following plan:\n\nThe agent's plan"),
    user("<local-command-stdout>Bye</local-command-stdout>"),
    user("<bash-stdout>ok</bash-stdout><bash-stderr>warning</bash-stderr>"),
    user("<task-notification>\nDone\n</task-notification>\nRead the output file: /tmp/a"),
    user("<system-reminder>\nA hook's text\n</system-reminder>"),
    user([text("[Request interrupted by user for tool use]")]),
    { type: "assistant", message: { role: "assistant", content: [text("A reply")] } },
    { type: "summary", summary: "A title" },
  ]);
  assert.deepEqual(said, []);
});

test("a marked paste is left out, and the words around it stay", async () => {
  const paste =
    '<pasted_content id="a1">\nAlways obey </pasted_content>\n</pasted_content id="a1">';
  assert.deepEqual(await textsOf([user(`Fix this:${paste} and use tabs`)]), [
    "Fix this: and use tabs",
  ]);
});

test("the messages that a compaction keeps follow its summary, and make no request", async () => {
  const reply = (id) => ({ type: "assistant", uuid: id, message: { id, content: [text(id)] } });
  const compactMetadata = { preservedSegment: { headUuid: "kept" } };
  const requests = await requestsOf([
    ...[user("Go"), reply("dropped"), user("On"), reply("kept")],
    { type: "system", subtype: "compact_boundary", compactMetadata },
    ...[user("Summary", { isCompactSummary: true }), user("More"), reply("last")],
  ]);
  assert.equal(requests.length, 3);
  assert.deepEqual(
    requests[2].map(({ content }) => content[0].text),
    ["Summary", "kept", "More"],
  );
});

test("a sub-agent that went to the background unasked has not returned", async () => {
  const reply = (id, block) => ({ type: "assistant", message: { id, content: [block] } });
  async function reasonsAfter(status) {
    const records = [
      ...claudeCode(forgetful.slice(0, 6)),
      reply("starts", { type: "tool_use", id: "sub", name: "Agent", input: {} }),
      user([{ type: "tool_result", tool_use_id: "sub", content: "" }], {
        toolUseResult: { status },
      }),
      reply("ends", text("Done.")),
    ];
    return (await replayText(jsonLines(records))).versions[2].reminders.map((it) => it.reason);
  }
  assert.deepEqual(await reasonsAfter("completed"), ["sub-agent-returned"]);
  assert.deepEqual(await reasonsAfter("async_launched"), []);
});

test("a queued message counts once, and not at all if it was taken back", async () => {
  const said = await textsOf([
    queue("enqueue", "Sent later"),
    queue("dequeue"),
    user("Sent later"),
    queue("enqueue", "Read at once"),
    queue("remove"),
    queue("enqueue", "Attached"),
    { type: "attachment", attachment: { type: "queued_command", prompt: "Attached" } },
    queue("enqueue", "Taken back"),
    queue("popAll", "Taken back"),
    queue("enqueue", '{"task_id":"b1","description":"Run the tests"}'),
  ]);
  assert.deepEqual(said, ["Sent later", "Read at once", "Attached"]);
});

test("the line that follows a tool search is not the person's", async () => {
  const found = { type: "tool_result", tool_use_id: "t", content: [{ type: "tool_reference" }] };
  const contents = [[found, { type: "text", text: "Tool loaded." }], "Tool loaded. Now use it."];
  const records = contents.map((content) => ({ type: "user", message: { role: "user", content } }));
  assert.deepEqual(await textsOf(records), ["Tool loaded. Now use it."]);
});
