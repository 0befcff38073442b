import type {
  AgentInputItem,
  FunctionTool,
  Model,
  ModelRequest,
  RunContext,
  Tool,
} from "@openai/agents";
import type { Llm } from "../companion/types.js";
import { taskTools } from "../index.js";
import { replyMark } from "./shared/last-replies.js";
import { Notices } from "./shared/notices.js";
import { offerOf } from "./shared/offered-tools.js";
import { Adapter } from "./shared/adapter.js";
import { tapError } from "../errors.js";
import type { AdapterOptions, Controls } from "./shared/types.js";

export type { AdapterEvent, Store } from "./shared/types.js";

export interface OpenAIAgentsOptions extends AdapterOptions<ModelRequest, Model> {
  /** The model's name, which picks where a reminder goes. Only a Responses model shows its own. */
  modelName?: string | undefined;
}

export interface OpenAIAgentsAdapter extends Model, Controls {
  /** The same model and taps, for the requests of one conversation. */
  conversation: (key: string) => OpenAIAgentsAdapter;
  /** For `tools`. They are shown no history, so they need the conversation's key. */
  taskTools: (key?: string | ((context: RunContext) => string)) => FunctionTool[];
  /** The same tools, with the function tools under `checks`. They too need the key. */
  checked: <Tools extends Tool<never>[]>(
    tools: Tools,
    key?: string | ((context: RunContext) => string),
  ) => Tools;
}

/** What the wrappers for all conversations of one model have in common. */
interface Shared {
  adapter: Adapter<ModelRequest, Model>;
  model: Model;
  name: string | undefined;
  notices: Notices;
}

/** Wraps a model of the OpenAI Agents SDK: give the result to an agent or a runner as `model`. */
export function shouldertap(
  model: Model,
  { modelName, ...options }: OpenAIAgentsOptions = {},
): OpenAIAgentsAdapter {
  if (typeof model?.getResponse !== "function") {
    throw tapError(
      "INVALID_OPTION",
      "model must be a Model object, such as new OpenAIProvider().getModel(name)",
    );
  }
  const adapter = new Adapter(options, { modelToLlm });
  const shared = {
    adapter,
    model,
    name: modelName ?? Object(model)._model,
    notices: new Notices(adapter.pool),
  };
  return wrap(shared, undefined);
}

function wrap(shared: Shared, key: string | undefined): OpenAIAgentsAdapter {
  const { adapter, model } = shared;
  async function prepare(request: ModelRequest) {
    const { input, previousResponseId, conversationId, tools } = request;
    const items: AgentInputItem[] =
      typeof input === "string" ? [{ role: "user", content: input }] : input;
    const origin = { request, thread: key ?? conversationId };
    const offer = offerOf(tools, items, shared.notices);
    const storedTools = request.prompt !== undefined && tools.length === 0;
    const { messages, onReply } = await adapter.request({
      ...origin,
      messages: items,
      context: {
        format: "openai-agents",
        model: shared.name,
        tools: storedTools ? undefined : offer.names,
        serverHistory: previousResponseId || (conversationId ? true : undefined),
      },
      markOf: tools.length > 0 ? markOf : undefined,
      isKept: true,
      addedTools: offer.added,
    });
    return {
      outgoing: messages === items ? request : { ...request, input: messages },
      replied(id: string | undefined, output: AgentInputItem[]) {
        const mark = output.map(markOf).findLast(Boolean);
        return onReply?.({ id, calls: output.flatMap(callsIn), mark });
      },
    };
  }

  const members: OpenAIAgentsAdapter = {
    ...adapter.controls,
    supportsPromptModelSelection: model.supportsPromptModelSelection ?? false,
    getRetryAdvice: (failure) => model.getRetryAdvice?.(failure),
    conversation: (key) => wrap(shared, key),
    taskTools: (given = key ?? adapter.fixedKey) => toolsFor(adapter, given),
    checked(tools, given = key ?? adapter.fixedKey) {
      if (!given)
        throw tapError("INVALID_OPTION", "checked needs a key: call it on model.conversation(key)");
      // A tool with an output schema can give no text in place of its result.
      const each = tools.map((tool) =>
        adapter.hasChecks && tool.type === "function" && !tool.outputSchema
          ? withChecks(adapter, tool as FunctionTool, given)
          : tool,
      );
      return each as typeof tools;
    },

    async getResponse(request) {
      const { outgoing, replied } = await prepare(request);
      const response = await model.getResponse(outgoing);
      await replied(response.responseId, response.output);
      return response;
    },

    async *getStreamedResponse(request) {
      const { outgoing, replied } = await prepare(request);
      for await (const event of model.getStreamedResponse(outgoing)) {
        if (event.type === "response_done") await replied(event.response.id, event.response.output);
        yield event;
      }
    },
  };
  return Object.setPrototypeOf(members, standInFor(model));
}

/**
 * The class and every other member of `model`. The SDK picks a sandbox's tools by the name of the
 * class, and a method such as `close` needs the private fields of the model itself.
 */
function standInFor(model: Model): Model {
  return new Proxy(Object.create(model), {
    get(_, name) {
      const member = Reflect.get(model, name);
      const isMethod = typeof member === "function" && !(name in Object.prototype);
      return isMethod ? member.bind(model) : member;
    },
  });
}

function markOf(item: AgentInputItem) {
  const { type, role, callId, content } = Object(item);
  const parts: { text?: string }[] = role === "assistant" && Array.isArray(content) ? content : [];
  const text = () => parts.map((part) => part?.text ?? "").join("");
  return replyMark(String(type).endsWith("_call") ? callId : undefined, text);
}

const callsIn = (item: AgentInputItem) => (item.type === "function_call" ? [callOf(item)] : []);

function callOf(item: { name: string; arguments: string; callId: string }) {
  return { name: item.name, input: item.arguments, id: item.callId };
}

function modelToLlm(candidate: object): Llm | undefined {
  if (!("getResponse" in candidate)) return undefined;
  return async ({ messages, signal }) => {
    let text = "";
    let usage;
    // Unlike `getResponse`, a stream with tracing off needs no trace around it.
    const events = (candidate as Model).getStreamedResponse({
      input: messages,
      signal,
      modelSettings: {},
      tools: [],
      handoffs: [],
      outputType: "text",
      tracing: false,
    });
    for await (const event of events) {
      if (event.type === "output_text_delta") text += event.delta;
      if (event.type === "response_done") usage = event.response.usage;
    }
    return { text, usage };
  };
}

/** The SDK gives the model a tool's error as an ordinary result, which starts with these words. */
const TOOL_FAILED = "An error occurred while running the tool.";

/**
 * Checks are guardrails, because the SDK finds a tool's parser by its `invoke`, which must stay the
 * same.
 */
function withChecks(
  adapter: Shared["adapter"],
  tool: FunctionTool,
  key: string | ((context: RunContext) => string),
): FunctionTool {
  const notes = new WeakMap<object, string>();
  const keyIn = (context: RunContext) => (typeof key === "function" ? key(context) : key);
  const answer = (message?: string) => ({
    behavior: message ? { type: "rejectContent" as const, message } : { type: "allow" as const },
  });
  const before: NonNullable<FunctionTool["inputGuardrails"]>[number] = {
    type: "tool_input",
    name: "shouldertap",
    async run({ context, toolCall }) {
      const verdict = await adapter.checkToolCall(callOf(toolCall), {
        key: keyIn(context),
        format: "openai-agents",
      });
      if (verdict && !verdict.pause) notes.set(toolCall, verdict.text);
      return answer(verdict?.pause ? verdict.text : undefined);
    },
  };
  const after: NonNullable<FunctionTool["outputGuardrails"]>[number] = {
    type: "tool_output",
    name: "shouldertap",
    async run({ context, toolCall, output }) {
      if (typeof output === "string" && output.startsWith(TOOL_FAILED)) {
        await adapter.callFailed(keyIn(context), callOf(toolCall));
        return answer();
      }
      const note = notes.get(toolCall);
      // A guardrail can only give text, which would cost the model an image or a file.
      const isMedia = [output].flat().some((part) => ["image", "file"].includes(Object(part).type));
      if (!note || isMedia) return answer();
      return answer(
        `${typeof output === "string" ? output : JSON.stringify(output ?? null)}\n\n${note}`,
      );
    },
  };
  // Ours come last: the first guardrail that rejects keeps the rest from running.
  return {
    ...tool,
    inputGuardrails: [...(tool.inputGuardrails ?? []), before],
    outputGuardrails: [...(tool.outputGuardrails ?? []), after],
  };
}

function toolsFor(
  adapter: Shared["adapter"],
  key: string | ((context: RunContext) => string) | undefined,
): FunctionTool[] {
  if (!key)
    throw tapError("INVALID_OPTION", "taskTools needs a key: call it on model.conversation(key)");
  return taskTools.map(({ name, description, parameters }) => ({
    type: "function",
    name,
    description,
    parameters: structuredClone(parameters) as FunctionTool["parameters"],
    // Strict mode would make the model fill in every optional field.
    strict: false,
    needsApproval: async () => false,
    isEnabled: async () => true,
    invoke: (context, input, details) =>
      adapter.runTaskTool(
        { name, input, id: details?.toolCall?.callId },
        { key: typeof key === "function" ? key(context) : key },
      ),
  }));
}
