import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoRefusal, remindersIn, serve } from "./checks.mjs";
import * as host from "./hosts/mastra.mjs";
import { prove } from "./proof.mjs";
import { plan } from "./server/scripts.mjs";

prove(host);

test("Mastra's sliding window neither moves nor repeats a reminder", async (t) => {
  const server = await serve(t, (r) => (r.step === 1 ? plan(r) : { text: `Reply ${r.step}.` }));
  const setup = { url: server.url, wire: "mistral", disk: new Map(), lastMessages: 10 };
  const { turn } = host.start(setup);
  await turn("a", "[chat a] Go.");
  for (let step = 3; step <= 20; step++) await turn("a", `[chat a] Question ${step}.`);

  const requests = server.lane("a");
  assert.ok(!requests[8].text.includes("Go."), "the plan has left the window");
  const carriers = ({ body }) =>
    body.messages
      .map((message) => JSON.stringify(message))
      .filter((text) => remindersIn({ text }).length > 0)
      .map((text) => Number(/Question (\d+)/.exec(text)[1]));
  for (const request of requests) {
    const inWindow = [9, 17].filter((step) => request.text.includes(`Question ${step}.`));
    assert.deepEqual(carriers(request), inWindow, `step ${request.step}`);
  }
  assertNoRefusal(server);
});
