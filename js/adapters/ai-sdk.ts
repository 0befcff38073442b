import type { LanguageModelMiddleware } from "ai";
import type { Llm } from "../companion/types.js";
import { taskTools } from "../index.js";
import type { Context, TaskToolName } from "../types.js";
import { Adapter, type Outgoing } from "./shared/adapter.js";
import type { Reply } from "./shared/conversation.js";
import type { AdapterOptions, Controls } from "./shared/types.js";

export type { AdapterEvent, Store } from "./shared/types.js";

type Call = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0];
type Model = Call["model"];
type Params = Call["params"];
type Message = Params["prompt"][number];
type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part>
    ? Part
    : never;

type JsonSchema = () => Record<string, unknown>;

/** Spelled out, because Mastra does not take the AI SDK 7's own `Tool` type. */
export interface TaskTool {
  /** Absent. Mastra's types ask for an id and the AI SDK's forbid one; `never` suits both. */
  id: never;
  description: string;
  inputSchema: {
    "~standard": {
      version: 1;
      vendor: string;
      validate: (value: unknown) => { value: unknown };
      jsonSchema: { input: JsonSchema; output: JsonSchema };
    };
  };
  execute: (
    input: unknown,
    options: { toolCallId: string; messages: unknown[] },
  ) => Promise<string>;
}

export type AiSdkOptions = AdapterOptions<Params, Model>;

export type AiSdkAdapter = LanguageModelMiddleware &
  Controls & {
    /** For `tools`. Give the conversation's key if it has one; without, they read the history. */
    taskTools: (key?: string) => Record<TaskToolName, TaskTool>;
  };

/** Language-model middleware for the AI SDK and Mastra: give it to `wrapLanguageModel`. */
export function shouldertap(options: AiSdkOptions = {}): AiSdkAdapter {
  const adapter = new Adapter(options, { modelToLlm, summaryOf });
  const replyTakers = new WeakMap<Params, Outgoing<Message>["onReply"]>();
  return {
    ...adapter.controls,
    specificationVersion: "v3",
    taskTools: (key = adapter.fixedKey) => toolsFor(adapter, key),

    async transformParams({ params, model }) {
      const { shouldertap: ours, openai = {}, azure } = params.providerOptions ?? {};
      const responses = azure ?? openai;
      const thread = Object(params.providerOptions?.anthropic?.thread);
      const follows = responses.previousResponseId ?? thread.previousMessageId;
      const context: Context = {
        format: "ai-sdk",
        model: model.modelId,
        tools: params.tools?.map(({ name }) => name) ?? (thread.previousMessageId ? undefined : []),
        serverHistory: follows ?? (responses.conversation ? true : undefined),
      };
      const { messages, onReply } = await adapter.request({
        request: params,
        thread: ours?.key ?? params.headers?.["x-thread-id"] ?? responses.conversation,
        sub: ours?.agent === "sub",
        messages: params.prompt,
        context,
      });
      const outgoing = messages === params.prompt ? params : { ...params, prompt: messages };
      const mayChain = model.provider.endsWith(".responses") && responses.store !== false;
      if (context.serverHistory || thread.type || mayChain) replyTakers.set(outgoing, onReply);
      return outgoing;
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      await replyTakers.get(params)?.({
        id: result.response?.id,
        calls: result.content.flatMap(callsIn),
      });
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const onReply = replyTakers.get(params);
      return onReply ? { ...result, stream: result.stream.pipeThrough(watch(onReply)) } : result;
    },
  };
}

function callsIn(part: { type: string }): Reply["calls"] {
  if (part.type !== "tool-call") return [];
  const { toolName, input, toolCallId } = part as Extract<StreamPart, { type: "tool-call" }>;
  return [{ name: toolName, input, id: toolCallId }];
}

function watch(onReply: (reply: Reply) => Promise<void>): TransformStream<StreamPart, StreamPart> {
  const reply: Reply = { id: undefined, calls: [] };
  return new TransformStream({
    async transform(part, controller) {
      if (part.type === "response-metadata") reply.id = part.id ?? reply.id;
      reply.calls.push(...callsIn(part));
      if (part.type === "finish") await onReply(reply);
      controller.enqueue(part);
    },
  });
}

/** Anthropic's own compaction is the only one that the AI SDK marks in a prompt. */
function summaryOf({ role, content }: Message): string | undefined {
  const first = role === "assistant" ? content[0] : undefined;
  const marked = first?.type === "text" && first.providerOptions?.anthropic?.type === "compaction";
  return marked ? first.text : undefined;
}

function modelToLlm(candidate: object): Llm | undefined {
  if (!("doGenerate" in candidate)) return undefined;
  return async ({ messages, signal }) => {
    const { content, usage } = await (candidate as Model).doGenerate({
      prompt: messages.map(({ role, content: text }) =>
        role === "system" ? { role, content: text } : { role, content: [{ type: "text", text }] },
      ),
      abortSignal: signal,
      providerOptions: { shouldertap: { agent: "sub" } },
    });
    return {
      text: content.map((part) => (part.type === "text" ? part.text : "")).join(""),
      usage: { inputTokens: usage.inputTokens.total, outputTokens: usage.outputTokens.total },
    };
  };
}

function toolsFor(adapter: Adapter<Params, Model>, key: string | undefined) {
  // A tool is shown the history without the reply that calls it. The calls of one step share
  // that array, so it gathers them, and two parallel creations get two ids.
  const callsOfStep = new WeakMap<object, object[]>();
  const tools = taskTools.map(({ name, description, parameters }) => {
    const schema = () => ({ ...structuredClone(parameters) });
    const tool: Omit<TaskTool, "id"> = {
      description,
      // A Standard Schema needs no import. The executor checks the input itself.
      inputSchema: {
        "~standard": {
          version: 1,
          vendor: "shouldertap",
          validate: (value) => ({ value }),
          jsonSchema: { input: schema, output: schema },
        },
      },
      execute(input, { toolCallId, messages }) {
        const call = { type: "tool-call", toolCallId, toolName: name, input };
        const content = [...(callsOfStep.get(messages) ?? []), call];
        callsOfStep.set(messages, content);
        const history = [...messages, { role: "assistant", content }];
        const scope = { key, history, format: "ai-sdk" };
        return adapter.runTaskTool({ name, input, id: toolCallId }, scope);
      },
    };
    return [name, tool];
  });
  return Object.fromEntries(tools) as Record<TaskToolName, TaskTool>;
}
