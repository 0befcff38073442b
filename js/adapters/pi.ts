import type { Llm } from "../companion/types.js";
import { taskTools } from "../index.js";
import { Adapter, type Step } from "./shared/adapter.js";
import type { AdapterOptions, Controls, StopOptions } from "./shared/types.js";

export type { AdapterEvent, Store } from "./shared/types.js";

// pi is published under two names, so these types say only what both have.

interface Turn {
  message: { stopReason: string };
  toolResults: readonly unknown[];
  context: { messages: readonly unknown[] };
}

interface Call {
  assistantMessage: unknown;
  toolCall: { id: string; name: string };
  args: unknown;
  context: { messages: readonly unknown[] };
}

interface EndedCall extends Call {
  result: { content: unknown[]; structuredContent?: unknown };
  isError: boolean;
}

/** What the adapter uses of pi's `Agent`. */
export interface PiAgent {
  readonly state: {
    model: { id: string; provider: string };
    tools: readonly { name: string }[];
    messages: readonly unknown[];
  };
  sessionId?: string | undefined;
  transformContext?(messages: unknown[], signal?: AbortSignal): Promise<unknown[]>;
  finishTurn?(turn: Turn, signal?: AbortSignal): unknown;
  beforeToolCall?(call: Call, signal?: AbortSignal): Promise<unknown>;
  afterToolCall?(call: EndedCall, signal?: AbortSignal): Promise<unknown>;
  hasQueuedMessages(): boolean;
  reset?(): void;
  getApiKey?(provider: string): unknown;
}

export interface PiRequest {
  messages: readonly unknown[];
  /** There for an agent that was attached. */
  agent?: PiAgent | undefined;
}

export interface PiTool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(
    id: string,
    input: unknown,
  ): Promise<{ content: { type: "text"; text: string }[]; details: undefined }>;
}

export type PiOptions = AdapterOptions<PiRequest, PiAgent> & StopOptions;

export interface PiAdapter extends Controls {
  /** A `transformContext`. It is shown only the messages, so prefer `attach`. */
  <Message>(messages: Message[]): Promise<Message[]>;
  /** Runs after the agent's own `transformContext`, and knows its session, model and tools. */
  attach: <Agent extends PiAgent>(agent: Agent) => Agent;
  /** For `agent.state.tools`. */
  taskTools: (agent: PiAgent) => PiTool[];
}

/** A `transformContext` for pi's agent. */
export function shouldertap({ continueOnStop, ...options }: PiOptions = {}): PiAdapter {
  const adapter = new Adapter(options, { modelToLlm, summaryOf });

  function attach<Agent extends PiAgent>(agent: Agent): Agent {
    const { transformContext, finishTurn } = agent;
    const endIfReset = watchResets(adapter, agent);
    agent.transformContext = async (messages, signal) => {
      const step = stepOf((await transformContext?.(messages, signal)) ?? messages, agent);
      // Until the old conversation is erased, its key would bring its tasks into the new one.
      if (!(await endIfReset(step))) step.found = { key: undefined };
      return (await adapter.request(step)).messages;
    };
    if (adapter.hasChecks) attachChecks(adapter, agent);
    if (!continueOnStop) return agent;
    agent.finishTurn = async (turn, signal) => {
      const decision = await finishTurn?.(turn, signal);
      const stops = turn.message.stopReason === "stop" && turn.toolResults.length === 0;
      if (decision || !stops || signal?.aborted || agent.hasQueuedMessages()) return decision;
      // The tap knows the history as the agent's own transform leaves it.
      const { messages } = turn.context;
      const seen = (await transformContext?.([...messages], signal)) ?? messages;
      return (await adapter.continues(stepOf(seen, agent))) ? { action: "continue" } : undefined;
    };
    return agent;
  }

  const transform = async <Message>(messages: Message[]) =>
    (await adapter.request(stepOf(messages, undefined))).messages;
  return Object.assign(transform, adapter.controls, {
    attach,
    taskTools: (agent: PiAgent) => toolsFor(adapter, agent),
  });
}

/**
 * `agent.reset()` empties the history and keeps the session's id, which looks like a compaction.
 * The function that this gives erases the old conversation, and says whether the key is safe to
 * use. It waits for the next request, since the host may yet change the id or load the messages
 * again.
 */
function watchResets(adapter: Adapter<PiRequest, PiAgent>, agent: PiAgent) {
  const reset = agent.reset?.bind(agent);
  let keyAtReset: string | undefined;
  let keyToErase: string | undefined;
  agent.reset = () => {
    const key = adapter.keyOf(stepOf(agent.state.messages, agent));
    reset?.();
    keyAtReset = key;
  };
  return async (step: Step<PiRequest, unknown>): Promise<boolean> => {
    if ((keyAtReset ?? keyToErase) === undefined || adapter.isSubAgent(step)) return true;
    const key = adapter.keyOf(step);
    const hasPast = (message: unknown) => !["user", "system"].includes(Object(message).role);
    if (key === keyAtReset && !step.messages.some(hasPast)) keyToErase = key;
    keyAtReset = undefined;
    if (key === undefined || key !== keyToErase) return true;
    // The pool has told `onEvent` of a failure, and the next request tries again.
    await adapter.pool.erase(key).then(
      () => (keyToErase = undefined),
      () => {},
    );
    return keyToErase === undefined;
  };
}

function attachChecks(adapter: Adapter<PiRequest, PiAgent>, agent: PiAgent): void {
  const { beforeToolCall, afterToolCall } = agent;
  const notes = new WeakMap<object, string>();
  agent.beforeToolCall = async (call, signal) => {
    const own = await beforeToolCall?.(call, signal);
    if (Object(own).block) return own;
    const { assistantMessage, toolCall, args, context } = call;
    const history = context.messages.slice(0, context.messages.lastIndexOf(assistantMessage));
    const origin = stepOf(history, agent);
    const verdict = await adapter.checkToolCall(
      { name: toolCall.name, input: args, id: toolCall.id },
      { key: adapter.keyOf(origin), history, format: "pi", origin },
    );
    if (verdict?.pause) return { block: true, reason: verdict.text };
    if (verdict) notes.set(toolCall, verdict.text);
    return own;
  };
  agent.afterToolCall = async (call, signal) => {
    const own = await afterToolCall?.(call, signal);
    const text = notes.get(call.toolCall);
    const { content, isError = call.isError } = Object(own);
    if (!text || isError) return own;
    // pi drops the structured content when the content is replaced without it.
    const kept = content ? {} : { structuredContent: call.result.structuredContent };
    const noted = [...(content ?? call.result.content), { type: "text", text }];
    return { ...kept, ...Object(own), content: noted };
  };
}

function stepOf<Message>(
  messages: readonly Message[],
  agent: PiAgent | undefined,
): Step<PiRequest, Message> {
  return {
    request: { messages, agent },
    thread: agent?.sessionId,
    messages,
    context: {
      format: "pi",
      model: agent?.state.model.id,
      tools: agent?.state.tools.map(({ name }) => name),
    },
  };
}

function summaryOf(message: { role: string; summary?: string }): string | undefined {
  return message.role === "compactionSummary" ? message.summary : undefined;
}

interface PiReply {
  content: { type: string; text?: string }[];
  usage: { input: number; output: number };
  errorMessage?: string;
}

/** A pi model is only a description. An agent also knows how to call it. */
function modelToLlm(candidate: object): Llm | undefined {
  const stream = Object(candidate).streamFunction ?? Object(candidate).streamFn;
  if (!stream) return undefined;
  const agent = candidate as PiAgent;
  return async ({ messages, signal }) => {
    const { model } = agent.state;
    // One user message, since pi's two packages carry a system prompt in different places.
    const content = messages.map((message) => message.content).join("\n\n");
    const context = { messages: [{ role: "user", content, timestamp: Date.now() }] };
    const apiKey = await agent.getApiKey?.(model.provider);
    const reply: PiReply = await (await stream(model, context, { signal, apiKey })).result();
    if (reply.errorMessage) throw new Error(reply.errorMessage);
    return {
      text: reply.content.map((part) => part.text ?? "").join(""),
      usage: { inputTokens: reply.usage.input, outputTokens: reply.usage.output },
    };
  };
}

function toolsFor(adapter: Adapter<PiRequest, PiAgent>, agent: PiAgent): PiTool[] {
  return taskTools.map(({ name, description, parameters }) => ({
    name,
    label: name,
    description,
    parameters: structuredClone(parameters),
    async execute(id, input) {
      const history = agent.state.messages;
      const origin = stepOf(history, agent);
      const key = adapter.isSubAgent(origin) ? undefined : adapter.keyOf(origin);
      const text = await adapter.runTaskTool({ name, input, id }, { key, history, format: "pi" });
      return { content: [{ type: "text", text }], details: undefined };
    },
  }));
}
