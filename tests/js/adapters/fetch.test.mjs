import assert from "node:assert/strict";
import { test } from "node:test";
import { shouldertap } from "shouldertap/fetch";
import { bodyOf, historyAt, open, reminded, URL } from "./chat.mjs";

const due = bodyOf(historyAt(9));
const post = (body, headers) => ({ method: "POST", body, headers });

for (const [what, url, init] of [
  ["nothing to add", URL, post(JSON.stringify(JSON.parse(bodyOf(historyAt(8))), null, 3))],
  ["another endpoint", "http://127.0.0.1/v1/messages/count_tokens", post(due)],
  ["no body", URL, undefined],
  ["a form", URL, post(new FormData())],
  ["a body that is cut off", URL, post(due.slice(0, -9))],
  ["no history", "http://127.0.0.1/v1/threads/t/messages", post('{"role":"user"}')],
  ["an AWS signature", URL, post(due, { authorization: "AWS4-HMAC-SHA256 Signature=0" })],
]) {
  test(`a request with ${what} is passed on as the same objects`, async () => {
    const response = new Response();
    const calls = [];
    const tapped = shouldertap({
      key: "a",
      fetch: async (...args) => calls.push(args) && response,
    });
    assert.equal(await tapped(url, init), response);
    assert.equal(calls[0][0], url);
    assert.equal(calls[0][1], init);
  });
}

test("a Request object keeps its headers, but for a length that no longer holds", async () => {
  const tapped = shouldertap({ fetch: async (input, init) => new Request(input, init) });
  const headers = { authorization: "Bearer test", "content-length": `${due.length}` };
  const sent = await tapped(new Request(URL, post(due, { ...headers, "x-shouldertap-key": "a" })));
  assert.deepEqual([...sent.headers.keys()], ["authorization", "content-type"]);
  assert.deepEqual(reminded((await sent.json()).messages), [9]);
});

test("odd tools or messages never stop a request", async () => {
  const { adapter } = open();
  for (const body of ['{"messages":[null,7],"tools":[null]}', '{"messages":[],"tools":7}']) {
    assert.equal((await adapter(URL, post(body))).body, body);
  }
});

test("a streamed reply arrives whole, and is read, wherever its chunks are cut", async () => {
  const todos = [{ content: "日本語の課題", status: "pending" }];
  const call = { type: "function_call", call_id: "c", name: "write_todos" };
  const output = [{ ...call, arguments: JSON.stringify({ todos }) }];
  const event = { type: "response.completed", response: { id: "r2", output } };
  const text = `: ping\r\n\r\ndata: ${JSON.stringify(event)}\r\n\r\n`;
  const headers = { "content-type": "text/event-stream" };
  const bytes = () => [...Buffer.from(text)].map((byte) => Uint8Array.of(byte));
  const fetch = async () => new Response(ReadableStream.from(bytes()), { headers });
  const tapped = shouldertap({ key: "a", fetch });
  const body = JSON.stringify({ previous_response_id: "r1", input: "Go", tools: [call] });
  const response = await tapped("http://127.0.0.1/v1/responses", post(body));
  assert.equal(await response.text(), text);
  assert.equal((await tapped.withTap("a", (tap) => tap.tasks()))[0].subject, "日本語の課題");
});
