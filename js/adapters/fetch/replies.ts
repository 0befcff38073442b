import type { Reply } from "../shared/conversation.js";

export interface WireReply extends Reply {
  /** Code or a tool that Anthropic runs is waiting, so the next request may hold only results. */
  takesOnlyResults: boolean;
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
}

interface Whole {
  id?: string;
  output?: Item[];
  content?: Item[];
  steps?: Item[];
}

interface StreamEvent {
  type?: string;
  event_type?: string;
  response?: Whole;
  message?: Whole;
  interaction?: Whole;
  index: number;
  content_block?: Item;
  step?: Item;
  delta: { partial_json?: string; arguments?: string };
}

const CALL_TYPES = ["function_call", "custom_tool_call", "tool_use"];

/** Takes the text of a body piece by piece, then `undefined`. Gives the reply once it is whole. */
type Reader = (text: string | undefined) => Whole | undefined;

/** The same response. `onReply` has the tool calls before the client has the end of the body. */
export function watchReply(
  response: Response,
  onReply: (reply: WireReply) => Promise<void>,
  onFault: (error: unknown) => void,
): Response {
  if (!response.ok || !response.body) return response;
  const streams = response.headers.get("content-type")?.includes("text/event-stream");
  let reader: Reader | undefined = streams ? eventReader() : jsonReader();
  const decoder = new TextDecoder();
  async function read(text: string | undefined) {
    try {
      const whole = reader?.(text);
      if (whole) await onReply(replyOf(whole));
    } catch (error) {
      reader = undefined;
      onFault(error);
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

function replyOf({ id, output, content, steps }: Whole): WireReply {
  const calls = (output ?? content ?? steps ?? [])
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
  return { id, calls, takesOnlyResults: content?.some(waits) ?? false };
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
  function take(event: StreamEvent): Whole | undefined {
    id ??= (event.message ?? event.interaction)?.id;
    const started = event.content_block ?? event.step;
    if (started) content[event.index] = started;
    const item = content[event.index];
    switch (event.event_type ?? event.type) {
      case "content_block_delta":
      case "step.delta": {
        const piece = event.delta.partial_json ?? event.delta.arguments;
        if (item && typeof piece === "string") item.pieces = (item.pieces ?? "") + piece;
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
