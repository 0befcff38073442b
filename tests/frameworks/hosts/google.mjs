import { GoogleGenAI } from "@google/genai";
import { MODELS, PNG } from "./common.mjs";
import { startLoop } from "./plain-loop.mjs";

export const wires = ["gemini", "gemini-interactions"];

const picture = { inlineData: { mimeType: "image/png", data: PNG } };

const contentsApi = ({ models }, setup) => ({
  format: "gemini",
  tool: (name, parametersJsonSchema) => ({
    functionDeclarations: [{ name, parametersJsonSchema }],
  }),
  user: (text, image) => ({ role: "user", parts: [{ text }, ...(image ? [picture] : [])] }),
  results: (calls) => [
    {
      role: "user",
      parts: calls.map(({ name, output }) => ({
        functionResponse: { name, response: { output } },
      })),
    },
  ],
  async send({ system, messages, tools, headers }) {
    const config = { systemInstruction: system, tools, httpOptions: { headers } };
    const request = { model: MODELS.gemini, contents: messages, config };
    const reply = setup.stream
      ? (await (await models.generateContentStream(request)).next()).value
      : await models.generateContent(request);
    const calls = (reply.functionCalls ?? []).map(({ name, args }) => ({ name, input: args }));
    return { said: [reply.candidates[0].content], calls };
  },
});

const interactionsApi = ({ interactions }, { stream }) => ({
  format: "gemini-interactions",
  tool: (name, parameters) => ({ type: "function", name, parameters }),
  user: (text, image) => ({
    type: "user_input",
    content: [
      { type: "text", text },
      ...(image ? [{ type: "image", mime_type: "image/png", data: PNG }] : []),
    ],
  }),
  results: (calls) =>
    calls.map(({ id, name, output }) => ({
      type: "function_result",
      call_id: id,
      name,
      result: output,
    })),
  async send({ system, messages, tools, headers, server }) {
    const body = {
      model: MODELS.gemini,
      system_instruction: system,
      input: messages,
      tools,
      stream,
      previous_interaction_id: server?.id,
    };
    const reply = await interactions.create(body, { headers });
    const { id, steps } = stream ? await gather(reply) : reply;
    const calls = steps
      .filter(({ type }) => type === "function_call")
      .map(({ id, name, arguments: input }) => ({ id, name, input }));
    return { id, said: steps, calls };
  },
});

async function gather(events) {
  const [steps, pieces] = [[], []];
  let id;
  for await (const { interaction, index, step, delta } of events) {
    id ??= interaction?.id;
    if (step) steps[index] = step;
    if (delta) pieces[index] = (pieces[index] ?? "") + delta.arguments;
  }
  pieces.forEach((json, index) => (steps[index].arguments = JSON.parse(json)));
  return { id, steps };
}

export const start = (setup) =>
  startLoop(setup, (fetch) => {
    const retryOptions = { attempts: 2, initialDelay: 0.01 };
    const httpOptions = { baseUrl: setup.url, fetch, retryOptions };
    const client = new GoogleGenAI({ apiKey: "test", httpOptions });
    return (setup.wire === "gemini" ? contentsApi : interactionsApi)(client, setup);
  });
