import { replyMark } from "../shared/last-replies.js";
import type { Reply, ReplyMark } from "../shared/types.js";

export interface ReplyWatcher {
  onReply: (reply: Reply) => Promise<void>;
  /** The provider keeps the reply, so a reply that cannot be read is a fault. */
  isKept: boolean;
}

/** An item of a Responses reply, a block of Anthropic's or a step of a Gemini interaction. */
interface Item {
  type: string;
  name: string;
  id?: string;
  call_id?: string;
  tool_use_id?: string;
  caller?: { type: string } | null;
  input?: unknown;
  arguments?: unknown;
  /** The arguments so far, while they stream. */
  pieces?: string;
  text?: string;
}

/** A message or any part of one, as any provider writes it. */
interface Part extends Partial<Item> {
  role?: string;
  content?: unknown;
  parts?: unknown;
  thought?: boolean;
  tool_calls?: unknown;
  function?: unknown;
  functionCall?: { id?: string };
  toolUse?: { toolUseId: string };
}

/** An answer of Chat Completions or of Gemini's `generateContent`, or a piece of one. */
interface Choice {
  index?: number;
  message?: Part;
  delta?: Part;
  content?: Part;
  finish_reason?: string | null;
  finishReason?: string;
}

interface Whole {
  id?: string;
  output?: Item[] | { message: Part };
  content?: Item[];
  steps?: Item[];
  choices?: Choice[];
  candidates?: Choice[];
  /** Ollama's reply, or the pieces of a streamed choice. */
  message?: unknown;
}

interface StreamEvent extends Pick<Whole, "choices" | "candidates"> {
  type?: string;
  event_type?: string;
  response?: Whole;
  message?: Whole;
  interaction?: Whole;
  index: number;
  content_block?: Item;
  step?: Item;
  delta: { partial_json?: string; arguments?: string; text?: string };
}

const CALL_TYPES = ["function_call", "custom_tool_call", "tool_use"];

/** Takes the text of a body piece by piece, then `undefined`. Gives the reply once it is whole. */
type Reader = (text: string | undefined) => Whole | undefined;

/** The same response. `onReply` has the tool calls before the client has the end of the body. */
export function watchReply(
  response: Response,
  { onReply, isKept }: ReplyWatcher,
  onFault: (error: unknown) => void,
): Response {
  if (!response.ok || !response.body) return response;
  const type = response.headers.get("content-type") ?? "";
  const streams = type.includes("text/event-stream");
  // Bedrock and Ollama stream in forms of their own.
  if (!isKept && !streams && !type.includes("application/json")) return response;
  let reader: Reader | undefined = streams ? eventReader() : jsonReader();
  const decoder = new TextDecoder();
  async function read(text: string | undefined) {
    try {
      const whole = reader?.(text);
      if (!whole) return;
      reader = undefined;
      await onReply(replyOf(whole));
    } catch (error) {
      reader = undefined;
      if (isKept) onFault(error);
    }
  }
  const watcher = new TransformStream<Uint8Array, Uint8Array>({
    async transform(bytes, controller) {
      await read(decoder.decode(bytes, { stream: true }));
      controller.enqueue(bytes);
    },
    flush: () => read(undefined),
  });
  const watched = new Response(response.body.pipeThrough(watcher), response);
  return Object.defineProperty(watched, "url", { value: response.url });
}

function replyOf({ id, output, content, steps, choices, candidates, message }: Whole): Reply {
  const items = (Array.isArray(output) ? output : undefined) ?? content ?? steps ?? [];
  const choice = (choices ?? candidates)?.[0];
  const said = choice?.message ?? choice?.content ?? message ?? Object(output).message ?? items;
  const calls = items
    .filter(({ type }) => CALL_TYPES.includes(type))
    .map((call) => ({
      name: call.name,
      input: call.pieces || call.arguments || call.input,
      id: call.call_id ?? call.id,
    }));
  const waits = ({ type, id, caller }: Item) =>
    type === "tool_use"
      ? (caller?.type ?? "direct") !== "direct"
      : type.endsWith("_tool_use") && !content?.some((block) => block.tool_use_id === id);
  return { id, calls, mark: markOfParts(partsOf(said)), takesOnlyResults: content?.some(waits) };
}

/** The mark of a message in a request, if it is a reply of the model's. */
export function markOf(message: unknown): ReplyMark | undefined {
  const { role = "", type = "" }: Part = Object(message);
  const isReply = role === "assistant" || role === "model" || type === "model_output";
  return isReply || CALL_TYPES.includes(type) ? markOfParts(partsOf(message)) : undefined;
}

function markOfParts(parts: Part[]): ReplyMark | undefined {
  const text = () => parts.map((part) => part.text ?? "").join("");
  return replyMark(parts.map(callIdOf).findLast(Boolean), text);
}

/** A message and all that is nested in it, except the model's thoughts. */
function partsOf(value: unknown): Part[] {
  if (typeof value === "string") return [{ text: value }];
  if (Array.isArray(value)) return value.flatMap(partsOf);
  const part = value as Part | null | undefined;
  if (!part || part.thought || part.type === "reasoning") return [];
  return [part, ...partsOf([part.content, part.parts, part.tool_calls])];
}

function callIdOf({ type = "", id, call_id, functionCall, toolUse, ...part }: Part) {
  // Gemini's calls may have no id.
  if (functionCall) return functionCall.id ?? JSON.stringify(functionCall);
  return part.function || CALL_TYPES.includes(type) ? (call_id ?? id) : toolUse?.toolUseId;
}

function jsonReader(): Reader {
  let body = "";
  return (text) => {
    if (text === undefined) return JSON.parse(body);
    body += text;
  };
}

function eventReader(): Reader {
  let unfinished = "";
  // Responses ends with the whole reply. The others have to be put together.
  let id: string | undefined;
  const content: Item[] = [];
  const pieces: unknown[] = [];
  function take(event: StreamEvent): Whole | undefined {
    const choice = (event.choices ?? event.candidates)?.find(({ index }) => !index);
    if (choice) {
      pieces.push(choice.delta ?? choice.content);
      return choice.finish_reason || choice.finishReason ? { message: pieces } : undefined;
    }
    id ??= (event.message ?? event.interaction)?.id;
    const started = event.content_block ?? event.step;
    if (started) content[event.index] = started;
    const item = content[event.index];
    switch (event.event_type ?? event.type) {
      case "content_block_delta":
      case "step.delta": {
        const piece = event.delta.partial_json ?? event.delta.arguments;
        if (item && typeof piece === "string") item.pieces = (item.pieces ?? "") + piece;
        if (item && event.delta.text) item.text = (item.text ?? "") + event.delta.text;
        return undefined;
      }
      case "message_stop":
      case "interaction.completed":
        return { ...(id && { id }), content };
      case "response.completed":
      case "response.incomplete":
        return event.response;
    }
  }
  return (text = "\n") => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    return lines
      .filter((line) => /^data: ?\{/.test(line))
      .map((line) => take(JSON.parse(line.slice("data:".length))))
      .find(Boolean);
  };
}
