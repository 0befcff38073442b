// The page against a real llama.cpp server. Its model has random weights, so the replies are
// scripted by grammar. The chat template, the stream and the parsing of tool calls are real.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, pageTest, press, see, type } from "./browser.mjs";
import { startLlamaServer } from "./llama-server.mjs";
import { chooseServer, repliesOf, stopWhenStreamed, tasksOf } from "./scripted-server.mjs";

const server = await startLlamaServer();
after(server.close);
const endpoint = `${server.url}/v1/chat/completions`;

// llama.cpp takes no grammar beside tools.
const saying = (text) => ({ tools: undefined, grammar: `root ::= "${text}"` });
const endless = { tools: undefined, grammar: 'root ::= "la " root' };

/** One call of TaskCreate, in the grammar that llama.cpp derives from the template. */
function creating(subject) {
  const properties = { subject: { const: subject }, description: { const: subject } };
  const parameters = { type: "object", properties, required: Object.keys(properties) };
  return {
    tools: [{ type: "function", function: { name: "TaskCreate", parameters } }],
    tool_choice: "required",
    // The grammar allows text before the call, and further calls. Token 2 ends the reply.
    logit_bias: { "<call>": 100, ",": -100, 2: 200 },
    max_tokens: 200,
  };
}

/** Connects the page. The requests of its chat get `replies` added to them, one each. */
async function connect(page, ...replies) {
  await page.route(endpoint, (route) => {
    const body = route.request().postDataJSON();
    const reply = body.tools ? replies.shift() : saying("NONE");
    return route.continue({ postData: { ...body, temperature: 0, ...reply } });
  });
  await chooseServer(page, `${server.url}/v1`);
}

/** Presses Stop while the server has the request that `start` causes, and has sent nothing. */
async function stopBeforeText(page, start) {
  server.freeze();
  try {
    await Promise.all([page.waitForRequest((it) => it.postData()?.includes('"tools"')), start()]);
    await press(page, "Stop");
  } finally {
    server.thaw();
  }
  await button(page, "Continue the reply").waitFor();
}

/** Sends a message, and waits for its reply or for the notice that there is none. */
async function assertAnswered(page, text, reply) {
  await type(page, text);
  await page
    .locator(".notice")
    .or(page.locator(".items .prose", { hasText: reply }))
    .waitFor();
  assert.deepEqual(await page.locator(".notice").allInnerTexts(), []);
}

test("llama.cpp: the server refuses roles that do not alternate", async () => {
  const [user, assistant] = ["user", "assistant"].map((role) => ({ role, content: "Hi" }));
  const call = { id: "a", type: "function", function: { name: "TaskList", arguments: "{}" } };
  const step = [
    { ...assistant, tool_calls: [call] },
    { role: "tool", tool_call_id: "a", content: "No tasks" },
  ];
  const ask = (...messages) =>
    fetch(endpoint, { method: "POST", body: JSON.stringify({ messages, ...saying("Yes") }) });
  for (const refused of [await ask(user, user), await ask(user, ...step, user)]) {
    assert.equal(refused.ok, false);
    assert.match((await refused.json()).error.message, /Roles must alternate/);
  }
  const { choices } = await (await ask(user, ...step, assistant, user)).json();
  assert.equal(choices[0].message.content, "Yes");
});

pageTest("G1: on llama.cpp, a message after Stop before any text gets a reply", async (page) => {
  await connect(page, saying("Lost"), saying("Lost"), saying("完了 done"), saying("Still here"));
  await stopBeforeText(page, () => type(page, "First"));
  await stopBeforeText(page, () => type(page, "Second"));
  await assertAnswered(page, "Third", "完了 done");
  await assertAnswered(page, "Fourth", "Still here");
  assert.deepEqual(await repliesOf(page), ["完了 done", "Still here"]);
});

pageTest("G1: on llama.cpp, a message after a stopped Continue gets a reply", async (page) => {
  await connect(page, { ...endless, max_tokens: 8 }, saying("Lost"), saying("Fine"));
  await type(page, "Tell me a long story.");
  await see(page, "Cut off: the model reached its length limit");
  await stopBeforeText(page, () => press(page, "Continue the reply"));
  await assertAnswered(page, "Never mind", "Fine");
});

pageTest("G1: on llama.cpp, a message after a tool's result gets a reply", async (page) => {
  await connect(page, creating("Buy eggs"), { grammar: "not a grammar" }, saying("Fine"));
  await type(page, "Plan the shopping.");
  await see(page, "The server said");
  assert.deepEqual(await tasksOf(page), ["Buy eggs"]);
  await assertAnswered(page, "Never mind", "Fine");
});

pageTest("llama.cpp: a reply is cut off at the limit, and goes on", async (page) => {
  await connect(page, { ...endless, max_tokens: 8 }, saying("完了 done"));
  await type(page, "Tell me a long story.");
  await see(page, "Cut off: the model reached its length limit");
  await press(page, "Continue the reply");
  await page.locator(".items .prose", { hasText: "完了 done" }).waitFor();
  await button(page, "Continue the reply").waitFor({ state: "hidden" });
  await page.getByText("Usage").click();
  const usage = await page.getByRole("row", { name: "Chat" }).innerText();
  assert.match(usage, /^Chat\s+2\s+[1-9][\d,]+\s+[1-9]\d/);
});

pageTest("llama.cpp: Stop keeps what came, and the reply can go on", async (page) => {
  await connect(page, endless, saying("Free"));
  await stopWhenStreamed(page, "la la");
  await type(page, "Tell me a long story.");
  await see(page, "Cut off: the reply was stopped");
  await press(page, "Continue the reply");
  await page.locator(".items .prose", { hasText: /^Free$/ }).waitFor();
  assert.match((await repliesOf(page))[0], /^la la/);
});

pageTest("llama.cpp: a streamed tool call makes a task, and its result is taken", async (page) => {
  await connect(page, creating("Buy eggs"), saying("Planned"));
  await assertAnswered(page, "Plan the shopping.", "Planned");
  assert.deepEqual(await tasksOf(page), ["Buy eggs"]);
});

pageTest("llama.cpp: a wrong path gets the advice about the base URL", async (page) => {
  await chooseServer(page, `${server.url}/nowhere`);
  await type(page, "Hi");
  await see(page, /\(404\). Check the model name and the base URL/);
});
