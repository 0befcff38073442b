// What the parameters of one model call say about the conversation.
import type { LanguageModelMiddleware } from "ai";
import type { Context } from "../../types.js";
import { agentOf } from "../shared/adapter.js";

// Taken from the middleware's own type, so that they fit whichever major version is installed.
type Call = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0];
export type Model = Call["model"];
export type Params = Call["params"];
export type Message = Params["prompt"][number];
export type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part>
    ? Part
    : never;
type Tool = NonNullable<Params["tools"]>[number];

function responsesOptions({ providerOptions }: Params) {
  return providerOptions?.azure ?? providerOptions?.openai ?? {};
}

const anthropicThread = ({ providerOptions }: Params) => Object(providerOptions?.anthropic?.thread);

export function threadOf(params: Params): unknown {
  const key = params.providerOptions?.shouldertap?.key;
  return key ?? params.headers?.["x-thread-id"] ?? responsesOptions(params).conversation;
}

export function contextOf(params: Params, model: Model): Context {
  const { previousResponseId, conversation } = responsesOptions(params);
  const { previousMessageId } = anthropicThread(params);
  const follows = previousResponseId ?? previousMessageId ?? followedInteraction(params);
  const areToolsKnown = params.tools ? !params.tools.some(isToolSearch) : !previousMessageId;
  return {
    agent: agentOf(params.providerOptions?.shouldertap?.agent),
    format: "ai-sdk",
    model: model.modelId,
    tools: areToolsKnown ? (params.tools ?? []).map(({ name }) => name) : undefined,
    serverHistory: follows ?? (conversation ? true : undefined),
  };
}

/** Whether the server keeps the reply, so that a later request may follow it without showing it. */
export function isKept(params: Params, { provider }: Model, context: Context): boolean {
  if (context.serverHistory || anthropicThread(params).type) return true;
  if (provider.endsWith(".interactions")) return params.providerOptions?.google?.store !== false;
  return provider.endsWith(".responses") && responsesOptions(params).store !== false;
}

/** Google's provider also takes the whole history beside this id, and trims it by itself. */
function followedInteraction({ providerOptions, prompt }: Params) {
  const id = providerOptions?.google?.previousInteractionId;
  return id && !prompt.some(({ role }) => role === "assistant") ? id : undefined;
}

/** A search that may load tools which the request does not list. */
function isToolSearch(tool: Tool): boolean {
  // Nothing but its description marks the AI SDK's own `toolSearch` in the parameters.
  if (tool.type === "function") return tool.description?.startsWith("Search for tools ") ?? false;
  return tool.id === "openai.tool_search" && tool.args.execution === "client";
}
