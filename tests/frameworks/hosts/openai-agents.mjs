import {
  Agent,
  MemorySession,
  OpenAIChatCompletionsModel,
  OpenAIResponsesModel,
  Runner,
  tool,
} from "@openai/agents";
import OpenAI from "openai";
import { shouldertap } from "shouldertap/openai-agents";
import { load, MODELS, PNG_URL, results, save, schemas, SUB_SYSTEM, SYSTEM } from "./common.mjs";

export const wires = ["openai-responses", "mistral", "gateway"];
export const toolsNeedKey = true;

export function modelOf(url, wire) {
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "test" });
  const Model = wire === "openai-responses" ? OpenAIResponsesModel : OpenAIChatCompletionsModel;
  return new Model(client, MODELS[wire]);
}

const plainTool = (name) =>
  tool({ name, description: name, parameters: schemas[name], execute: () => results[name] });

/** `held` is "chain" or "conversation" where the server holds the history. */
export function start({ url, wire, stream, disk, options, builtIn, keyed = true, held }) {
  const modelName = wire === "openai-responses" ? undefined : MODELS[wire];
  const adapter = shouldertap(modelOf(url, wire), { modelName, ...options });
  const runner = new Runner({ tracingDisabled: true });
  const work = plainTool("work");

  async function turn(chat, text, image) {
    const model = keyed && held !== "conversation" ? adapter.conversation(chat) : adapter;
    const sub = new Agent({ name: "sub", instructions: SUB_SYSTEM, model, tools: [work] });
    const delegate = sub.asTool({
      toolName: "delegate",
      toolDescription: "Looks into things",
      runConfig: { tracingDisabled: true },
      runOptions: { maxTurns: 50 },
    });
    const taskTools = builtIn ? model.taskTools(chat) : [plainTool("write_todos")];
    const tools = [work, delegate, ...taskTools];
    const agent = new Agent({ name: "main", instructions: SYSTEM, model, tools });
    const picture = { type: "input_image", image: PNG_URL };
    const content = [{ type: "input_text", text }, picture];
    const session = new MemorySession({ initialItems: load(disk, chat) });
    const history = {
      chain: { previousResponseId: disk.get(`last ${chat}`) },
      conversation: { conversationId: chat },
    }[held] ?? { session };
    const input = image ? [{ role: "user", content }] : text;
    const result = await runner.run(agent, input, { ...history, stream, maxTurns: 50 });
    await result.completed;
    disk.set(`last ${chat}`, result.lastResponseId);
    save(disk, chat, held ? [...load(disk, chat), ...result.history] : await session.getItems());
  }

  return { adapter, turn, stored: (chat) => load(disk, chat) };
}
