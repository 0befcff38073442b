import assert from "node:assert/strict";
import { test } from "node:test";
import { firstEdit, refusal, thinkingSignature, wireUnits } from "./rules.mjs";

const user = (...content) => ({ role: "user", content });
const assistant = (...content) => ({ role: "assistant", content });
const text = (text) => ({ type: "text", text });
const ask = { role: "user", content: "go" };

const use = assistant({ type: "tool_use", id: "a" });
const result = { type: "tool_result", tool_use_id: "a" };
const serverUse = assistant({ type: "server_tool_use", id: "s" }, ...use.content);
const chatCall = { role: "assistant", tool_calls: [{ id: "a" }] };
const chatResult = { role: "tool", tool_call_id: "a" };
const call = { type: "function_call", call_id: "a" };
const output = { type: "function_call_output", call_id: "a" };
const reasoning = { type: "reasoning" };
const geminiCall = { role: "model", parts: [{ functionCall: { name: "f" } }] };
const response = { functionResponse: { name: "f" } };
const converse = [user({ text: "go" }), assistant({ toolUse: { toolUseId: "a" } })];
const toolResult = { toolResult: { toolUseId: "a" } };

for (const [provider, history, expected] of [
  ["anthropic", [ask, use, user(result), ask], null],
  ["anthropic", [ask, use, user(text("x"), result)], /come first/],
  ["anthropic", [ask, use, ask], /do not match/],
  ["anthropic", [ask, serverUse, user(result, text("x"))], /server tool/],
  ["anthropic", [ask, assistant(text("x"))], /prefill/],
  ["openai-chat", [ask, chatCall, chatResult, ask], null],
  ["openai-chat", [ask, chatCall, ask, chatResult], /before the result/],
  ["mistral", [ask, chatCall, chatResult], null],
  ["mistral", [ask, chatCall, chatResult, ask], /after role 'tool'/],
  ["mistral", [ask, ask], /after role 'user'/],
  ["openai-responses", [ask, reasoning, call, output, ask], null],
  ["openai-responses", [ask, reasoning, ask, call, output], /reasoning/],
  ["gemini", [geminiCall, { role: "user", parts: [response] }], null],
  ["gemini", [geminiCall, { role: "user", parts: [response, { text: "x" }] }], /text follows/],
  ["gemini", [geminiCall, { role: "user", parts: [{ text: "x" }] }], /do not match/],
  ["bedrock", [...converse, user(toolResult)], null],
  ["bedrock", [...converse, user(toolResult, { text: "x" })], /share a turn/],
  ["bedrock", [...converse, user(toolResult), user({ text: "x" })], /alternate/],
]) {
  test(`${provider} ${expected ? `refuses: ${expected.source}` : "accepts a good order"}`, () => {
    const reason = refusal(provider, { messages: history, input: history, contents: history });
    if (expected) assert.match(reason, expected);
    else assert.equal(reason, null);
  });
}

test("thinking is bound to the text before it, but not to its cache marks or form", () => {
  const signature = thinkingSignature({ messages: [ask] });
  const after = (first) => ({
    messages: [first, assistant({ type: "thinking", signature }, text("ok")), ask],
  });
  const marked = user({ cache_control: { type: "ephemeral" }, ...text("go") });
  assert.equal(refusal("anthropic", after(marked)), null);
  assert.match(refusal("anthropic", after(user(text("go"), text("x")))), /different conversation/);
});

test("an edit of the past is told from an addition", () => {
  const units = (...messages) => wireUnits("openai-chat", { messages });
  assert.equal(firstEdit(units(ask), units(ask, chatCall)), -1);
  assert.equal(firstEdit(units(ask), units({ ...ask, content: "go!" }, chatCall)), 1);
});
