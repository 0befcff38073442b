// Compiled, never run.
import { createAnthropic } from "@ai-sdk/anthropic";
import { Agent } from "@mastra/core/agent";
import { wrapLanguageModel } from "ai";
import { shouldertap } from "shouldertap/ai-sdk";

const middleware = shouldertap();
const model = wrapLanguageModel({ model: createAnthropic()("claude-opus-5-5"), middleware });
const agent = new Agent({ id: "main", name: "main", instructions: "", model });
void agent.generate("Go.", { toolsets: { tasks: middleware.taskTools("a") } });
