import type { Reply } from "../shared/conversation.js";

/** An item of a Responses reply, or a block of an Anthropic one. */
interface Item {
  type: string;
  name: string;
  id?: string;
  call_id?: string;
  input?: unknown;
  arguments?: string;
}

interface Whole {
  id?: string;
  output?: Item[];
  content?: Item[];
}

interface StreamEvent {
  type: string;
  response: Whole;
  message: Whole;
  index: number;
  content_block: Item;
  delta: { partial_json?: string };
}

/** Takes the text of a body piece by piece, then `undefined`. Gives the reply once it is whole. */
type Reader = (text: string | undefined) => Whole | undefined;

/** The same response. `onReply` has the tool calls before the client has the end of the body. */
export function watchReply(
  response: Response,
  onReply: (reply: Reply) => Promise<void>,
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

function replyOf({ id, output, content }: Whole): Reply {
  const calls = (output ?? content ?? [])
    .filter(({ type }) => type === "function_call" || type === "tool_use")
    .map((call) => ({
      name: call.name,
      input: call.arguments || call.input,
      id: call.call_id ?? call.id,
    }));
  return { id, calls };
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
  // Responses ends with the whole reply. Anthropic's has to be put together.
  const message: Whole & { content: Item[] } = { content: [] };
  function take(event: StreamEvent): Whole | undefined {
    if (event.type === "message_start") Object.assign(message, event.message);
    if (event.type === "content_block_start") message.content[event.index] = event.content_block;
    const block = event.type === "content_block_delta" ? message.content[event.index] : undefined;
    if (block) block.arguments = (block.arguments ?? "") + (event.delta.partial_json ?? "");
    if (event.type === "message_stop") return message;
    return /^response\.(completed|incomplete)$/.test(event.type) ? event.response : undefined;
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
