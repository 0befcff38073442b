import { Agent } from "@earendil-works/pi-agent-core";
import { shouldertap } from "shouldertap/pi";
import { newest } from "../sets.mjs";
import { jsonSchemaOf, load, MODELS, PNG, results, save, SUB_SYSTEM, SYSTEM } from "./common.mjs";

const { streamSimple } = await import(`@earendil-works/pi-ai${newest ? "/compat" : ""}`);

export const wires = ["anthropic", "mistral", "gateway"];
export const alwaysStreams = true;

/** An agent on the loopback server. */
export function agentOf(url, wire, { state, ...options } = {}) {
  const model = {
    id: MODELS[wire],
    name: wire,
    api: wire === "anthropic" ? "anthropic-messages" : "openai-completions",
    provider: "loopback",
    baseUrl: wire === "anthropic" ? url : `${url}/v1`,
    reasoning: wire === "anthropic",
    input: ["text", "image"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 200_000,
    maxTokens: 8192,
  };
  return new Agent({
    initialState: { model, thinkingLevel: "low", systemPrompt: SYSTEM, ...state },
    streamFn: (model, context, given) => streamSimple(model, context, { ...given, maxRetries: 1 }),
    getApiKey: () => "test",
    ...options,
  });
}

export const piTool = (name, run = () => results[name]) => ({
  name,
  label: name,
  description: name,
  parameters: jsonSchemaOf(name),
  execute: async (_, input) => ({ content: [{ type: "text", text: await run(input) }] }),
});

export function start({ url, wire, disk, options, builtIn, keyed = true, agentOptions }) {
  const isSubAgent = ({ agent }) => agent.state.systemPrompt === SUB_SYSTEM;
  const adapter = shouldertap({ isSubAgent, ...options });

  async function run(chat, state, tools, ...prompt) {
    const sessionId = keyed ? chat : undefined;
    const agent = adapter.attach(agentOf(url, wire, { state, sessionId, ...agentOptions }));
    const taskTools = builtIn ? adapter.taskTools(agent) : [piTool("write_todos")];
    agent.state.tools = [piTool("work"), ...taskTools, ...tools];
    await agent.prompt(...prompt);
    if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
    return agent.state.messages;
  }

  async function turn(chat, text, image) {
    const delegate = piTool("delegate", async ({ input }) => {
      await run(chat, { systemPrompt: SUB_SYSTEM }, [], input);
      return "Delegated.";
    });
    const images = image ? [{ type: "image", data: PNG, mimeType: "image/png" }] : [];
    save(disk, chat, await run(chat, { messages: load(disk, chat) }, [delegate], text, images));
  }

  return { adapter, turn, stored: (chat) => load(disk, chat) };
}
