import assert from "node:assert/strict";
import { test } from "node:test";
import { shouldertap } from "shouldertap/openai-agents";
import { serve } from "./checks.mjs";
import * as host from "./hosts/openai-agents.mjs";
import { HINT, prove, proveServerHeld, summaryFor } from "./proof.mjs";

prove(host);
proveServerHeld(host, "openai-responses", ["chain", "conversation"]);

for (const wire of ["openai-responses", "mistral"]) {
  test(`a Model serves as llm outside any run: ${wire}`, async (t) => {
    const server = await serve(t, () => ({ text: HINT }));
    const model = host.modelOf(server.url, wire);
    const { withTap } = shouldertap(model, { llm: { hint: model } });
    const [hint] = await withTap("a", (tap) => tap.onSummaryRefreshed(summaryFor("a")));
    assert.equal(hint.content, HINT);
  });
}

test("a model's name, or task tools without a key, are refused at once", () => {
  const refused = (message) => ({ code: "INVALID_OPTION", message });
  assert.throws(() => shouldertap("gpt-5.6"), refused(/Model object/));
  const model = shouldertap(host.modelOf("http://127.0.0.1", "mistral"));
  assert.throws(() => model.taskTools(), refused(/needs a key/));
});
