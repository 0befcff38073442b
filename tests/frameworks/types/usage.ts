// Compiled, never run: what users write must fit the installed frameworks' own types.
import { createAnthropic } from "@ai-sdk/anthropic";
import Anthropic from "@anthropic-ai/sdk";
import { Agent as PiAgent, type AgentOptions } from "@earendil-works/pi-agent-core";
import { GoogleGenAI } from "@google/genai";
import { ChatAnthropic } from "@langchain/anthropic";
import { Agent, OpenAIResponsesModel, Runner } from "@openai/agents";
import { generateText, streamText, wrapLanguageModel } from "ai";
import Keyv from "keyv";
import { createAgent, todoListMiddleware } from "langchain";
import OpenAI from "openai";
import { shouldertap as forAiSdk, untilDone } from "shouldertap/ai-sdk";
import { shouldertap as forFetch } from "shouldertap/fetch";
import { shouldertap as forLangChain } from "shouldertap/langchain";
import { shouldertap as forAgents } from "shouldertap/openai-agents";
import { shouldertap as forPi } from "shouldertap/pi";

export async function aiSdk() {
  const claude = createAnthropic()("claude-opus-5-5");
  const middleware = forAiSdk({
    llm: claude,
    store: new Keyv(),
    key: (params) => params.headers?.["x-chat"],
    onHint: (hint, key) => middleware.withTap(key, (tap) => tap.dismiss(hint.hint.id)),
  });
  const model = wrapLanguageModel({ model: claude, middleware });
  const result = await generateText({
    model,
    prompt: "Go.",
    tools: middleware.checked(middleware.taskTools("a"), "a"),
  });
  result.staticToolResults[0]?.output satisfies string | undefined;
  const settings = { model, prompt: "Go.", tools: middleware.taskTools("a") };
  for await (const each of untilDone(generateText, settings)) each.text satisfies string;
  for await (const each of untilDone(streamText, settings)) void each.toUIMessageStream();
  // @ts-expect-error The settings are checked as those of the call itself.
  untilDone(generateText, { prompt: "Go." });
  // @ts-expect-error The AI SDK gives middleware no way to go on.
  forAiSdk({ continueOnStop: true });
}

export async function langchain() {
  const model = new ChatAnthropic({ model: "claude-opus-5-5" });
  const taps = forLangChain({ llm: { hint: model }, continueOnStop: true, store: new Map() });
  const agent = createAgent({
    model,
    tools: taps.taskTools(),
    middleware: [todoListMiddleware(), taps],
  });
  const result = await agent.invoke({ messages: "Go." }, { configurable: { thread_id: "a" } });
  result.todos[0]?.content satisfies string | undefined;
  // @ts-expect-error The middleware does not loosen the result's type.
  void result.unknownField;
}

export function openaiAgents(responses: OpenAIResponsesModel) {
  const model = forAgents(responses, { llm: responses }).conversation("a");
  new Runner({ model });
  return new Agent<{ user: string }>({
    name: "main",
    model,
    tools: model.checked(model.taskTools()),
  });
}

export function pi(options: AgentOptions) {
  const taps = forPi({ llm: new PiAgent(options), continueOnStop: true });
  const agent: PiAgent = taps.attach(new PiAgent(options));
  agent.state.tools = [...agent.state.tools, ...taps.taskTools(agent)];
  return new PiAgent({ ...options, transformContext: taps });
}

export function plainClients() {
  const fetch = forFetch({ key: ({ headers }) => headers.get("x-chat") ?? undefined });
  const [model, messages] = ["any", []];
  const openai = new OpenAI({ fetch });
  void openai.chat.completions.create({ model, messages, tools: fetch.taskTools("openai-chat") });
  void openai.responses.create({ model, tools: fetch.taskTools("openai-responses") });
  const tools = fetch.taskTools("anthropic");
  void new Anthropic({ fetch }).messages.create({ model, messages, tools, max_tokens: 1 });
  const { models } = new GoogleGenAI({ httpOptions: { fetch } });
  void models.generateContent({
    model,
    contents: "",
    config: { tools: fetch.taskTools("gemini") },
  });
}
