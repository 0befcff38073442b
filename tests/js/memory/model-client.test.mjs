// The Chat Completions client against a scripted server on loopback.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createTap } from "shouldertap";
import { openAiCompatible } from "shouldertap/node";
import { folderWith } from "./folders.mjs";

const KEY = "fake-key-for-tests";
const messages = [{ role: "user", content: "Hello." }];
const choice = (message, finish_reason = "stop") => ({ choices: [{ message, finish_reason }] });
const answer =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
const fine = answer(choice({ content: "NONE" }));
const busy = (headers) => answer({ error: { message: "Slow down." } }, 429, headers);

/** Each request gets the next of `answers`, and the last one repeats. */
async function serve(t, answers, options) {
  const requests = [];
  const times = [];
  const server = createServer(async (request, response) => {
    requests.push(await json(request));
    times.push(performance.now());
    (answers[requests.length - 1] ?? answers.at(-1))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const llm = openAiCompatible({ baseUrl, model: "scripted", apiKey: KEY, ...options });
  return { baseUrl, llm, requests, times, ask: (signal) => llm({ messages, signal }) };
}

test("content in parts gives its text without the thinking, and the usage", async (t) => {
  const content = [
    { type: "thinking", thinking: [{ type: "text", text: "Hmm." }] },
    { type: "text", text: "日付は" },
    { type: "text", text: "UTC。" },
  ];
  const usage = { prompt_tokens: 7, completion_tokens: 3 };
  const { ask } = await serve(t, [answer({ ...choice({ content }), usage, error: null })]);
  assert.deepEqual(await ask(), { text: "日付はUTC。", usage });
});

const half = { content: "RULE: Push to main" };
for (const [what, reply, message] of [
  ["an error in a 200", answer({ error: { code: 502, message: "Upstream." } }), /error: Upstream/],
  ["an error as a string", answer({ error: "No model loaded." }), /error: No model loaded/],
  [
    "an error in the choice",
    answer({ choices: [{ message: half, error: { message: "Dropped." } }] }),
    /error: Dropped/,
  ],
  ["a refusal", answer(choice({ content: null, refusal: "I can't." })), /refusal: I can't/],
  [
    "a refusal as a part",
    answer(choice({ content: [{ type: "refusal", refusal: "No." }] })),
    /refusal: No/,
  ],
  ["a reply cut off", answer(choice(half, "length")), /token cap/],
  ["a cap spent on reasoning", answer(choice({ content: null }, "length")), /token cap/],
  ["a full context", answer(choice(half, "model_length")), /context/],
  ["a filtered reply", answer(choice(half, "content_filter")), /content filter/],
  ["a reply that ends in an error", answer(choice(half, "error")), /broke the reply off/],
  ["a page of HTML", answer("<html></html>"), /no chat completion/],
  ["no credit", answer({ error: { code: "insufficient_quota" } }, 429), /429.*insufficient_quota/],
  ["a 401 that quotes the key", answer(`Bad key ${KEY}`, 401), /401: Bad key \[secret\]$/],
  ["a 200 that quotes the key", answer({ error: `Bad key ${KEY}` }), /Bad key \[secret\]$/],
  ["a wait of an hour", busy({ "retry-after": "3600" }), /wait of 3600 s.*429.*Slow down/],
  [
    "a body that breaks off",
    (response) => response.write('{"choices":', () => response.destroy()),
    /broke the connection/,
  ],
]) {
  test(`${what} is an error that names the cause, with no retry`, async (t) => {
    const { ask, requests } = await serve(t, [reply]);
    await assert.rejects(ask(), message);
    assert.equal(requests.length, 1);
  });
}

test("half a rule never becomes a hint", async (t) => {
  const { llm } = await serve(t, [answer(choice({ content: "You always push." }, "length"))]);
  const events = [];
  const tap = createTap({ llm, onEvent: (event) => events.push(event) });
  assert.deepEqual(await tap.onSummaryRefreshed("They never push to main."), []);
  assert.match(events.find(({ type }) => type === "llm-error").message, /token cap/);
});

for (const [what, first, least] of [
  ["Retry-After in seconds", busy({ "retry-after": "1" }), 1000],
  [
    "Retry-After as a date, by the server's clock",
    busy({ date: "Mon, 01 Jan 2024 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2024 00:00:01 GMT" }),
    1000,
  ],
  ["a 429 that names no time", busy(), 375],
  ["a 503", answer("Loading the model.", 503, { "retry-after": "0.5" }), 500],
  ["a 500", answer("Try again.", 500), 375],
  ["a 529", answer("Overloaded.", 529), 375],
  ["a 429 inside a 200", answer({ error: { code: 429, message: "Busy." } }), 375],
]) {
  test(`${what} is waited out`, async (t) => {
    const { ask, times } = await serve(t, [first, fine]);
    assert.equal((await ask()).text, "NONE");
    assert.ok(times[1] - times[0] > least - 20, `waited ${times[1] - times[0]} ms`);
  });
}

test("a server that stays busy is asked three times", async (t) => {
  const { ask, requests } = await serve(t, [busy({ "retry-after": "0" })]);
  await assert.rejects(ask(), /429.*Slow down/);
  assert.equal(requests.length, 3);
});

test("a wait that would pass the time limit is not begun", async (t) => {
  const { ask } = await serve(t, [busy({ "retry-after": "50" })], { timeout: 30_000 });
  await assert.rejects(ask(), /wait of 50 s/);
});

test("the cap changes its name once a server asks for that", async (t) => {
  const error = { param: "max_tokens", message: "Use 'max_completion_tokens' instead." };
  const { ask, requests } = await serve(t, [answer({ error }, 400), fine], { maxTokens: 99 });
  await ask();
  await ask();
  const caps = requests.map((body) => [body.max_tokens, body.max_completion_tokens]);
  assert.deepEqual(caps.map(String), ["99,", ",99", ",99"]);
});

test("a server that refuses both names is asked twice", async (t) => {
  const refusal = answer("max_tokens or max_completion_tokens is too large", 400);
  const { ask, requests } = await serve(t, [refusal], { maxTokens: 99 });
  await assert.rejects(ask(), /too large/);
  assert.equal(requests.length, 2);
});

test("a cap in body is the only one, and without any none is sent", async (t) => {
  const body = { max_completion_tokens: 5 };
  for (const options of [{ maxTokens: 99, body }, {}]) {
    const { ask, requests } = await serve(t, [fine], options);
    await ask();
    assert.deepEqual(requests, [{ ...options.body, model: "scripted", messages }]);
  }
});

for (const [what, stall] of [
  ["before the headers", () => {}],
  ["inside the body", (response) => response.write("{")],
]) {
  test(`a server that stalls ${what} meets the time limit`, async (t) => {
    const { ask } = await serve(t, [stall], { timeout: 200 });
    await assert.rejects(ask(), /gave no answer in 200 ms/);
  });
}

test("an abort closes the connection, and rejects with its own reason", async (t) => {
  const controller = new AbortController();
  let closed;
  const stall = (response) => {
    closed = once(response, "close");
    controller.abort();
  };
  const { ask } = await serve(t, [stall]);
  await assert.rejects(ask(controller.signal), { name: "AbortError" });
  await closed;
});

test("an abort ends the wait for a retry", async (t) => {
  const controller = new AbortController();
  const refuse = (response) => {
    busy({ "retry-after": "50" })(response);
    setTimeout(() => controller.abort(), 100);
  };
  const { ask, requests } = await serve(t, [refuse]);
  await assert.rejects(ask(controller.signal), { name: "AbortError" });
  assert.equal(requests.length, 1);
});

test("a wrong limit shows at once, by name", () => {
  for (const wrong of [{ maxTokens: 0 }, { timeout: "5" }, { timeout: 2 ** 31 }]) {
    const options = { baseUrl: "http://127.0.0.1/v1", model: "scripted", ...wrong };
    const message = new RegExp(Object.keys(wrong)[0]);
    assert.throws(() => openAiCompatible(options), { code: "INVALID_OPTION", message });
  }
});

test("shouldertap hint sends a token cap, which --max-tokens sets", async (t) => {
  const { baseUrl, requests } = await serve(t, [fine]);
  const main = fileURLToPath(new URL("cli/main.js", import.meta.resolve("shouldertap")));
  for (const flags of [[], ["--max-tokens", "200"]]) {
    const { root } = folderWith(t, { "summary.md": "They asked for integer cents again." });
    const args = [main, "hint", "--base-url", baseUrl, "--model", "scripted", ...flags];
    const options = { cwd: root, env: { HOME: root } };
    await promisify(execFile)(process.execPath, [...args, "summary.md"], options);
  }
  assert.deepEqual(
    requests.map((body) => body.max_tokens),
    [4096, 200],
  );
});
