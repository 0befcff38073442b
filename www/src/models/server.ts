/** Any OpenAI-compatible server, called from the browser through the AI SDK's client for them. */

import { taskTools } from "shouldertap";
import { config } from "zod/v4/core";
import { t } from "../text/index.js";
import { readAnswer } from "./answer.js";
import { Connection } from "./connection.js";
import { errorFor } from "./failures.js";
import type { Answer, Model, Streaming } from "./model.js";
import { ReasoningCollector } from "./reasoning.js";

export interface Server {
  baseUrl: string;
  model: string;
}

/** The client builds its schemas as it loads, so Zod must know by then that `eval` is forbidden. */
function loadClient() {
  config({ jitless: true });
  return import("@ai-sdk/openai-compatible");
}

/**
 * What a server may name when it refuses a request, which is then sent again as it asks. Mistral
 * has refused the option. Anthropic needs the header, which would fail other servers' CORS checks.
 */
const USAGE_OPTION = "stream_options";
const BROWSER_HEADER = "anthropic-dangerous-direct-browser-access";

/** People also paste the whole address of the chat API, or end it with a slash. */
export const baseUrlOf = ({ baseUrl }: Server) => baseUrl.replace(/(\/chat\/completions)?\/*$/, "");

/** The key lives in this closure and nowhere else. */
export function serverModel(server: Server, key: string): Model {
  const baseUrl = baseUrlOf(server);
  const named = new Set<string>();

  async function complete(body: object, streaming: Streaming): Promise<Answer> {
    const { createOpenAICompatible } = await loadClient();
    const namedBefore = new Set(named);
    const connection = new Connection({
      "content-type": "application/json",
      ...(key && { authorization: `Bearer ${key}` }),
      ...(named.has(BROWSER_HEADER) && { [BROWSER_HEADER]: "true" }),
    });
    const client = createOpenAICompatible({
      name: "server",
      baseURL: baseUrl,
      fetch: connection.fetch,
      includeUsage: !named.has(USAGE_OPTION),
      // The messages are in the server's format already, and go out unchanged.
      transformRequestBody: (request) => ({ ...request, ...body }),
    });
    try {
      const { stream } = await client
        .chatModel(server.model)
        .doStream({ prompt: [], abortSignal: streaming.signal, includeRawChunks: true });
      const collector = new ReasoningCollector(baseUrl);
      return await readAnswer(stream, collector, streaming.onPartial);
    } catch (error) {
      const refusal = connection.response?.ok ? "" : connection.opening;
      const asked = [USAGE_OPTION, BROWSER_HEADER].find(
        (name) => refusal.includes(name) && !namedBefore.has(name),
      );
      if (!asked) throw errorFor(error, connection, baseUrl, key);
      named.add(asked);
      return complete(body, streaming);
    } finally {
      connection.close();
    }
  }

  const tools = taskTools.map((tool) => ({ type: "function", function: tool }));
  return {
    baseUrl,
    reply: (messages, streaming) => complete({ messages, tools }, streaming),
    async llm({ messages, signal }) {
      const { reply, cut, usage } = await complete({ messages }, { signal, onPartial() {} });
      if (cut) throw new Error(t.server[cut]);
      return { text: reply.content, usage };
    },
  };
}
