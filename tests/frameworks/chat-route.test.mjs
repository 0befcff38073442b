// examples/chat-route as it stands: the real useChat in a simulated DOM, and a scripted model.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { Window } from "happy-dom";
import Keyv from "keyv";
import { chatRoute } from "../../examples/chat-route/route.mjs";
import { assertAppendOnly, assertNoRefusal, remindedAt, remindersIn, serve } from "./checks.mjs";
import { modelOf, plainTool } from "./hosts/ai-sdk.mjs";
import { plan, subjects, work } from "./server/scripts.mjs";

async function openPage(t, route) {
  const window = new Window();
  const { document, navigator } = window;
  Object.assign(globalThis, { window, document });
  globalThis.navigator ??= navigator;
  const send = globalThis.fetch;
  t.mock.method(globalThis, "fetch", (url, init) =>
    url === "/api/chat" ? route(new Request(`http://127.0.0.1${url}`, init)) : send(url, init),
  );

  const source = readFileSync(
    new URL("../../examples/chat-route/page.jsx", import.meta.url),
    "utf8",
  );
  const { code } = createRequire(import.meta.url)("esbuild").transformSync(source, {
    loader: "jsx",
    jsx: "automatic",
  });
  const { default: Page } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const { createElement } = await import("react");
  const { createRoot } = await import("react-dom/client");
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  t.after(async () => {
    root.unmount();
    await window.happyDOM.close();
  });

  const shows = (selector) =>
    new Promise((resolve) => {
      const observer = new window.MutationObserver(() => {
        if (document.querySelector(selector)) resolve(observer.disconnect());
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    });
  root.render(createElement(Page));
  await shows("form");
  return {
    texts: (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent),
    async say(text) {
      const busy = shows("[aria-busy=true]");
      document.querySelector("input").value = text;
      document.querySelector("button").click();
      await busy;
      await shows("[aria-busy=false]");
    },
  };
}

test(
  "the page shows the list, the agent goes on, and pruning keeps the tasks",
  { timeout: 60_000 },
  async (t) => {
    const script = (request) =>
      [
        plan(request),
        { text: "The plan is made. Next I will write the parser." },
        plan(request, 1),
        { text: "Shall I go on?" },
        work(),
        { text: "Is this right?" },
        plan(request, 2),
        { text: "Shall I ship it?" },
      ][request.step - 1];
    const server = await serve(t, script);
    const settings = {
      model: modelOf(server.url, "anthropic"),
      store: new Keyv(),
      tools: { work: plainTool("work") },
      pruneAbove: 9,
    };
    // Every turn meets a new worker, which has only the store.
    const page = await openPage(t, (request) => chatRoute(settings)(request));
    const listWith = (done) =>
      subjects("a").map((it, at) => `${it} (${at < done ? "completed" : "pending"})`);

    await page.say("[chat a] Go.");
    assert.deepEqual(remindedAt(server.requests), [3], "the agent was sent on");
    assert.deepEqual(page.texts("li"), listWith(1));

    await page.say("Yes.");
    assertAppendOnly(server.requests);

    await page.say("It is.");
    const pruned = server.requests[6];
    assert.doesNotMatch(pruned.text, /tool_use/);
    assert.deepEqual(
      subjects("a").filter((it) => remindersIn(pruned).at(-1).includes(it)),
      subjects("a").slice(1),
    );
    assert.deepEqual(page.texts("li"), listWith(2));
    assert.equal(page.texts("p").at(-1), "Shall I ship it?");
    assert.doesNotMatch(page.texts("main").join(), /system-reminder/);
    assertNoRefusal(server);
  },
);
