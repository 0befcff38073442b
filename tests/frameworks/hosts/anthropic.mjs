import Anthropic from "@anthropic-ai/sdk";
import { MODELS, PNG } from "./common.mjs";
import { startLoop } from "./plain-loop.mjs";

export const wires = ["anthropic"];

export const clientOf = (url, fetch) => new Anthropic({ baseURL: url, apiKey: "test", fetch });

const picture = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };

export const start = (setup) =>
  startLoop(setup, (fetch) => {
    const { messages: api } = clientOf(setup.url, fetch).beta;
    return {
      format: "anthropic",
      tool: (name, input_schema) => ({ name, input_schema }),
      user: (text, image) => ({
        role: "user",
        content: image ? [{ type: "text", text }, picture] : text,
      }),
      results: (calls) => [
        {
          role: "user",
          content: calls.map((c) => ({
            type: "tool_result",
            tool_use_id: c.id,
            content: c.output,
          })),
        },
      ],
      async send({ system, messages, tools, headers, server }) {
        const opening = { system, tools, thread: server && { type: "create" } };
        const following = { thread: { type: "continue", previous_message_id: server?.id } };
        const body = { model: MODELS.anthropic, max_tokens: 1024, messages };
        Object.assign(body, server?.id ? following : opening);
        const { id, content } = await (setup.stream
          ? api.stream(body, { headers }).finalMessage()
          : api.create(body, { headers }));
        const calls = content.filter(({ type }) => type === "tool_use");
        return { id, said: [{ role: "assistant", content }], calls };
      },
    };
  });
