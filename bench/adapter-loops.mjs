// One tool loop for each framework. Each gives milliseconds for the steps around 1,000 messages:
// for LangChain the whole step, as its middleware also costs outside the hook; for the others the
// time from entering the adapter to reaching the model.
import { Agent as PiAgent } from "@earendil-works/pi-agent-core";
import { createAssistantMessageEventStream } from "@earendil-works/pi-ai";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import * as agents from "@openai/agents";
import * as ai from "ai";
import { AIMessage, createAgent, todoListMiddleware, tool } from "langchain";
import { shouldertap as forAiSdk } from "shouldertap/ai-sdk";
import { shouldertap as forFetch } from "shouldertap/fetch";
import { shouldertap as forLangChain } from "shouldertap/langchain";
import { shouldertap as forAgents } from "shouldertap/openai-agents";
import { shouldertap as forPi } from "shouldertap/pi";
import { z } from "zod";

const [FIRST_TIMED, LAST] = [400, 600];
const MODEL = "claude-opus-5-5";
const KILOBYTE = "x".repeat(1000);
/** Quotes and line breaks are escaped in JSON, which is the slow case for reading a body. */
const CODE = 'const name = "value"; // a line of code\n'.repeat(25);
const NAMES = ["work", "write_todos"];
const schema = z.looseObject({});

/** Four writes and one reminder in 25 steps, so 20 reminders to put back at 1,000 messages. */
const writesTasks = (step) => [1, 6, 11, 16].includes(step % 25);

/** Of a loop's times, those of the requests that follow a task write. */
export const afterWrites = (times) => times.filter((_, at) => writesTasks(FIRST_TIMED + at - 1));

class Script {
  times = [];
  #step = 0;
  #entered = 0;
  #clock;

  constructor(clock = () => performance.now()) {
    this.#clock = clock;
  }

  enter = () => void (this.#entered = this.#clock());

  /** The next tool call, or nothing at the end. `sent` is the request as the model has it. */
  next(sent, expectReminders = true) {
    if (++this.#step >= FIRST_TIMED) this.times.push(this.#clock() - this.#entered);
    const id = `call_${this.#step}`;
    const todos = [1, 2, 3].map((n) => ({ content: `Task ${n} of ${id}`, status: "pending" }));
    if (writesTasks(this.#step)) return { id, name: "write_todos", input: { todos } };
    if (this.#step < LAST) return { id, name: "work", input: { text: KILOBYTE } };
    const reminded = JSON.stringify(sent).includes("<system-reminder>");
    if (reminded !== expectReminders) throw new Error("the loop did not measure what it should");
  }
}

/** A whole step is long enough to be interrupted often, and this clock stops meanwhile. */
function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** `takeTurn` is awaited at each model call, so that variants can alternate step by step. */
export async function langchain(variant, takeTurn) {
  const script = new Script(processorTime);
  class ScriptedModel extends BaseChatModel {
    model = MODEL;
    _llmType() {
      return "scripted";
    }
    bindTools = () => this;
    async _generate(messages) {
      const call = script.next(messages, variant === "shouldertap");
      await takeTurn();
      script.enter();
      const tool_calls = call ? [{ id: call.id, name: call.name, args: call.input }] : [];
      return { generations: [{ text: "", message: new AIMessage({ content: "", tool_calls }) }] };
    }
  }
  const middleware = { bare: [], todoList: [todoListMiddleware()], shouldertap: [forLangChain()] };
  const names = variant === "todoList" ? ["work"] : NAMES;
  await createAgent({
    model: new ScriptedModel({}),
    tools: names.map((name) => tool(() => KILOBYTE, { name, schema })),
    middleware: middleware[variant],
  }).invoke({ messages: "Go." }, { configurable: { thread_id: "a" }, recursionLimit: 5 * LAST });
  return script.times;
}

export async function aiSdk() {
  const script = new Script();
  const model = {
    specificationVersion: "v3",
    provider: "scripted",
    modelId: MODEL,
    supportedUrls: {},
    async doGenerate({ prompt }) {
      const call = script.next(prompt);
      const input = JSON.stringify(call?.input);
      return {
        content: call
          ? [{ type: "tool-call", toolCallId: call.id, toolName: call.name, input }]
          : [],
        finishReason: { unified: call ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  };
  const clock = { transformParams: ({ params }) => script.enter() ?? params };
  const one = ai.tool({ inputSchema: schema, execute: () => KILOBYTE });
  await ai.generateText({
    model: ai.wrapLanguageModel({ model, middleware: [clock, forAiSdk({ key: "a" })] }),
    tools: { work: one, write_todos: one },
    prompt: "Go.",
    stopWhen: ai.stepCountIs(LAST),
  });
  return script.times;
}

export async function openaiAgents() {
  const script = new Script();
  const done = {
    type: "message",
    role: "assistant",
    content: [{ type: "output_text", text: "." }],
  };
  const itemOf = ({ id, name, input }) => ({
    type: "function_call",
    callId: id,
    name,
    arguments: JSON.stringify(input),
  });
  async function getResponse({ input }) {
    const call = script.next(input);
    return { usage: new agents.Usage(), output: [call ? itemOf(call) : done] };
  }
  // The SDK's own steps are slow on a long history, so the early ones are written out.
  const history = [{ role: "user", content: "Go." }];
  while (history.length < 2 * (FIRST_TIMED - 20)) {
    const call = itemOf(script.next());
    const output = { type: "text", text: KILOBYTE };
    history.push(call, {
      type: "function_call_result",
      callId: call.callId,
      name: call.name,
      status: "completed",
      output,
    });
  }
  const tapped = forAgents({ getResponse }, { key: "a", modelName: MODEL });
  const parameters = { type: "object", properties: {} };
  const agent = new agents.Agent({
    name: "bench",
    model: { getResponse: (request) => script.enter() ?? tapped.getResponse(request) },
    tools: NAMES.map((name) =>
      agents.tool({ name, description: name, parameters, strict: false, execute: () => KILOBYTE }),
    ),
  });
  await new agents.Runner({ tracingDisabled: true }).run(agent, history, { maxTurns: LAST });
  return script.times;
}

export async function pi() {
  const script = new Script();
  let call;
  function streamFn() {
    const content = call
      ? [{ type: "toolCall", id: call.id, name: call.name, arguments: call.input }]
      : [];
    const message = { role: "assistant", content, stopReason: call ? "toolUse" : "stop" };
    const stream = createAssistantMessageEventStream();
    stream.push({ type: "done", reason: message.stopReason, message });
    return stream;
  }
  const execute = async () => ({ content: [{ type: "text", text: KILOBYTE }] });
  const tools = NAMES.map((name) => ({ name, parameters: { type: "object" }, execute }));
  const agent = new PiAgent({
    initialState: { model: { id: MODEL }, tools },
    sessionId: "a",
    streamFn,
    transformContext: script.enter,
    convertToLlm(messages) {
      call = script.next(messages);
      return messages;
    },
  });
  await forPi().attach(agent).prompt("Go.");
  if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
  return script.times;
}

/** Gives the adapter's times, and those of `JSON.parse` and `JSON.stringify` on the same bodies. */
export async function plainFetch() {
  const script = new Script();
  const roundTrips = [];
  // A string that was joined from pieces is copied into one when it is first read, as it is to be sent.
  const joined = (text) => (text.charCodeAt(text.length >> 1), text);
  const send = forFetch({ key: "a", fetch: async (_, { body }) => script.next(joined(body)) });
  const messages = [{ role: "user", content: "Go." }];
  const tools = NAMES.map((name) => ({ name }));
  for (;;) {
    const body = joined(JSON.stringify({ model: MODEL, messages, tools }));
    const start = performance.now();
    joined(JSON.stringify(JSON.parse(body)));
    roundTrips.push(performance.now() - start);
    script.enter();
    const call = await send("http://127.0.0.1/v1/messages", { method: "POST", body });
    if (!call) return { times: script.times, roundTrips: roundTrips.slice(-script.times.length) };
    const result = { type: "tool_result", tool_use_id: call.id, content: CODE };
    messages.push({ role: "assistant", content: [{ type: "tool_use", ...call }] });
    messages.push({ role: "user", content: [result] });
  }
}
