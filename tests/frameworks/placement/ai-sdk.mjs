import assert from "node:assert/strict";
import { test } from "node:test";
import { bedrock } from "@ai-sdk/amazon-bedrock";
import { anthropic } from "@ai-sdk/anthropic";
import { google } from "@ai-sdk/google";
import { openai } from "@ai-sdk/openai";
import * as ai from "ai";
import { createTap } from "shouldertap";
import { shouldertap } from "shouldertap/ai-sdk";
import { modelOf, plainTool } from "../hosts/ai-sdk.mjs";
import { PNG, PNG_URL, schemas } from "../hosts/common.mjs";
import { newest } from "../sets.mjs";
import { caseFor, PROMPT, provePlacement } from "./prove.mjs";
import * as replies from "./replies.mjs";

const runWith = (wire, tools) => (url, options) =>
  ai.generateText({
    model: ai.wrapLanguageModel({ model: modelOf(url, wire), middleware: shouldertap(options) }),
    tools: { work: plainTool("work"), write_todos: plainTool("write_todos"), ...tools },
    prompt: PROMPT,
    providerOptions: { openai: { store: true } },
    stopWhen: ai.stepCountIs(9),
  });

const calling = (name) => ({ reply: { calls: [{ name, input: { part: 0 } }] } });
const giving = (output, fields) => ({ execute: async () => output, ...fields });
const exit = { stdout: "a.txt", stderr: "", outcome: { type: "exit", exitCode: 0 } };

const openaiSettings = {
  applyPatch: giving({ status: "completed" }),
  computer: giving({ output: { type: "computer_screenshot", imageUrl: PNG_URL } }),
  customTool: giving("a.txt", { name: "built_in" }),
  localShell: giving({ output: "a.txt" }),
  shell: giving({ output: [exit] }),
  toolSearch: giving({ tools: [] }, { execution: "client" }),
  fileSearch: { vectorStoreIds: ["v"] },
  mcp: { serverLabel: "m", serverUrl: "https://example.com" },
};

for (const [name, make] of Object.entries(openai.tools)) {
  test(`@ai-sdk/openai ${name}`, (t) => {
    const expected = caseFor(replies.openai, name.replace("Preview", ""));
    // The name is the user's choice, so it cannot be what tells the tool. One has to be spelled so.
    const tools = {
      [name === "applyPatch" ? "apply_patch" : "built_in"]: make(openaiSettings[name] ?? {}),
    };
    return provePlacement(t, expected, runWith("openai-responses", tools));
  });
}

const picture = newest
  ? { type: "file", mediaType: "image/png", data: { type: "data", data: PNG } }
  : { type: "image-data", mediaType: "image/png", data: PNG };
const showing = (...value) => giving("", { toModelOutput: () => ({ type: "content", value }) });

function anthropicTool(name, make) {
  const screen = { displayWidthPx: 1, displayHeightPx: 1, ...showing(picture) };
  if (name.startsWith("computer")) return make(screen);
  const { heldFor } = caseFor(replies.anthropic, name);
  return make(heldFor ? { model: "claude-opus-5-5" } : giving({ text: "a.txt" }));
}

/** The editor had another name before April 2025. */
const renamed = (name, expected) =>
  /^textEditor_20(24|2501)/.test(name)
    ? JSON.parse(JSON.stringify(expected).replaceAll(expected.name, "str_replace_editor"))
    : expected;

for (const [name, make] of Object.entries(anthropic.tools)) {
  test(`@ai-sdk/anthropic ${name}`, (t) => {
    const found = renamed(name, caseFor(replies.anthropic, name));
    // The package cannot take a result of these two in a later reply.
    const expected = /^codeExecution_20250522|Bm25/.test(name) ? replies.finished(found) : found;
    const tools = { [expected.name]: anthropicTool(name, make) };
    return provePlacement(t, expected, runWith("anthropic", tools));
  });
}

for (const [name, make] of Object.entries(bedrock.tools)) {
  test(`@ai-sdk/amazon-bedrock ${name}`, (t) => {
    const { name: called, input, heldFor } = renamed(name, caseFor(replies.anthropic, name));
    // Converse has neither Anthropic's server tools nor its toolsets, so the model cannot call them.
    const isCalled = !heldFor && !name.includes("Toolset");
    const call = isCalled ? { name: called, input } : { name: "work", input: { part: 0 } };
    const tools = { [called]: anthropicTool(name, make) };
    return provePlacement(t, { reply: { calls: [call] } }, runWith("bedrock", tools));
  });
}

const googleSettings = {
  fileSearch: { fileSearchStoreNames: ["s"] },
  mcpServer: { name: "m", url: "https://example.com" },
  vertexRagStore: { ragCorpus: "c" },
};

for (const [name, make] of Object.entries(google.tools)) {
  test(`@ai-sdk/google ${name}`, (t) => {
    const wire = name === "mcpServer" ? "gemini-interactions" : "gemini";
    const tools = { code_execution: make(googleSettings[name] ?? {}) };
    // Version 3 of the package sends executed code back as a call without a response.
    const isBroken = name === "codeExecution" && !newest;
    return provePlacement(
      t,
      isBroken ? calling("work") : caseFor(replies.google, name),
      runWith(wire, tools),
    );
  });
}

test("@ai-sdk/anthropic, a function that code calls", (t) => {
  const tools = { code_execution: anthropic.tools.codeExecution_20260120() };
  return provePlacement(t, replies.anthropicProgram, runWith("anthropic", tools));
});

test("a server tool that has finished holds nothing back", (t) => {
  const tools = { web_search: anthropic.tools.webSearch_20250305({}) };
  return provePlacement(t, replies.finishedSearch, runWith("anthropic", tools));
});

const own = (name, fields) => ({ [name]: ai.tool({ inputSchema: schemas.work, ...fields }) });

for (const [name, output] of [
  ["shell", { stdout: "a.txt", exitCode: 0 }],
  ["run", { output: "a.txt" }],
  ["deploy", { status: "completed" }],
  ["list", { tools: ["saw"] }],
]) {
  test(`a function ${name} that gives ${JSON.stringify(output)} is reminded`, (t) =>
    provePlacement(t, calling(name), runWith("openai-responses", own(name, giving(output)))));
}

test("a result of tool references is not mixed with text", (t) => {
  const providerOptions = { anthropic: { type: "tool-reference", toolName: "work" } };
  const run = runWith("anthropic", own("find", showing({ type: "custom", providerOptions })));
  return provePlacement(t, calling("find"), (url, { reminders, onEvent }) =>
    run(url, { onEvent, reminders: reminders && { ...reminders, placement: "inside-result" } }),
  );
});

test("UI messages are read as what they are, and stay valid", async () => {
  const todos = [{ content: "Write the parser", status: "pending" }];
  const step = (type, toolCallId, input, fields) => [
    { type: "step-start" },
    { type, toolCallId, state: "output-available", input, output: "Done.", ...fields },
  ];
  const said = (id, role, text) => ({ id, role, parts: [{ type: "text", text }] });
  const parts = [
    ...step("tool-write_todos", "plan", { todos }),
    ...step("dynamic-tool", "call_1", {}, { toolName: "work" }),
  ];
  const messages = [
    said("1", "user", "Go."),
    { id: "2", role: "assistant", parts },
    said("3", "user", "Go on."),
    said("4", "assistant", "Where was I?"),
    said("5", "user", "At the parser."),
  ];
  const sent = createTap({ reminders: { after: 2 } }).onPreLlmRequest(messages);
  await ai.validateUIMessages({ messages: sent });
  assert.match(
    JSON.stringify(await ai.convertToModelMessages(sent)),
    /<system-reminder>.*Write the parser/,
  );
});
