// A scripted OpenAI-compatible server on loopback, and the steps that connect the page to it.

import { json } from "node:stream/consumers";
import { listen } from "./browser.mjs";

export const KEY = "test-key-for-loopback";

/** For an answer that keeps its stream open. */
export const forever = () => new Promise(() => {});

export const task = (subject) => JSON.stringify({ subject, description: subject });

export async function chooseServer(page, baseUrl, key = "") {
  await page.locator(".model").click();
  const fields = page.locator("dialog[open] input");
  for (const [at, value] of [baseUrl, "loopback", key].entries()) await fields.nth(at).fill(value);
  await page.keyboard.press("Enter");
}

const saysNone = ({ delta }) => delta({ content: "NONE" });

/**
 * `answer` gets each request of the chat, and `background` each question of the tap. A stream that
 * they leave open is ended for them, with usage and `[DONE]`.
 */
export async function connect(page, t, answer, { background = saysNone, headers = [] } = {}) {
  const requests = [];
  const server = await listen(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", [
      "authorization",
      "content-type",
      ...headers,
    ]);
    if (request.method === "OPTIONS") return response.end();
    if (request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    if (request.headers.authorization !== `Bearer ${KEY}`) return response.writeHead(401).end();
    response.setHeader("content-type", "text/event-stream");
    const body = await json(request);
    const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\r\n\r\n`);
    const delta = (delta, finish_reason = null) =>
      send({ choices: [{ index: 0, delta, finish_reason }] });
    const refuse = (status, body) =>
      response
        .writeHead(status, { "content-type": "application/json" })
        .end(typeof body === "string" ? body : JSON.stringify(body));
    const tools = { body, request, response, send, delta, refuse };
    if (body.tools) await answer({ step: requests.push(body), ...tools });
    else await background(tools);
    if (response.writableEnded) return;
    send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 7 } });
    response.end("data: [DONE]");
  });
  t.after(server.close);
  await chooseServer(page, `${server.url}/v1/`, KEY);
  return { requests, close: server.close };
}

/** Sends a message in either language. */
export async function say(page, text) {
  await page.locator(".composer textarea").fill(text);
  await page.keyboard.press("Enter");
}

export const repliesOf = (page) => page.locator(".items .prose").allInnerTexts();
export const tasksOf = (page) => page.locator(".project .tasks span").allInnerTexts();
export const streamed = (page, text) => page.locator(".partial", { hasText: text }).waitFor();

/** Presses Stop as soon as `text` has streamed in, which is too soon for a click from here. */
export const stopWhenStreamed = (page, text) =>
  page.evaluate(`{
    const partial = document.querySelector(".partial");
    const watcher = new MutationObserver(() => {
      if (!partial.textContent.includes(${JSON.stringify(text)})) return;
      watcher.disconnect();
      document.querySelector(".composer form [type=button]").click();
    });
    watcher.observe(partial, { childList: true });
  }`);
