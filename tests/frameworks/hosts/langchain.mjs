import { ChatAnthropic } from "@langchain/anthropic";
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, todoListMiddleware, tool } from "langchain";
import { shouldertap } from "shouldertap/langchain";
import { MODELS, PNG_URL, results, schemas, SUB_SYSTEM, SYSTEM } from "./common.mjs";

export const wires = ["anthropic", "mistral", "gateway"];

export function modelOf(url, wire) {
  const settings = { model: MODELS[wire], apiKey: "test", maxRetries: 1 };
  if (wire !== "anthropic") {
    return new ChatOpenAI({ ...settings, configuration: { baseURL: `${url}/v1` } });
  }
  return new ChatAnthropic({ ...settings, anthropicApiUrl: url, maxTokens: 1024 });
}

export const work = tool(() => results.work, { name: "work", schema: schemas.work });

export function start({ url, wire, stream, disk, options, builtIn, keyed = true, beside = [] }) {
  if (keyed && !disk.has("checkpointer")) disk.set("checkpointer", new MemorySaver());
  const adapter = shouldertap(options);
  const shared = {
    model: modelOf(url, wire),
    middleware: [...(builtIn ? [] : [todoListMiddleware()]), ...beside, adapter],
    tools: [work, ...(builtIn ? adapter.taskTools() : [])],
  };
  const sub = createAgent({ ...shared, systemPrompt: SUB_SYSTEM });
  const delegate = tool(
    async ({ input }) => (await sub.invoke({ messages: input })).messages.at(-1).text,
    { name: "delegate", schema: schemas.delegate },
  );
  const agent = createAgent({
    ...shared,
    systemPrompt: SYSTEM,
    tools: [...shared.tools, delegate],
    checkpointer: disk.get("checkpointer"),
  });
  const configOf = (chat) => ({
    configurable: keyed ? { thread_id: chat } : {},
    recursionLimit: 200,
  });

  /** Gives the text that was streamed to the person. */
  async function turn(chat, text, image) {
    const picture = { type: "image_url", image_url: { url: PNG_URL } };
    const content = image ? [{ type: "text", text }, picture] : text;
    const input = { messages: [...(disk.get(chat) ?? []), { role: "user", content }] };
    let streamed = "";
    let state = stream ? undefined : await agent.invoke(input, configOf(chat));
    const streamMode = ["messages", "values"];
    const chunks = stream ? await agent.stream(input, { ...configOf(chat), streamMode }) : [];
    for await (const [mode, chunk] of chunks) {
      if (mode === "values") state = chunk;
      else streamed += chunk[0].text;
    }
    if (!keyed) disk.set(chat, state.messages);
    return streamed;
  }

  const stored = async (chat) =>
    keyed ? (await agent.graph.getState(configOf(chat))).values.messages : disk.get(chat);
  return { adapter, agent, turn, stored };
}
