import { test } from "node:test";
import * as anthropic from "@langchain/anthropic";
import { ChatBedrockConverse } from "@langchain/aws";
import * as openai from "@langchain/openai";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { createAgent, todoListMiddleware, tool, ToolMessage } from "langchain";
import { shouldertap } from "shouldertap/langchain";
import { MODELS, PNG_URL, schemas } from "../hosts/common.mjs";
import { modelOf, work } from "../hosts/langchain.mjs";
import { work as working } from "../server/scripts.mjs";
import { caseFor, PROMPT, provePlacement } from "./prove.mjs";
import * as replies from "./replies.mjs";

const models = {
  anthropic: (url) => modelOf(url, "anthropic"),
  responses: (url) =>
    new openai.ChatOpenAI({
      model: MODELS["openai-responses"],
      apiKey: "test",
      useResponsesApi: true,
      configuration: { baseURL: `${url}/v1` },
    }),
  bedrock(endpoint) {
    const credentials = { accessKeyId: "test", secretAccessKey: "test" };
    const settings = { region: "us-east-1", credentials };
    // The default handler speaks HTTP/2, and the test server does not.
    const requestHandler = new NodeHttpHandler();
    const client = new BedrockRuntimeClient({
      ...settings,
      endpoint,
      requestHandler,
      defaultsMode: "standard",
    });
    return new ChatBedrockConverse({ ...settings, model: MODELS.bedrock, client });
  },
};

const runWith =
  (wire, ...tools) =>
  (url, options) =>
    createAgent({
      model: models[wire](url),
      tools: [work, ...tools],
      middleware: [todoListMiddleware(), shouldertap(options)],
    }).invoke({ messages: PROMPT });

const screen = { displayWidth: 1, displayHeight: 1, displayWidthPx: 1, displayHeightPx: 1 };
const settings = { ...screen, vectorStoreIds: ["v"], serverLabel: "m", serverName: "m" };

/** LangChain offers these, but does not read their calls. So only a function's result can follow. */
const unread = { reply: working() };
const openaiCases = {
  ...replies.openai,
  computerUse: replies.openai.computer,
  applyPatch: unread,
  localShell: unread,
  shell: unread,
  toolSearch: unread,
};

for (const [name, make] of Object.entries(openai.tools)) {
  test(`@langchain/openai ${name}`, (t) => {
    const builtIn = make({ ...settings, execute: async () => PNG_URL });
    return provePlacement(t, caseFor(openaiCases, name), runWith("responses", builtIn));
  });
}

test("@langchain/openai customTool", (t) => {
  // LangChain sends a plain string as the output of a function, which the API refuses.
  const result = {
    content: "a.txt",
    tool_call_id: "built_in",
    additional_kwargs: { customTool: true },
  };
  const custom = openai.customTool(async () => new ToolMessage(result), { name: "built_in" });
  return provePlacement(t, replies.openai.customTool, runWith("responses", custom));
});

test("@langchain/openai, a function that a program calls", (t) =>
  provePlacement(t, replies.openai.programmaticToolCalling, runWith("responses")));

test("an image in OpenAI's own form stays an image", (t) => {
  const content = [{ type: "input_image", image_url: PNG_URL }];
  const look = tool((_, { toolCall }) => new ToolMessage({ content, tool_call_id: toolCall.id }), {
    name: "look",
    schema: schemas.work,
  });
  const reply = { calls: [{ name: "look", input: { part: 0 } }] };
  return provePlacement(t, { reply }, runWith("responses", look));
});

for (const [name, make] of Object.entries(anthropic.tools)) {
  test(`@langchain/anthropic ${name}`, (t) => {
    const expected = caseFor(replies.anthropic, name.replace("BM", "Bm"));
    const builtIn = make({ ...settings, execute: async () => "a.txt" });
    return provePlacement(t, expected, runWith("anthropic", builtIn));
  });
}

test("@langchain/anthropic, a function that code calls", (t) =>
  provePlacement(t, replies.anthropicProgram, runWith("anthropic")));

test("Claude through @langchain/aws gets no two user messages in a row", (t) =>
  provePlacement(t, { reply: working(2) }, runWith("bedrock")));
