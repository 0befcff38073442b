import { Command, isGraphBubbleUp } from "@langchain/langgraph";
import {
  type AgentMiddleware,
  AIMessage,
  type BaseMessage,
  type DynamicStructuredTool,
  tool,
  ToolInvocationError,
  ToolMessage,
  type ToolRuntime,
} from "langchain";
// LangChain derives a new schema from ours for every model call, which costs far more with v4.
import { z } from "zod/v3";
import type { Llm, LlmRequest } from "../companion/types.js";
import { taskTools } from "../index.js";
import type { Context } from "../types.js";
import { replyMark } from "./shared/last-replies.js";
import { Notices } from "./shared/notices.js";
import { toolNames } from "./shared/offered-tools.js";
import { Adapter, type Origin } from "./shared/adapter.js";
import type { Checkpoint } from "./shared/store.js";
import type { AdapterOptions, Controls, StopOptions } from "./shared/types.js";

export type { AdapterEvent, Store } from "./shared/types.js";

/** The part of LangChain's runtime that model calls, tools and hooks all see. */
export interface LangChainRequest {
  configurable?: Record<string, unknown> | undefined;
  context?: unknown;
}

export interface ChatModel {
  invoke(messages: LlmRequest["messages"], options: object): Promise<BaseMessage>;
}

export type LangChainOptions = AdapterOptions<LangChainRequest, ChatModel> & StopOptions;

export type LangChainAdapter = AgentMiddleware<undefined, undefined, unknown, []> &
  Controls & {
    /** For `tools`, in place of `todoListMiddleware`. */
    taskTools: () => DynamicStructuredTool[];
  };

/** The underscore keeps the field out of an agent's input and result. */
const stateSchema = z.object({ _shouldertap: z.string().optional() });

interface State {
  messages: BaseMessage[];
  _shouldertap?: string | undefined;
}

/** Middleware for `createAgent`. List it last, so that it sees the request as it goes out. */
export function shouldertap({
  continueOnStop,
  ...options
}: LangChainOptions = {}): LangChainAdapter {
  const adapter = new Adapter(options, { modelToLlm, summaryOf });
  const notices = new Notices(adapter.pool);
  // A field takes one write a step, and outer middleware may call the model twice in one.
  const stepsWritten = new WeakSet<object>();
  // `afterAgent` is shown neither the model nor the tools, so each request's last message
  // remembers them. The reply itself would not do: a streamed one is copied into the state.
  const contexts = new WeakMap<BaseMessage, Context>();

  const middleware: AgentMiddleware = {
    name: "shouldertap",
    stateSchema,
    async wrapModelCall(request, handler) {
      const { state, runtime, model, tools } = request;
      const checkpoint = checkpointOf(state);
      const context = {
        format: "langchain",
        model: nameOf(model),
        tools: toolNames(tools, notices),
      };
      const { messages, onReply } = await adapter.request({
        ...originOf(runtime),
        checkpoint: stepsWritten.has(state.messages) ? undefined : checkpoint,
        messages: request.messages,
        context,
        markOf,
      });
      const reply = await handler(
        messages === request.messages ? request : { ...request, messages },
      );
      // Structured output comes in another shape, which must be passed on. The next step writes.
      if (!AIMessage.isInstance(reply)) return reply;
      await onReply?.({ id: reply.id, calls: [], mark: markOf(reply) });
      const answered = state.messages.at(-1);
      if (continueOnStop && answered) contexts.set(answered, context);
      if (checkpoint.update === undefined) return reply;
      stepsWritten.add(state.messages);
      return new Command({ update: { _shouldertap: checkpoint.update } });
    },
  };

  if (adapter.hasChecks) middleware.wrapToolCall = checking(adapter);

  if (continueOnStop) {
    middleware.afterAgent = {
      canJumpTo: ["model"],
      async hook(state, runtime) {
        const answered = state.messages.at(-2);
        const context = answered && contexts.get(answered);
        // Other middleware, a tool or structured output ended the run, and not the model.
        if (!context) return undefined;
        const checkpoint = checkpointOf(state);
        const goesOn = await adapter.continues({
          ...originOf(runtime),
          checkpoint,
          messages: state.messages,
          context: { ...context, aborted: runtime.signal?.aborted },
        });
        return goesOn
          ? { _shouldertap: checkpoint.update ?? checkpoint.stored, jumpTo: "model" }
          : undefined;
      },
    };
  }

  // The private field is no part of the agent's type.
  const hooks = middleware as unknown as AgentMiddleware<undefined, undefined, unknown, []>;
  return { ...hooks, ...adapter.controls, taskTools: () => toolsFor(adapter) };
}

function checking(
  adapter: Adapter<LangChainRequest, ChatModel>,
): NonNullable<AgentMiddleware["wrapToolCall"]> {
  return async (request, handler) => {
    const { toolCall, state, runtime } = request;
    const { name, args: input, id = "" } = toolCall;
    const origin = { ...originOf(runtime), checkpoint: checkpointOf(state) };
    const history = state.messages.slice(0, state.messages.findLastIndex(AIMessage.isInstance));
    const scope = { key: adapter.keyOf(origin), history, format: "langchain", origin };
    const verdict = await adapter.checkToolCall({ name, input, id }, scope);
    if (verdict?.pause) return new ToolMessage({ name, tool_call_id: id, content: verdict.text });
    try {
      const result = await handler(request);
      if (verdict) addNote(result, id, verdict.text);
      return result;
    } catch (error) {
      if (isGraphBubbleUp(error) || runtime.signal?.aborted) throw error;
      if (ToolInvocationError.isInstance(error)) throw error;
      // A tool's error goes to the model, but one that passes through middleware ends the run,
      // unless it is of this class. The words are those that LangChain would have used.
      const message = `${error}\n Please fix your mistakes.`;
      const passed = new ToolInvocationError(error, toolCall);
      throw Object.assign(passed, { message, cause: error });
    }
  };
}

function addNote(result: ToolMessage | Command, id: string, text: string): void {
  // A tool that changes the state too gives its message inside a command.
  for (const message of [Object(result).update?.messages ?? result].flat()) {
    if (!ToolMessage.isInstance(message)) continue;
    if (message.tool_call_id !== id || message.status === "error") continue;
    const { content } = message;
    message.content =
      typeof content === "string" ? `${content}\n\n${text}` : [...content, { type: "text", text }];
    // LangChain writes a checkpoint from `lc_kwargs`, and not from the message's own fields.
    message.lc_kwargs = { ...message.lc_kwargs, content: message.content };
  }
}

function originOf(request: LangChainRequest): Origin<LangChainRequest> {
  const { thread_id: thread, checkpoint_ns: namespace = "" } = request.configurable ?? {};
  // The nodes around this agent, from "planner:<id>|tools:<id>|model_request:<id>".
  const around = String(namespace)
    .split("|")
    .slice(0, -1)
    .map((node) => node.split(":")[0]);
  // Agents that are nodes of one graph share its thread id, but not their task lists.
  const scoped = around.length > 0 && ["string", "number"].includes(typeof thread) && thread !== "";
  return {
    request,
    thread: scoped ? [thread, ...around].join("|") : thread,
    sub: around.includes("tools"),
  };
}

const checkpointOf = (state: State): Checkpoint => ({ stored: state._shouldertap });

function nameOf(model: object): string | undefined {
  // A model given as "provider:name" keeps its name in `_defaultConfig`.
  const fields = Object(model).bound ?? model;
  const name = fields.model ?? fields.modelName ?? fields._defaultConfig?.model;
  return typeof name === "string" ? name : undefined;
}

function markOf(message: BaseMessage) {
  if (message?.type !== "ai") return undefined;
  return replyMark((message as AIMessage).tool_calls?.at(-1)?.id, () => message.text ?? "");
}

function summaryOf(message: BaseMessage): string | undefined {
  return message.additional_kwargs?.lc_source === "summarization" ? message.text : undefined;
}

function modelToLlm(candidate: object): Llm | undefined {
  if (!("invoke" in candidate)) return undefined;
  return async ({ messages, signal }) => {
    // Otherwise the call inherits the agent's callbacks and streams into its answer.
    const apart = { signal, callbacks: [], tags: ["nostream"] };
    const reply = await (candidate as ChatModel).invoke(messages, apart);
    return { text: reply.text, usage: (reply as AIMessage).usage_metadata };
  };
}

function toolsFor(adapter: Adapter<LangChainRequest, ChatModel>): DynamicStructuredTool[] {
  return taskTools.map(({ name, description, parameters }) => {
    const execute = (input: unknown, runtime: ToolRuntime) => {
      const state = runtime.state as State;
      const origin = originOf(runtime);
      return adapter.runTaskTool(
        { name, input, id: runtime.toolCallId },
        {
          // A sub-agent's list is in its own messages.
          key: adapter.isSubAgent(origin) ? undefined : adapter.keyOf(origin),
          history: state.messages,
          format: "langchain",
          checkpoint: checkpointOf(state),
        },
      );
    };
    return tool(execute, { name, description, schema: structuredClone(parameters) });
  });
}
