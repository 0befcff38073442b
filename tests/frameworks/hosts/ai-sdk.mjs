import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { shouldertap, untilDone } from "shouldertap/ai-sdk";
import { load, MODELS, PNG, results, save, schemas, SUB_SYSTEM, SYSTEM } from "./common.mjs";

export const wires = ["anthropic", "mistral", "gateway", "openai-responses"];

export function modelOf(url, wire) {
  const settings = { baseURL: `${url}/v1`, apiKey: "test" };
  if (wire === "anthropic") return createAnthropic(settings)(MODELS[wire]);
  if (wire === "gemini") return createGoogleGenerativeAI(settings)(MODELS[wire]);
  if (wire === "gemini-interactions")
    return createGoogleGenerativeAI(settings).interactions(MODELS.gemini);
  if (wire === "bedrock") return createAmazonBedrock({ ...settings, region: "test" })(MODELS[wire]);
  return createOpenAI(settings)[wire === "openai-responses" ? "responses" : "chat"](MODELS[wire]);
}

export const plainTool = (name) =>
  tool({ description: name, inputSchema: schemas[name], execute: async () => results[name] });

export const addedBy = async (result) =>
  (await result.responseMessages) ?? (await result.response).messages;

export function start({ url, wire, stream, disk, options, builtIn, keyed = true, goesOn }) {
  const adapter = shouldertap(options);
  const model = wrapLanguageModel({ model: modelOf(url, wire), middleware: adapter });
  const toolsOf = (key) => ({
    work: plainTool("work"),
    ...(builtIn ? adapter.taskTools(key) : { write_todos: plainTool("write_todos") }),
  });

  async function run(settings) {
    let failure;
    const onError = ({ error }) => (failure = error);
    const all = { model, stopWhen: stepCountIs(50), onError, ...settings };
    const call = stream ? streamText : generateText;
    const added = [];
    for await (const result of goesOn ? untilDone(call, all) : [call(all)]) {
      await result.consumeStream?.();
      if (failure) throw failure;
      added.push(...(await addedBy(result)));
    }
    return added;
  }

  async function turn(chat, text, image) {
    const key = keyed ? chat : undefined;
    const picture = { type: "file", data: PNG, mediaType: "image/png" };
    const content = [{ type: "text", text }, ...(image ? [picture] : [])];
    const messages = [...load(disk, chat), { role: "user", content }];
    const delegate = tool({
      inputSchema: schemas.delegate,
      async execute({ input }) {
        const providerOptions = { shouldertap: { key, agent: "sub" } };
        await run({ system: SUB_SYSTEM, prompt: input, tools: toolsOf(), providerOptions });
        return "Delegated.";
      },
    });
    const tools = { ...toolsOf(key), delegate };
    const providerOptions = { shouldertap: { key } };
    const replies = await run({ system: SYSTEM, messages, tools, providerOptions });
    save(disk, chat, [...messages, ...replies]);
  }

  return { adapter, turn, stored: (chat) => load(disk, chat) };
}
