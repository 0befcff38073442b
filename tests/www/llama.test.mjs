// The page against a real llama.cpp server, with any model:
//   llama-server -m MODEL.gguf --jinja --port 8080
//   LLAMA_CPP_URL=http://127.0.0.1:8080/v1 npm run test:www

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, pageTest, press, see, type } from "./browser.mjs";
import { chooseServer, tasksOf } from "./scripted-server.mjs";

const url = process.env.LLAMA_CPP_URL;
const llamaTest = (name, body) =>
  url ? pageTest(name, body) : test(name, { skip: "LLAMA_CPP_URL is not set" });

/** Connects, and adds to each request what keeps any model brief and repeatable. */
async function connect(page, settingsOf) {
  page.setDefaultTimeout(120_000);
  await page.route(`${url}/chat/completions`, (route) => {
    const body = route.request().postDataJSON();
    const settings = { temperature: 0, max_tokens: 16, ...(body.tools && settingsOf(body)) };
    return route.continue({ postData: { ...body, ...settings } });
  });
  await chooseServer(page, url);
}

/** Makes the model say just this. */
const saying = (text) => ({ tools: undefined, grammar: `root ::= "${text}"`, max_tokens: 64 });

llamaTest("llama.cpp: a reply is cut off at the limit, and goes on", async (page) => {
  const endless = { max_tokens: 8, ignore_eos: true };
  await connect(page, ({ messages }) => (messages.length === 2 ? endless : saying("完了 done")));
  await type(page, "Tell me a long story.");
  await see(page, "Cut off: the model reached its length limit");
  await press(page, "Continue the reply");
  await page.locator(".items .prose", { hasText: "完了 done" }).waitFor();
  await button(page, "Continue the reply").waitFor({ state: "hidden" });
  await page.getByText("Usage").click();
  const usage = await page.getByRole("row", { name: "Chat" }).innerText();
  assert.match(usage, /^Chat\s+2\s+[1-9][\d,]+\s+[1-9]\d/);
});

llamaTest("llama.cpp: Stop keeps what came, and frees the server", async (page) => {
  const endless = { max_tokens: 4000, ignore_eos: true };
  await connect(page, ({ messages }) => (messages.length === 2 ? endless : saying("Free")));
  await type(page, "Tell me a long story.");
  await page.locator(".partial", { hasText: /\S/ }).waitFor();
  await press(page, "Stop");
  await see(page, "Cut off: the reply was stopped");
  await press(page, "Continue the reply");
  await page.locator(".items .prose", { hasText: /^Free$/ }).waitFor();
});

llamaTest(
  "llama.cpp: a streamed tool call makes a task, and the server accepts its result",
  async (page, t) => {
    const { chat_template_caps: can } = await (await fetch(new URL("../props", `${url}/`))).json();
    if (!can.supports_tool_calls) return t.skip("this model's template has no tool calls");
    const forced = (tools) => ({
      tools: tools.filter((tool) => tool.function.name === "TaskCreate"),
      tool_choice: "required",
      parallel_tool_calls: false,
      max_tokens: 200,
    });
    await connect(page, ({ messages, tools }) =>
      messages.length === 2 ? forced(tools) : saying("Planned"),
    );
    await type(page, "Call TaskCreate for: Buy eggs");
    await page.locator(".items .prose", { hasText: /^Planned$/ }).waitFor();
    assert.match((await tasksOf(page)).join(), /eggs/i);
  },
);

llamaTest("llama.cpp: a wrong path gets the advice about the base URL", async (page) => {
  await chooseServer(page, `${url}/nowhere`);
  await type(page, "Hi");
  await see(page, /\(404\). Check the model name and the base URL/);
});
