// Each provider's way of streaming, written for this test from its documentation and from public reports.
// None is a recording. In each, the model makes two tasks and then says "Done. 完了".

import assert from "node:assert/strict";
import { button, pageTest, see, type } from "./browser.mjs";
import { connect, repliesOf, streamed, task, tasksOf } from "./scripted-server.mjs";

const USAGE = { prompt_tokens: 30, completion_tokens: 4, total_tokens: 34 };
const [ONE, TWO] = [task("One"), task("Two")];
const DONE = "data: [DONE]";

const chunk = (delta, finish_reason = null, rest = {}) => ({
  id: "chatcmpl-1",
  object: "chat.completion.chunk",
  created: 1,
  model: "loopback",
  choices: [{ index: 0, delta, finish_reason }],
  ...rest,
});
const usageChunk = (rest) => chunk({}, null, { choices: [], usage: USAGE, ...rest });
const call = (id, input) => ({
  id,
  type: "function",
  function: { name: "TaskCreate", arguments: input },
});
const calls = (...tool_calls) => chunk({ tool_calls });
const more = (index, input) => calls({ index, function: { arguments: input } });
const inPieces = (index, id, input) => [
  calls({ index, ...call(id, "") }),
  more(index, input.slice(0, 9)),
  more(index, input.slice(9)),
];
const text = [chunk({ content: "Done. " }), chunk({ content: "完了" })];
const signed = (thought_signature) => ({ extra_content: { google: { thought_signature } } });
const block = (fields) => ({ type: "reasoning.text", format: "anthropic-claude-v1", ...fields });
const SEALED = { type: "reasoning.encrypted", data: "c2VhbGVk", id: "a", index: 1 };
const thinking = (text) => [{ type: "thinking", thinking: [{ type: "text", text }] }];

/**
 * `first` and `second` are the two streams. `back` is what the first reply must carry in the second
 * request, beyond its calls. `refuses` gives the status and the body for a request that it rejects.
 */
const PROVIDERS = {
  OpenAI: {
    first: [
      chunk({ role: "assistant", content: null, refusal: null }, null, { usage: null }),
      ...inPieces(0, "a", ONE),
      ...inPieces(1, "b", TWO),
      chunk({}, "tool_calls", { obfuscation: "x9" }),
      usageChunk(),
    ],
    second: [chunk({ role: "assistant", content: "" }), ...text, chunk({}, "stop"), usageChunk()],
  },

  "Gemini, whose calls have no index and end in stop": {
    first: [
      chunk({ role: "assistant", tool_calls: [{ ...call("a", ONE), ...signed("c2ln") }] }),
      chunk({ role: "assistant", tool_calls: [call("b", TWO)] }, "stop", { usage: USAGE }),
    ],
    second: [...text, chunk({ role: "assistant" }, "stop", { usage: USAGE })],
    back: { tool_calls: [{ ...call("a", ONE), ...signed("c2ln") }, call("b", TWO)] },
  },

  "Gemini, with the signature in an event of its own": {
    first: [
      calls(call("a", ONE)),
      calls(signed("bGF0ZQ")),
      calls(call("b", TWO)),
      chunk({}, "stop", { usage: USAGE }),
    ],
    back: { tool_calls: [{ ...call("a", ONE), ...signed("bGF0ZQ") }, call("b", TWO)] },
  },

  "DeepSeek, which thinks first": {
    first: [
      ": keep-alive",
      chunk({ role: "assistant", content: null, reasoning_content: "" }),
      chunk({ content: null, reasoning_content: "Two " }),
      chunk({ content: null, reasoning_content: "tasks." }),
      ...inPieces(0, "a", ONE),
      ...inPieces(1, "b", TWO),
      chunk({ content: "", reasoning_content: null }, "tool_calls", { usage: USAGE }),
    ],
    back: { reasoning_content: "Two tasks." },
  },

  "DeepSeek, which wants back even an empty thought": {
    first: [
      chunk({ role: "assistant", content: null, reasoning_content: "" }),
      ...inPieces(0, "a", ONE),
      ...inPieces(1, "b", TWO),
      chunk({}, "tool_calls", { usage: USAGE }),
    ],
    back: { reasoning_content: "" },
  },

  "Mistral, whose content is an array and which takes no unknown field": {
    refuses: ({ body }) =>
      body.stream_options && [
        422,
        { message: { detail: [{ type: "extra_forbidden", loc: ["body", "stream_options"] }] } },
      ],
    first: [
      chunk({ role: "assistant", content: "" }),
      chunk({ content: thinking("Two tasks.") }),
      chunk(
        { tool_calls: [call("a", ONE), call("b", TWO)].map((it, index) => ({ index, ...it })) },
        "tool_calls",
        { usage: USAGE },
      ),
    ],
    second: [
      chunk({ content: thinking("Say so.") }),
      chunk({ content: [...thinking(""), { type: "text", text: "Done. " }] }),
      chunk({ content: "完了" }, "stop", { usage: USAGE }),
    ],
  },

  "OpenRouter, with comments and reasoning details": {
    first: [
      ": OPENROUTER PROCESSING",
      chunk({ reasoning: "Two ", reasoning_details: [block({ index: 0, text: "Two " })] }),
      ": OPENROUTER PROCESSING",
      chunk({ reasoning: "tasks.", reasoning_details: [block({ index: 0, text: "tasks." })] }),
      chunk({ reasoning: null, reasoning_details: [block({ index: 0, signature: "c2ln" })] }),
      chunk({ reasoning_details: [SEALED] }),
      ...inPieces(0, "a", ONE),
      ...inPieces(1, "b", TWO),
      chunk({ content: "", reasoning_details: [] }, "tool_calls"),
      chunk({ content: "" }, null, { usage: { ...USAGE, cost: 0.01 } }),
    ],
    back: {
      reasoning: "Two tasks.",
      reasoning_details: [block({ index: 0, text: "Two tasks.", signature: "c2ln" }), SEALED],
    },
  },

  "Ollama, whose calls come whole and all with index 0": {
    first: [
      chunk({ role: "assistant", content: "", reasoning: "Two tasks." }),
      calls({ index: 0, ...call("a", ONE) }),
      calls({ index: 0, ...call("b", TWO) }),
      chunk({ role: "assistant", content: "" }, "tool_calls"),
      usageChunk(),
    ],
    back: { reasoning: "Two tasks." },
  },

  "llama.cpp": {
    first: [
      chunk({ role: "assistant", content: null }),
      chunk({ reasoning_content: "Two tasks." }),
      calls({ index: 0, ...call("a", "{") }),
      more(0, ONE.slice(1)),
      calls({ index: 1, ...call("b", "{") }),
      more(1, TWO.slice(1)),
      chunk({}, "tool_calls"),
      usageChunk({ timings: { cache_n: 0, prompt_n: 30 } }),
    ],
    back: { reasoning_content: "Two tasks." },
  },

  "Anthropic, which pings and wants a header from browsers": {
    headers: ["anthropic-dangerous-direct-browser-access"],
    refuses({ request }) {
      const [header] = this.headers;
      const error = { type: "authentication_error", message: `CORS requests must set ${header}` };
      return !request.headers[header] && [401, { type: "error", error }];
    },
    first: [
      chunk({ role: "assistant" }),
      { type: "ping" },
      ...inPieces(1, "a", ONE),
      { type: "ping" },
      ...inPieces(2, "b", TWO),
      chunk({}, "tool_calls", { usage: USAGE }),
    ],
  },
};

/** Writes in pieces that end within lines and characters, as a network may deliver them. */
async function stream(response, events) {
  const lines = events.map((it) => (typeof it === "string" ? it : `data: ${JSON.stringify(it)}`));
  const bytes = Buffer.from(lines.map((line) => `${line}\n\n`).join(""));
  const inCharacter = bytes.indexOf("完") + 1;
  const middle = inCharacter || bytes.length >> 1;
  response.write(bytes.subarray(0, middle));
  await new Promise((resolve) => setTimeout(resolve, 20));
  response.end(bytes.subarray(middle));
}

for (const [name, provider] of Object.entries(PROVIDERS)) {
  const { first, second = [...text, chunk({}, "stop"), usageChunk()], back, headers } = provider;

  pageTest(`the stream of ${name}`, async (page, t) => {
    const answer = (server) => {
      const refusal = provider.refuses?.(server);
      if (refusal) return server.refuse(...refusal);
      return stream(server.response, [...(server.body.messages[2] ? second : first), DONE]);
    };
    const { requests } = await connect(page, t, answer, { headers });
    await type(page, "Plan");
    await page.locator(".copy").waitFor();
    assert.deepEqual(await repliesOf(page), ["Done. 完了"]);
    assert.deepEqual(await tasksOf(page), ["One", "Two"]);
    assert.deepEqual(requests.at(-1).messages[2], {
      role: "assistant",
      content: "",
      tool_calls: [call("a", ONE), call("b", TWO)],
      ...back,
    });
    await page.getByText("Usage").click();
    assert.match(await page.getByRole("row", { name: "Chat" }).innerText(), /2\s+60\s+8$/);
    assert.equal(await page.locator(".notice, .cut").count(), 0);
  });
}

pageTest("each provider's way of failing in the middle of a stream", async (page, t) => {
  const gone = { code: "server_error", message: "Provider disconnected" };
  const ENDINGS = [
    ["OpenRouter", chunk({ content: "" }, "error", { error: gone }), "“Provider disconnected”"],
    ["llama.cpp", { error: { code: 500, message: "Context is full" } }, "“Context is full”"],
    ["DeepSeek", chunk({}, "insufficient_system_resource"), "reported an error"],
    ["Mistral", chunk({}, "model_length"), "Cut off: the model reached its length limit"],
    ["OpenAI", chunk({}, "content_filter"), "Cut off by the server's content filter"],
  ];
  let end;
  await connect(page, t, async ({ step, send, response }) => {
    const [name, ending] = ENDINGS[step - 1];
    send(chunk({ content: `From ${name}` }));
    await new Promise((resolve) => (end = resolve));
    await stream(response, [ending, DONE]);
  });
  for (const [at, [name, , words]] of ENDINGS.entries()) {
    await type(page, "Go");
    await streamed(page, `From ${name}`);
    end();
    await see(page, words);
    await button(page, "Continue the reply").waitFor();
    assert.equal(await page.locator(".cut").count(), at + 1, name);
  }
});

pageTest("an error in the stream is no whole reply, though [DONE] follows", async (page, t) => {
  const ERRORS = [
    'event: error\ndata: {"message":"As an event"}',
    "event: error\ndata: As text",
    'data: {"object":"error","message":"As an object"}',
    'error: {"code":400,"message":"As a field"}',
  ];
  await connect(page, t, ({ step, response }) =>
    response.end(`${ERRORS[step - 1]}\n\ndata: [DONE]\n\ndata: [DONE]\n\n`),
  );
  for (const error of ERRORS) {
    await type(page, "Go");
    await see(page, `The server said: “${/As [\w ]+/.exec(error)[0]}”`);
    await button(page, "Continue the reply").waitFor();
  }
});

pageTest("each provider's way of wording a refusal", async (page, t) => {
  const REFUSALS = [
    [400, [{ error: { code: 400, message: "From Gemini", status: "INVALID_ARGUMENT" } }]],
    [422, { object: "error", message: { detail: [{ msg: "From Mistral" }] } }],
    [402, { error: { message: "From DeepSeek", type: "unknown_error" } }],
    [529, { type: "error", error: { type: "overloaded_error", message: "From Anthropic" } }],
    [404, "From Ollama"],
  ];
  await connect(page, t, ({ step, refuse }) => refuse(...REFUSALS[step - 1]));
  for (const [status, body] of REFUSALS) {
    await type(page, "Go");
    const [words] = JSON.stringify(body).match(/From \w+/);
    await see(page, new RegExp(`\\(${status}\\).* The server said: “${words}”$`));
  }
});
