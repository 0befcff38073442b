import type { Model } from "../learn/types.js";
import { type Agent, agentModel, AGENTS, pathOf } from "../node/agents.js";
import { run } from "../node/program.js";
import { openAiCompatible } from "../openai-compatible.js";

/** A model, and what the person is told that their words go to. */
export interface Choice {
  title: string;
  model: Model;
}

export const ofAgent = (agent: Agent, model?: string): Choice => ({
  title: `${agent.title} (your own login; no tools, no hooks, no saved transcript)`,
  model: agentModel(agent, model),
});

export const ofCommand = (command: string): Choice => ({
  title: "the command in --llm-command",
  model: (prompt, signal) => run({ name: "--llm-command", command }, prompt, signal),
});

export function ofServer(baseUrl: string, model: string): Choice {
  const llm = openAiCompatible({ baseUrl, model, apiKey: process.env["OPENAI_API_KEY"] });
  return {
    title: `${model} at ${new URL(baseUrl).origin}`,
    async model(content, signal) {
      const reply = await llm({ purpose: "hint", messages: [{ role: "user", content }], signal });
      return typeof reply === "string" ? reply : reply.text;
    },
  };
}

/** An installed agent. The first of `sources` is preferred, as it has seen those words already. */
export function installedAgent(sources: string[]): Choice | undefined {
  const used = sources.flatMap((source) => AGENTS.filter((agent) => agent.source === source));
  const agent = [...used, ...AGENTS].find(pathOf);
  return agent && ofAgent(agent);
}
