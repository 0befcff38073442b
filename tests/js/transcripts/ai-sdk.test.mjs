import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSurvivesDamage, outcomeOf, requestsOf, textsOf } from "./support.mjs";

const step = { type: "step-start" };
const input = { todos: [{ content: "Ship", status: "pending" }] };
const messages = [
  { id: "a", role: "user", parts: [{ type: "text", text: "Go" }] },
  {
    id: "b",
    role: "assistant",
    parts: [
      step,
      { type: "tool-TodoWrite", toolCallId: "1", state: "output-available", input, output: {} },
      step,
      {
        type: "dynamic-tool",
        toolName: "TodoWrite",
        toolCallId: "2",
        state: "output-denied",
        input: { todos: [] },
        approval: { approved: false, reason: "Keep the list" },
      },
      { type: "data-progress", data: {} },
      step,
      { type: "text", text: "Done" },
    ],
  },
];

test("each step of a message is a request, in an array or in the body that useChat sends", async () => {
  for (const value of [messages, { id: "chat", messages }]) {
    assert.deepEqual(await outcomeOf([value]), ["ai-sdk", 3, 0, ["Ship"]]);
    assert.deepEqual(await textsOf([value]), ["Go", "Keep the list"]);
    const roles = (await requestsOf([value])).at(-1).map(({ role }) => role);
    assert.deepEqual(roles, ["user", "assistant", "tool", "assistant", "tool"]);
  }
});

test("a first message with no parts does not hide the format", async () => {
  const outcome = await outcomeOf([[{ ...messages[0], parts: [] }, messages[1]]]);
  assert.deepEqual(outcome, ["ai-sdk", 3, 0, ["Ship"]]);
});

test("a chat that was saved before version 5 keeps its tool calls", async () => {
  const toolInvocation = { toolName: "TodoWrite", toolCallId: "1", args: input };
  const saved = (rest) => [
    messages[0],
    {
      role: "assistant",
      parts: [
        step,
        { type: "tool-invocation", toolInvocation: { ...toolInvocation, ...rest } },
        step,
        { type: "text", text: "Done" },
      ],
    },
  ];
  assert.deepEqual(await outcomeOf(saved({ state: "result", result: {} })), [
    "ai-sdk",
    2,
    0,
    ["Ship"],
  ]);
  assert.deepEqual(await outcomeOf(saved({ state: "partial-call" })), ["ai-sdk", 1, 0, []]);
});

test("odd values crash nothing", () => assertSurvivesDamage(messages));
