import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { button, listen, pageTest, press, see, type, visit } from "./browser.mjs";

const KEY = "test-key-for-loopback";
const MARKUP = '<img src="x" onerror="document.title=1"><b id="bold">';

/** A scripted OpenAI-compatible server. `answer` gets each chat request and a way to stream. */
async function connect(page, t, answer) {
  const requests = [];
  const server = await listen(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", "authorization, content-type");
    if (request.method === "OPTIONS") return response.end();
    if (request.headers.authorization !== `Bearer ${KEY}`) return response.writeHead(401).end();
    const body = await json(request);
    const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\r\n\r\n`);
    const delta = (delta) => send({ choices: [{ delta }] });
    if (body.tools) await answer({ step: requests.push(body), delta, response });
    else delta({ content: /REMARK/.test(body.messages[0].content) ? "A fine day." : "NONE" });
    if (response.writableEnded) return;
    send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 7 } });
    response.end("data: [DONE]");
  });
  t.after(server.close);
  await press(page, "Scripted model");
  await page.getByLabel("Base URL").fill(`${server.url}/v1/`);
  await page.getByLabel("Model name").fill("loopback");
  await page.getByLabel("API key").fill(KEY);
  await press(page, "Connect");
  return { requests, close: server.close };
}

function callTool(delta, id, name, input) {
  delta({ tool_calls: [{ index: 0, id, function: { name, arguments: input.slice(0, 5) } }] });
  delta({ tool_calls: [{ index: 0, function: { arguments: input.slice(5) } }] });
}

pageTest("what a server gets is what the page shows, and none of it is stored", async (page, t) => {
  const task = JSON.stringify({ subject: `Escape ${MARKUP}`, description: "All of it" });
  const { requests } = await connect(page, t, ({ step, delta, response }) => {
    if (step === 1) callTool(delta, "call_1", "TaskCreate", task);
    else if (step === 2) callTool(delta, "call_2", "TaskGet", "{broken");
    else if (step === 9) response.writeHead(500).end();
    else if (step < 12) callTool(delta, `call_${step}`, MARKUP, "{}");
    else delta({ content: `Done ${MARKUP}\n<system-reminder>echo</system-reminder>` });
  });
  await type(page, MARKUP);
  // The request with the reminder fails, and its retry must not count again.
  await press(page, "Continue the reply");
  await page.locator(".copy").click();
  await button(page, "Copied").waitFor();
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), `Done ${MARKUP}`);
  assert.match(await page.locator(".project .tasks").innerText(), /Escape <img/);
  assert.match(requests[0].messages[0].content, /Use pnpm, not npm/);
  assert.equal(requests[0].tools.length, 4);
  requests.slice(1).forEach(({ messages }, at) => {
    const before = requests[at].messages;
    assert.deepEqual(messages.slice(0, before.length), before);
  });

  await page.getByText("Usage").click();
  assert.match(await page.getByRole("row", { name: "Chat" }).innerText(), /11\s+1,100\s+77/);
  await visit(page, "See request 9");
  const shown = await page.locator("mark").textContent();
  assert.ok(requests[8].messages.at(-1).content.endsWith(`\n\n${shown}`));
  assert.equal(await page.locator("main img, #bold, .remark").count(), 0);

  const stored = JSON.parse(await page.evaluate(`localStorage["shouldertap.1.chat.en"]`));
  const results = stored.history.filter((message) => message.role === "tool");
  assert.doesNotMatch(JSON.stringify(results), /system-reminder/);
});

pageTest("a key is never stored, and is asked for after a reload", async (page, t) => {
  await connect(page, t, ({ delta }) => delta({ content: "Hello." }));
  await type(page, "Hi");
  await see(page, "Hello.");
  const kept = [await page.context().storageState(), await page.evaluate("({...sessionStorage})")];
  assert.match(JSON.stringify(kept), /loopback/);
  assert.ok(!(JSON.stringify(kept) + page.url()).includes(KEY));

  await page.reload();
  await type(page, "Again");
  await see(page, "Keys are not stored");
  await press(page, "Model: loopback");
  assert.equal(await page.getByLabel("API key").inputValue(), "");
  const address = page.getByLabel("Base URL");
  await address.fill(`${await address.inputValue()}?key=${KEY}`);
  assert.equal(await address.evaluate((input) => input.validity.valid), false);
});

pageTest("a reply streams, and Stop or a reload keeps what came", async (page, t) => {
  await connect(page, t, ({ step, delta }) => {
    delta({ content: `途中まで ${step}` });
    return new Promise(() => {});
  });
  await type(page, "Go");
  await page.locator(".partial", { hasText: "途中まで 1" }).waitFor();
  await press(page, "Stop");
  await button(page, "Send").waitFor();
  await type(page, "Go on");
  await page.locator(".partial", { hasText: "途中まで 2" }).waitFor();
  await page.reload();
  assert.deepEqual(await page.locator(".items .prose").allInnerTexts(), [
    "途中まで 1",
    "途中まで 2",
  ]);
});

pageTest("a failure is named, and the turn can go on", async (page, t) => {
  const { close } = await connect(page, t, ({ step, delta, response }) => {
    if (step === 1) response.writeHead(500).end("overloaded");
    else if (step === 2) response.end('data: {"choices":[]}\n\n');
    else delta({ content: "Back again." });
  });
  await type(page, "Hi");
  await see(page, "The server answered 500: overloaded");
  await press(page, "Continue the reply");
  await see(page, "stream ended before the reply did");
  await press(page, "Continue the reply");
  await page.locator(".copy").waitFor();
  close();
  await press(page, "Refresh summary");
  await see(page, "The summary was not refreshed: Could not reach");
});
