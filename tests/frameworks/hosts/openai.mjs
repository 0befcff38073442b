import OpenAI from "openai";
import { MODELS, PNG_URL } from "./common.mjs";
import { startLoop } from "./plain-loop.mjs";

export const wires = ["openai-chat", "mistral", "gateway", "openai-responses"];

const chatApi = ({ chat: { completions } }, { wire, stream }) => ({
  format: "openai-chat",
  tool: (name, parameters) => ({ type: "function", function: { name, parameters } }),
  user: (text, image) => ({
    role: "user",
    content: image
      ? [
          { type: "text", text },
          { type: "image_url", image_url: { url: PNG_URL } },
        ]
      : text,
  }),
  results: (calls) =>
    calls.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
  async send({ system, messages, tools, headers }) {
    const all = [{ role: "system", content: system }, ...messages];
    const body = { model: MODELS[wire], messages: all, tools };
    const { choices } = await (stream
      ? completions.stream(body, { headers }).finalChatCompletion()
      : completions.create(body, { headers }));
    const calls = (choices[0].message.tool_calls ?? []).map(({ id, function: call }) => ({
      id,
      name: call.name,
      input: JSON.parse(call.arguments),
    }));
    return { said: [choices[0].message], calls };
  },
});

const responsesApi = ({ responses }, { wire, stream, held }) => ({
  format: "openai-responses",
  tool: (name, parameters) => ({ type: "function", name, parameters }),
  user: (text, image) => ({
    role: "user",
    content: image
      ? [
          { type: "input_text", text },
          { type: "input_image", image_url: PNG_URL },
        ]
      : text,
  }),
  results: (calls) =>
    calls.map(({ id, output }) => ({ type: "function_call_output", call_id: id, output })),
  async send({ system, messages, tools, headers, server, chat }) {
    const justText = messages.length === 1 && typeof messages[0].content === "string";
    const body = {
      model: MODELS[wire],
      instructions: system,
      input: justText && server ? messages[0].content : messages,
      tools,
      ...(server && held === "conversation"
        ? { conversation: chat }
        : { previous_response_id: server?.id }),
    };
    const { id, output } = await (stream
      ? responses.stream(body, { headers }).finalResponse()
      : responses.create(body, { headers }));
    const calls = output
      .filter(({ type }) => type === "function_call")
      .map((call) => ({ id: call.call_id, name: call.name, input: JSON.parse(call.arguments) }));
    return { id, said: output, calls };
  },
});

export const start = (setup) =>
  startLoop(setup, (fetch) => {
    const client = new OpenAI({ baseURL: `${setup.url}/v1`, apiKey: "test", fetch });
    return (setup.wire === "openai-responses" ? responsesApi : chatApi)(client, setup);
  });
