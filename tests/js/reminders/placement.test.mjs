import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createTap } from "shouldertap";
import { blocksIn, Conversation } from "../support/conversation.mjs";
import { formats, HumanMessage, ToolMessage } from "../support/formats.mjs";

/** A conversation whose next request is due a reminder once one more reply is added. */
function almostDue(format, context, reminders) {
  return new Conversation({ format, context, reminders: { after: 2, ...reminders } }).write();
}

/** The messages of the request from the history's last one on, with `$` for the block. */
function ending(conversation) {
  const tail = conversation.request().slice(conversation.history.length - 1);
  return JSON.parse(JSON.stringify(tail).replace(/<system-reminder>.*?<\/system-reminder>/g, "$$"));
}

const afterResults = (format, model, reminders, output = "ok") =>
  ending(
    almostDue(format, { model }, reminders).addCalls(
      { id: "a", name: "Read" },
      { id: "b", name: "Read", output },
    ),
  );

const text = (text) => ({ type: "text", text });

describe("after tool results", () => {
  test("R10: Anthropic gets a text block after all results", () => {
    const [{ content }] = afterResults("anthropic");
    assert.deepEqual(
      content.map((block) => block.tool_use_id ?? block),
      ["a", "b", text("$")],
    );
  });

  test("R12: Mistral, Qwen and DeepSeek get it in the last tool message, as a string", () => {
    for (const model of [
      "mistral-large",
      "Qwen/Qwen3-32B",
      "deepseek-chat",
      "Qwen3-Claude-Opus-distill",
      undefined,
    ]) {
      assert.deepEqual(afterResults("openai-chat", model), [
        { role: "tool", tool_call_id: "b", content: "ok\n\n$" },
      ]);
    }
  });

  test("Claude behind a gateway gets a user message, in the shape of the format", () => {
    const added = (format) => afterResults(format, "anthropic/claude-sonnet-5-5").slice(1);
    assert.deepEqual(added("openai-chat"), [{ role: "user", content: "$" }]);
    assert.deepEqual(added("openai-responses"), [{ role: "user", content: "$" }]);
    assert.deepEqual(added("ai-sdk"), [{ role: "user", content: [text("$")] }]);
    assert.deepEqual(added("pi"), [{ role: "user", content: [text("$")], timestamp: 0 }]);
  });

  test("another model behind Anthropic's format gets it inside the last result", () => {
    assert.equal(afterResults("anthropic", "kimi-k2")[0].content.at(-1).content, "ok\n\n$");
  });

  test("the option overrides the model", () => {
    const [inside] = afterResults("anthropic", "claude-haiku-4-5", { placement: "inside-result" });
    assert.equal(inside.content.at(-1).content, "ok\n\n$");
    assert.equal(
      afterResults("openai-chat", "gpt-5", { placement: "after-results" })[1].role,
      "user",
    );
  });

  test("the other formats get it at the end of the last result", () => {
    const last = (format, output) => afterResults(format, undefined, {}, output).at(-1);
    assert.equal(last("openai-responses").output, "ok\n\n$");
    assert.deepEqual(last("openai-agents").output, text("ok\n\n$"));
    assert.deepEqual(last("pi").content, [text("ok"), text("$")]);
    assert.deepEqual(last("ai-sdk").content[1].output, { type: "text", value: "ok\n\n$" });
    assert.deepEqual(last("ai-sdk", { n: 1 }).content[1].output, {
      type: "text",
      value: '{"n":1}\n\n$',
    });
    assert.deepEqual(last("gemini").parts[1].functionResponse.response, { output: "ok\n\n$" });
    assert.deepEqual(last("gemini", { n: 1 }).parts[1].functionResponse.response, {
      output: { n: 1 },
      reminder: "$",
    });
    assert.deepEqual(last("bedrock").content[1].toolResult.content, [
      { text: "ok" },
      { text: "$" },
    ]);
  });

  test("Claude on Bedrock gets a text block after the results", () => {
    assert.deepEqual(afterResults("bedrock", "us.anthropic.claude-opus-5-5-v1:0")[0].content[2], {
      text: "$",
    });
  });

  test("LangChain's classes are kept, and used for a new message", () => {
    const last = (model) =>
      almostDue("langchain", { model }).addCalls({ name: "Read" }).request().at(-1);
    assert.ok(last("gpt-5") instanceof ToolMessage);
    assert.ok(last("claude-opus-5-5") instanceof HumanMessage);
  });
});

test("on the person's message, a string stays a string and parts get a part", () => {
  const onUser = (format) => {
    const conversation = almostDue(format);
    return ending(conversation.add(formats[format].say("Done?"), formats[format].user("Go on")))[0];
  };
  assert.equal(onUser("openai-chat").content, "Go on\n\n$");
  assert.equal(onUser("langchain").content, "Go on\n\n$");
  assert.deepEqual(onUser("ai-sdk").content, [text("Go on"), text("$")]);
  assert.deepEqual(onUser("openai-responses").content[1], { type: "input_text", text: "$" });
  assert.deepEqual(onUser("gemini").parts, [{ text: "Go on" }, { text: "$" }]);
  assert.deepEqual(onUser("bedrock").content, [{ text: "Go on" }, { text: "$" }]);
});

test("a changed message keeps its unknown fields and binary parts", () => {
  const image = { type: "file", data: new Uint8Array([1, 2]), url: new URL("file:///a.png") };
  const message = { role: "user", content: [image], extra: new Map(), none: undefined };
  const sent = almostDue("ai-sdk").add(formats["ai-sdk"].say("Yes"), message).request().at(-1);
  assert.equal(sent.content[0], image);
  assert.equal(sent.extra, message.extra);
  assert.deepEqual(Object.keys(sent), Object.keys(message));
});

test("R7: two kinds due together are one addition, and cache marks stay", () => {
  const conversation = almostDue("anthropic").addCalls({ name: "Read" });
  const marked = Object.assign(conversation.history.at(-1).content[0], {
    cache_control: { type: "ephemeral" },
  });
  conversation.tap.remind("The build is red.");
  const { content } = conversation.request().at(-1);
  assert.equal(content[0], marked);
  assert.deepEqual(Object.keys(content[1]), ["type", "text"]);
  assert.equal(blocksIn(conversation.sent).length, 1);
  assert.match(content[1].text, /Write the parser[^]*The build is red\./);
});

test("R10: with a result missing it is put off, and the cooldown is unspent", () => {
  for (const [name, format] of Object.entries(formats)) {
    const conversation = almostDue(name);
    const calls = ["a", "b"].map((id) => ({ id, name: "Read", input: {}, output: "ok" }));
    conversation.add(format.ask(calls), format.answer(calls.slice(0, 1)));
    assert.deepEqual(blocksIn(conversation.request()), [], name);
    assert.deepEqual(conversation.reasons("reminder-held"), ["unanswered-call"]);
    assert.equal(blocksIn(conversation.addCalls({ name: "Read" }).request()).length, 1, name);
  }
});

describe("R11: nothing new is added", () => {
  const call = { type: "tool_use", id: "a", name: "Read", input: {} };
  const result = {
    role: "user",
    content: [{ type: "tool_result", tool_use_id: "a", content: "ok" }],
  };
  const search = { type: "server_tool_use", id: "s", name: "web_search", input: {} };
  const after = (...content) =>
    blocksIn(almostDue("anthropic").add({ role: "assistant", content }, result).request());

  test("after the assistant's message", () => {
    const conversation = almostDue("anthropic")
      .addCalls({ name: "Read" })
      .add(formats.anthropic.say("So"));
    const sent = conversation.request();
    assert.equal(sent.at(-1), conversation.history.at(-1));
    assert.equal(sent.length, conversation.history.length);
  });

  test("while a server tool is pending", () => {
    assert.deepEqual(after(search, call), []);
    assert.deepEqual(after({ ...call, caller: { type: "code_execution_20250825" } }), []);
    const found = { type: "web_search_tool_result", tool_use_id: "s", content: [] };
    assert.equal(after(search, found, { ...call, caller: { type: "direct" } }).length, 1);
  });

  test("to an output that cannot hold text", () => {
    const screenshot = [
      { type: "computer_call", call_id: "c", action: {} },
      { type: "computer_call_output", call_id: "c", output: { type: "computer_screenshot" } },
    ];
    assert.deepEqual(blocksIn(almostDue("openai-responses").add(screenshot).request()), []);
  });
});

test("Gemini calls without ids are matched to their results by name and order", () => {
  const create = (subject, id) => ({
    id: undefined,
    name: "TaskCreate",
    input: { subject },
    output: `Task #${id} created`,
  });
  const conversation = new Conversation({ format: "gemini" }).step(create("A", 4), create("B", 5));
  assert.deepEqual(conversation.tasks(), ["4:A:pending", "5:B:pending"]);
});

test("context.format gives the shape of a continuation where the messages cannot", () => {
  const tap = createTap();
  tap.setTasks([{ id: "1", subject: "Ship", status: "pending" }]);
  const history = [...formats.anthropic.user("Go"), ...formats.anthropic.say("Done.")];
  assert.equal(tap.onStop(history, { format: "ai-sdk" }).at(-1).content[0].type, "text");
});
