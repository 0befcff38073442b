// What the fetch adapter reads of a body, and that it changes nothing but its insertion.
import assert from "node:assert/strict";
import { test } from "node:test";
import { splice } from "../../../pkg/js/adapters/fetch/splice.js";
import { bodyOf, historyAt, open, URL } from "./chat.mjs";

const HOST = "http://127.0.0.1";
const BLOCK = String.raw`<system-reminder>.*?</system-reminder>`;
const todos = { todos: [{ content: "Write the parser", status: "pending" }] };
const post = (body, headers) => ({ method: "POST", body, headers });
const isReminded = ({ body }) => new RegExp(BLOCK).test(body);

/** A plan and seven idle steps, so that a reminder is due. */
const dueIn = (first, step) => [
  first,
  ...step("plan", "write_todos", todos),
  ...Array.from({ length: 7 }, (_, at) => step(`call_${at}`, "work", { at })).flat(),
];
const go = { role: "user", content: "Go." };
const anthropic = dueIn(go, (id, name, input) => [
  { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "Done." }] },
]);
const responses = dueIn(go, (call_id, name, input) => [
  { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
  { type: "function_call_output", call_id, output: "Done." },
]);
const converse = dueIn({ role: "user", content: [{ text: "Go." }] }, (toolUseId, name, input) => [
  { role: "assistant", content: [{ toolUse: { toolUseId, name, input } }] },
  { role: "user", content: [{ toolResult: { toolUseId, content: [{ text: "Done." }] } }] },
]);
const ollama = dueIn(go, (_, name, input) => [
  { role: "assistant", content: "", tool_calls: [{ function: { name, arguments: input } }] },
  { role: "tool", tool_name: name, content: "Done." },
]);
const interaction = dueIn({ type: "user_input", content: "Go." }, (id, name, input) => [
  { type: "function_call", id, name, arguments: input },
  { type: "function_result", call_id: id, name, result: "Done." },
]);
const tool = { type: "function", name: "write_todos" };
const tools = [tool];
const claude = { anthropic_version: "2023", messages: anthropic, tools };

test("every byte outside the insertion stays as it was", async () => {
  const odd = String.raw`{"2": 12345678901234567890, "1": 1.0, "e": 1E3, "s": "\u00e9\/\ud800\\", "1": -0}`;
  const text = JSON.stringify({ seed: "ODD", model: "claude-opus-5-5", ...claude }, null, "\t")
    .replace(/"at": \d/g, '"at": "ODD"')
    .replaceAll('"content": "Done."', String.raw`"cost": "ODD", "content": "\u0044one."`)
    .replaceAll('"ODD"', odd);
  for (const [placement, insertion] of [
    ["inside-result", String.raw`\\n\\n${BLOCK}`],
    ["after-results", String.raw`,\{"type":"text","text":"${BLOCK}"\}`],
  ]) {
    const { adapter } = open({ reminders: { placement } });
    const sent = await adapter(`${HOST}/v1/messages`, post(` ${text}\r\n`));
    assert.ok(isReminded(sent));
    assert.equal(sent.body.replace(new RegExp(insertion), ""), ` ${text}\r\n`);
  }
});

test("a hint is cut out, and a message put in, with their neighbours' bytes kept", async () => {
  const hint = { role: "assistant", content: "A hint.", hint: { id: "h" } };
  const messages = historyAt(10).map((message) => ({ ...message, cost: 1 }));
  const write = (all) => bodyOf(all).replaceAll('"cost":1', '"cost": 1.0');
  const { adapter } = open({ reminders: { placement: "after-results" } });
  const sent = await adapter(URL, post(write([hint, ...messages.toSpliced(3, 0, hint), hint])));
  const insertion = new RegExp(String.raw`\{"role":"user","content":"${BLOCK}"\},`);
  assert.ok(isReminded(sent));
  assert.equal(sent.body.replace(insertion, ""), write(messages));
});

test("any change to any JSON is written as that change", () => {
  let seed = 7;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (list) => list[below(list.length)];
  const some = (make) => Array.from({ length: below(4) }, make);
  const text = () => some(() => pick(['"', "\\", "]", "}", ",", "あ", "\n", "a"])).join("");
  const value = (depth) =>
    pick([
      text,
      () => pick([null, true, -1.5e21, 0]),
      () => (depth > 0 ? some(() => value(depth - 1)) : []),
      () => Object.fromEntries(depth > 0 ? some(() => [text(), value(depth - 1)]) : []),
    ])();
  function change(old) {
    if (below(3) === 0) return old;
    if (typeof old === "string") return old + text();
    if (old === null || typeof old !== "object") return text();
    if (Array.isArray(old)) {
      const edited = old.flatMap((item) => pick([[], [change(item)], [value(1), item]]));
      return [...edited, ...some(() => value(1))];
    }
    const entries = Object.entries(old).map(([key, item]) => [key, change(item)]);
    return { added: text(), ...Object.fromEntries(entries) };
  }
  for (let round = 0; round < 3000; round++) {
    const before = [value(3), value(3)];
    const [json, after] = [JSON.stringify(before, null, round % 3), change(before)];
    assert.deepEqual(JSON.parse(splice(json, before, after)), after, json);
  }
  const twice = '{"a":[1,{}],"b":0,"a":["x"]}';
  assert.equal(splice(twice, JSON.parse(twice), { a: ["xy"], b: 0 }), twice.replace("x", "xy"));
});

const vertex = "/v1/projects/p/locations/l/publishers";
const arn = encodeURIComponent(
  "arn:aws:bedrock:r:1:inference-profile/us.anthropic.claude-opus-5-5",
);
const bedrockTools = { toolConfig: { tools: [{ toolSpec: tool }, { cachePoint: {} }] } };
const chatTools = [{ type: "function", function: tool }];
const afterResults = ({ messages }) => messages.at(-1).content[1].text;
const inChatResult = ({ messages }) => messages.at(-1).content;

for (const [path, body, placeOf] of [
  [`${vertex}/anthropic/models/claude-opus-5-5@1:rawPredict`, claude, afterResults],
  [`${vertex}/anthropic/models/claude-opus-5-5:streamRawPredict`, claude, afterResults],
  [
    `${vertex}/mistralai/models/mistral-large:rawPredict`,
    { messages: historyAt(9), tools: chatTools },
    inChatResult,
  ],
  ["/model/anthropic.claude-opus-5-5-v1%3A0/invoke", claude, afterResults],
  [`/model/${arn}/invoke-with-response-stream`, claude, afterResults],
  [`/model/${arn}/converse`, { messages: converse, ...bedrockTools }, afterResults],
  [
    "/model/amazon.nova-pro-v1%3A0/invoke",
    { messages: converse, ...bedrockTools },
    ({ messages }) => messages.at(-1).content[0].toolResult.content[1].text,
  ],
  ["/api/chat", { model: "qwen3", messages: ollama, tools: chatTools }, inChatResult],
  [
    "/v1beta/interactions?alt=sse",
    { model: "gemini-3.6-flash", input: interaction, tools, store: false },
    ({ input }) => input.at(-1).result,
  ],
]) {
  test(`${path} is reminded`, async () => {
    const sent = await open().adapter(HOST + path, post(JSON.stringify(body)));
    assert.match(placeOf(JSON.parse(sent.body)), /<system-reminder>[^]*Write the parser/);
  });
}

test("an interaction's input stays in the form that the client gave it", async () => {
  const picture = { type: "image", uri: "https://example.com/a.png" };
  for (const input of ["Go.", [picture], picture]) {
    const { adapter } = open({ key: "a" });
    await adapter.withTap("a", (tap) => tap.remind("The branch is frozen."));
    const body = JSON.stringify({ input, store: false });
    const sent = JSON.parse((await adapter(`${HOST}/v1beta/interactions`, post(body))).body);
    const block = "<system-reminder>\nThe branch is frozen.\n</system-reminder>";
    const expected = input === "Go." ? `Go.\n\n${block}` : [picture, { type: "text", text: block }];
    assert.deepEqual(sent.input, expected);
  }
});

const due = bodyOf(historyAt(9, "検証する"));
const bytes = new TextEncoder().encode(due);

for (const [what, body] of [
  ["a Buffer", Buffer.from(`xx${due}`).subarray(2)],
  ["an ArrayBuffer", bytes.buffer],
  ["a Blob", new Blob([bytes], { type: "application/json" })],
]) {
  test(`${what} is reminded, and implies the same content type`, async () => {
    const sent = new Response((await open().adapter(URL, post(body))).body);
    assert.equal(sent.headers.get("content-type"), body.type ?? null);
    assert.equal(
      (await sent.text()).replace(new RegExp(String.raw`\\n\\n${BLOCK}`), "!"),
      due.replace(/Done\.(?=[^D]*$)/, "Done.!"),
    );
  });
}

for (const [what, url, init, reason] of [
  ["a signed body", URL, post(due, { authorization: "AWS4-HMAC-SHA256 S=0" }), "signed-body"],
  ["a presigned URL", `${URL}?X-Amz-Signature=0`, post(due), "signed-body"],
  ["a body with a digest", URL, post(due, { "content-digest": "sha-256=:0:" }), "signed-body"],
  ["an unknown endpoint", `${HOST}/v2/chat`, post(due), "unknown-endpoint"],
  ["a stream", URL, post(ReadableStream.from([bytes])), "request"],
  ["a body that is cut off", URL, post(due.slice(0, -9)), "request"],
  ["a body that is not UTF-8", URL, post(Buffer.from(due, "utf16le")), "request"],
  [
    "a tool without a name",
    URL,
    post(JSON.stringify({ messages: [go], tools: [{ type: "function" }] })),
    "request",
  ],
]) {
  test(`${what} goes out untouched, with one event for three requests`, async () => {
    const { adapter, events } = open();
    for (let count = 0; count < 3; count++) assert.equal(await adapter(url, init), init);
    assert.deepEqual(
      events.map((event) => event.reason),
      [reason],
    );
  });
}

test("requests that call no model go out untouched, with no event", async () => {
  const { adapter, events } = open();
  for (const [path, body] of [
    ["/v1/messages/count_tokens", due],
    ["/v1/responses/compact", JSON.stringify({ input: responses, tools })],
    ["/v1/embeddings", '{"input":["Go."]}'],
    ["/api/chat", JSON.stringify({ id: "from-useChat", messages: historyAt(9) })],
  ]) {
    const init = post(body);
    assert.equal(await adapter(HOST + path, init), init);
  }
  assert.deepEqual(events, []);
});

const work = { type: "function", name: "work" };
const added = { type: "additional_tools", role: "developer", tools };
const found = { type: "tool_search_output", tools: [{ type: "namespace", name: "n", tools }] };
const addition = { type: "tool_addition", tool: { type: "tool_definition", definition: tool } };

for (const [how, path, body] of [
  ["additional_tools", "responses", { input: [added, ...responses] }],
  ["a search's output", "responses", { input: responses.toSpliced(1, 0, found), tools: [work] }],
  [
    "a search that the client runs",
    "responses",
    { input: responses, tools: [{ type: "tool_search", execution: "client" }] },
  ],
  [
    "Anthropic's tool_addition",
    "messages",
    { messages: anthropic.toSpliced(1, 0, { role: "system", content: [addition] }) },
  ],
  [
    "Gemini's added_tools",
    "interactions",
    { input: [{ type: "system_input", added_tools: tools }, ...interaction] },
  ],
]) {
  test(`a request that offers the task tool through ${how} is reminded`, async () => {
    assert.ok(isReminded(await open().adapter(`${HOST}/v1/${path}`, post(JSON.stringify(body)))));
  });
}

test("a request that offers it in none of these ways is a sub-agent's", async () => {
  const body = JSON.stringify({ input: responses, tools: [work, { type: "tool_search" }] });
  assert.ok(!isReminded(await open().adapter(`${HOST}/v1/responses`, post(body))));
});

test("a tool stays on offer while the provider holds the item that added it", async () => {
  const sent = [];
  const fetch = async (_, init) => {
    const output = [responses[2 * sent.push(init) - 1]];
    return Response.json({ id: `reply_${sent.length}`, output: output.filter(Boolean) });
  };
  const { adapter } = open({ key: "a", fetch });
  for (let step = 0; step < 9; step++) {
    const body =
      step === 0
        ? { input: [added, go] }
        : { input: [responses[2 * step]], previous_response_id: `reply_${step}` };
    await (await adapter(`${HOST}/v1/responses`, post(JSON.stringify(body)))).text();
  }
  assert.equal(sent.findIndex(isReminded), 8);
});

test("a summariser's request keeps the earlier reminders, and gets no new one", async () => {
  const { adapter, send } = open();
  const before = await send("a", historyAt(16));
  const headers = { "x-shouldertap-key": "a", "x-shouldertap-agent": "summariser" };
  const messages = [...historyAt(17), { role: "user", content: "Summarise." }];
  const sent = await adapter(URL, post(JSON.stringify({ model: "gpt-4.1", messages }), headers));
  assert.deepEqual(JSON.parse(sent.body).messages, [...before, ...messages.slice(before.length)]);
  assert.equal(await adapter.withTap("a", (tap) => tap.status().requests), 16);
});
