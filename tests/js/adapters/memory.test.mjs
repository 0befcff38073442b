import assert from "node:assert/strict";
import { test } from "node:test";
import { historyAt } from "./chat.mjs";

// The package does not export its wasm memory, so catch it as the module starts.
let memory;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memory = this.exports.memory ?? memory;
  }
};
const { shouldertap } = await import("shouldertap/ai-sdk");

const [user, plan] = historyAt(2);
const { name, arguments: input } = plan.tool_calls[0].function;
const ids = { toolCallId: "plan", toolName: name };
const prompt = [
  { role: "user", content: [{ type: "text", text: user.content }] },
  { role: "assistant", content: [{ type: "tool-call", ...ids, input: JSON.parse(input) }] },
  {
    role: "tool",
    content: [{ type: "tool-result", ...ids, output: { type: "text", value: "ok" } }],
  },
];
const model = { provider: "scripted", modelId: "scripted" };

for (const keyed of [false, true]) {
  test(`100,000 taps ${keyed ? "evicted" : "made for one request"} level off`, async () => {
    const { transformParams } = shouldertap({ reminders: { after: 1 } });
    const request = (at) => {
      const providerOptions = { shouldertap: { key: keyed ? `chat-${at}` : undefined } };
      return transformParams({ params: { prompt, tools: [{ name }], providerOptions }, model });
    };
    // Nothing is awaited in the loops, so no finalizer can help.
    for (let at = 0; at < 10_000; at++) request(at);
    const early = memory.buffer.byteLength;
    for (let at = 10_000; at < 100_000; at++) request(at);
    assert.equal(memory.buffer.byteLength, early);
    assert.match(JSON.stringify(await request(0)), /system-reminder/);
  });
}
