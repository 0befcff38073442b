import { Agent } from "@mastra/core/agent";
import { InMemoryStore } from "@mastra/core/storage";
import { Memory } from "@mastra/memory";
import { wrapLanguageModel } from "ai";
import { shouldertap } from "shouldertap/ai-sdk";
import { modelOf, plainTool } from "./ai-sdk.mjs";
import { PNG, SUB_SYSTEM, SYSTEM } from "./common.mjs";

export const wires = ["anthropic", "mistral"];
export const alwaysKeyed = true;

export function start({ url, wire, stream, disk, options, builtIn, lastMessages = 500 }) {
  if (!disk.has("storage")) disk.set("storage", new InMemoryStore());
  const memory = new Memory({ storage: disk.get("storage"), options: { lastMessages } });
  const adapter = shouldertap(options);
  const model = wrapLanguageModel({ model: modelOf(url, wire), middleware: adapter });
  const work = plainTool("work");
  const delegate = new Agent({
    id: "delegate",
    name: "delegate",
    description: "Looks into things",
    instructions: SUB_SYSTEM,
    model,
    tools: { work },
    defaultOptions: { maxSteps: 50 },
  });
  const agent = new Agent({
    id: "main",
    name: "main",
    instructions: SYSTEM,
    model,
    memory,
    maxRetries: 1,
    agents: { delegate },
    tools: { work, ...(!builtIn && { write_todos: plainTool("write_todos") }) },
  });

  async function turn(chat, text, image) {
    const picture = { type: "file", data: PNG, mediaType: "image/png" };
    const content = [{ type: "text", text }, ...(image ? [picture] : [])];
    const result = await agent[stream ? "stream" : "generate"]([{ role: "user", content }], {
      memory: { thread: chat, resource: "someone" },
      maxSteps: 50,
      // Mastra hands a sub-agent the parent's messages, in an order that Mistral refuses.
      ...(wire === "mistral" && { delegation: { messageFilter: () => [] } }),
      ...(builtIn && { toolsets: { tasks: adapter.taskTools(chat) } }),
    });
    const { error } = stream ? await result.getFullOutput() : result;
    if (error) throw error;
  }

  const stored = async (threadId) => (await memory.recall({ threadId, perPage: false })).messages;
  return { adapter, turn, stored };
}
