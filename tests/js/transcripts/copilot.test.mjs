import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSurvivesDamage, outcomeOf, requestsOf, textsOf } from "./support.mjs";

const event = (type, data, rest) => ({ type, data, ...rest });
const call = (name, input, content) => [
  event("assistant.message", { toolRequests: [{ toolCallId: name, name, arguments: input }] }),
  event("tool.execution_complete", { toolCallId: name, success: true, result: { content } }),
];
const events = [
  event("session.start", { sessionId: "session-1" }),
  event("user.message", { content: "Go", transformedContent: "The time. Go" }),
  event("user.message", { content: "A skill's text", source: "skill-review" }),
  ...call("TodoWrite", { todos: [{ content: "Ship", status: "pending" }] }, "Saved"),
  event("user.message", { content: "A sub-agent's prompt" }, { agentId: "1" }),
  event("assistant.message", { content: "A sub-agent's reply" }, { agentId: "1" }),
  ...call("view", {}, "User responded: a file that quotes an answer"),
  event("permission.completed", {
    result: { kind: "denied-interactively-by-user", feedback: "No" },
  }),
  event("session.compaction_start", {}),
  ...call("ask_user", {}, "User responded: Use tabs"),
  event("session.compaction_complete", { success: true, summaryContent: "Summary" }),
  event("assistant.message", { content: "Done" }),
];

test("messages, refusals and answers are the person's", async () => {
  assert.deepEqual(await textsOf(events), ["Go", "No", "Use tabs", "Summary"]);
});

test("what came while the summary was being made stays after it", async () => {
  const roles = (await requestsOf(events)).at(-1).map(({ role }) => role);
  assert.deepEqual(roles, ["user", "assistant", "tool"]);
  assert.deepEqual(await outcomeOf(events), ["copilot", 4, 1, ["Ship"]]);
});

test("a turn that a notice starts, or that follows a plain reply, is a request", async () => {
  const turn = [event("assistant.turn_start", {}), event("assistant.message", { content: "Ok" })];
  const notice = event("system.notification", { content: "An agent has finished" });
  const records = [...events.slice(0, 2), ...turn, ...turn, notice, ...turn];
  const requests = await requestsOf(records);
  assert.deepEqual(
    requests.map((messages) => messages.at(-1).content),
    ["The time. Go", "Ok", "An agent has finished"],
  );
  assert.deepEqual(await textsOf(records), ["Go"]);
});

test("odd values crash nothing", () => assertSurvivesDamage(events));
