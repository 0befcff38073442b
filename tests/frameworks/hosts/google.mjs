import { GoogleGenAI } from "@google/genai";
import { MODELS, PNG } from "./common.mjs";
import { startLoop } from "./plain-loop.mjs";

export const wires = ["gemini"];

const picture = { inlineData: { mimeType: "image/png", data: PNG } };

export const start = (setup) =>
  startLoop(setup, (fetch) => {
    const retryOptions = { attempts: 2, initialDelay: 0.01 };
    const httpOptions = { baseUrl: setup.url, fetch, retryOptions };
    const { models } = new GoogleGenAI({ apiKey: "test", httpOptions });
    return {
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
    };
  });
