import type { LanguageModelMiddleware } from "ai";
import type { Llm } from "../companion/types.js";
import type { TaskToolName } from "../types.js";
import { checkedTools } from "./ai-sdk/checked-tools.js";
import {
  contextOf,
  isKept,
  type Message,
  type Model,
  type Params,
  threadOf,
} from "./ai-sdk/params.js";
import { markOf, type OnReply, replyOf, watch } from "./ai-sdk/replies.js";
import { type TaskTool, toolsFor } from "./ai-sdk/task-tools.js";
import { GO_ON, roundOf } from "./ai-sdk/until-done.js";
import { Adapter } from "./shared/adapter.js";
import type { AdapterOptions, Controls } from "./shared/types.js";

export type { TaskTool };
export { untilDone } from "./ai-sdk/until-done.js";
export type { AdapterEvent, Store } from "./shared/types.js";

export type AiSdkOptions = AdapterOptions<Params, Model>;

export type AiSdkAdapter = LanguageModelMiddleware &
  Controls & {
    /** For `tools`. Give the conversation's key if it has one; without, they read the history. */
    taskTools: (key?: string) => Record<TaskToolName, TaskTool>;
    /** The same tools under `checks`. Give the conversation's key, as for `taskTools`. */
    checked: <Tools extends object>(tools: Tools, key?: string) => Tools;
  };

/** Language-model middleware for the AI SDK and Mastra: give it to `wrapLanguageModel`. */
export function shouldertap(options: AiSdkOptions = {}): AiSdkAdapter {
  const adapter = new Adapter(options, { modelToLlm, summaryOf });
  const replyTakers = new WeakMap<Params, OnReply>();
  return {
    ...adapter.controls,
    specificationVersion: "v3",
    taskTools: (key = adapter.fixedKey) => toolsFor(adapter, key),
    checked: (tools, key) => checkedTools(adapter, tools, key),

    async transformParams({ params, model }) {
      const { agent, compacted } = params.providerOptions?.shouldertap ?? {};
      const origin = { request: params, thread: threadOf(params), sub: agent === "sub" };
      const context = { ...contextOf(params, model), compacted: compacted === true };
      const step = {
        ...origin,
        messages: params.prompt,
        context,
        // A request without tools is a summariser's or the like, and no step of the agent.
        markOf: context.tools?.length === 0 ? undefined : markOf,
        isKept: isKept(params, model, context),
      };
      const followsStop = roundOf(params)?.((reply) =>
        adapter.continues({ ...step, messages: [...step.messages, reply] }),
      );
      let sent = await adapter.request(step);
      if (followsStop && sent.messages.at(-1)?.role === "assistant") {
        step.messages = [...step.messages, GO_ON];
        sent = await adapter.request(step);
      }
      const { messages: prompt, onReply } = sent;
      const outgoing = prompt === params.prompt ? params : { ...params, prompt };
      if (onReply) replyTakers.set(outgoing, onReply);
      return outgoing;
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      await replyTakers.get(params)?.(replyOf(result.response?.id, result.content));
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const onReply = replyTakers.get(params);
      return onReply ? { ...result, stream: result.stream.pipeThrough(watch(onReply)) } : result;
    },
  };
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
