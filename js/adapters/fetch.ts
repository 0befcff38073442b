import type { TaskToolName } from "../types.js";
import { type Body, contextOf, endpointOf, isKept, type WireFormat } from "./fetch/endpoints.js";
import { watchReply } from "./fetch/replies.js";
import { taskToolsFor, type WireTools } from "./fetch/task-tools.js";
import { Adapter, type Outgoing } from "./shared/adapter.js";
import { tapError } from "../errors.js";
import type { AdapterOptions, Controls } from "./shared/types.js";

export type { AdapterEvent, Store } from "./shared/types.js";

type Input = string | URL | Request;
type Fetch = (input: Input, init?: RequestInit) => Promise<Response>;

export interface FetchRequest {
  url: string;
  headers: Headers;
  /** The parsed body. Do not change it. */
  body: Body;
}

export interface FetchOptions extends AdapterOptions<FetchRequest> {
  /** Sends the request. Default: the global `fetch`. */
  fetch?: Fetch | undefined;
}

export interface FetchAdapter extends Fetch, Controls {
  /** The built-in task tools, for the `tools` of a request. */
  taskTools: <Format extends WireFormat>(format: Format) => WireTools[Format][];
  /** Runs one of them, in the conversation that has this key or this history. */
  runTaskTool: (
    call: { name: TaskToolName | (string & {}); input: unknown; id?: string | undefined },
    conversation?: { key?: string | undefined; history?: readonly unknown[] | undefined },
  ) => Promise<string>;
}

/** The clients have no other way to pass something along with one request. Never sent on. */
const KEY_HEADER = "x-shouldertap-key";
const AGENT_HEADER = "x-shouldertap-agent";

/** A `fetch` for the OpenAI, Anthropic and Google clients. */
export function shouldertap({ fetch: send, ...options }: FetchOptions = {}): FetchAdapter {
  if (send !== undefined && typeof send !== "function") {
    throw tapError("INVALID_OPTION", "fetch must be a function");
  }
  const adapter = new Adapter<FetchRequest>(options, { summaryOf });
  // Taken now, so that the adapter can itself become the global one.
  const next = send ?? globalThis.fetch;

  const tapped: Fetch = async (input, init) => {
    const headers = new Headers(init?.headers ?? (input instanceof Request ? input.headers : {}));
    const { body, onReply } = await rewrite(adapter, input, init, headers).catch(
      (error): Rewritten => {
        adapter.pool.fault(undefined, "request", error);
        return {};
      },
    );
    if (body !== undefined || headers.has(KEY_HEADER) || headers.has(AGENT_HEADER)) {
      headers.delete(KEY_HEADER);
      headers.delete(AGENT_HEADER);
      if (body !== undefined) headers.delete("content-length");
      init = { ...init, headers, ...(body !== undefined && { body }) };
    }
    const response = await next(input, init);
    if (!onReply) return response;
    const onFault = (error: unknown) => adapter.pool.fault(undefined, "reply", error);
    try {
      return watchReply(response, onReply, onFault);
    } catch (error) {
      onFault(error);
      return response;
    }
  };

  const tools: Pick<FetchAdapter, "taskTools" | "runTaskTool"> = {
    taskTools: taskToolsFor,
    async runTaskTool({ name, input, id }, { key = adapter.fixedKey, history } = {}) {
      if (!key && !history)
        throw tapError("INVALID_OPTION", "runTaskTool needs a key or a history");
      return adapter.runTaskTool({ name: name as TaskToolName, input, id }, { key, history });
    },
  };
  return Object.assign(tapped, adapter.controls, tools);
}

interface Rewritten {
  /** There if something was added. */
  body?: string | undefined;
  onReply?: Outgoing<unknown>["onReply"] | undefined;
}

async function rewrite(
  adapter: Adapter<FetchRequest>,
  input: Input,
  init: RequestInit | undefined,
  headers: Headers,
): Promise<Rewritten> {
  const original = input instanceof Request ? input : undefined;
  const url = original?.url ?? String(input);
  const path = url.split(/[?#]/, 1).join();
  const endpoint = endpointOf(path);
  // An AWS signature covers the body, so any change would be refused.
  const signed = headers.get("authorization")?.startsWith("AWS4-");
  if (!endpoint || signed) return {};
  const text = init?.body ?? (await original?.clone().text());
  if (typeof text !== "string" || !/^\s*\{/.test(text)) return {};

  const body: Body = JSON.parse(text);
  const history = body[endpoint.field];
  const given = typeof history === "string" ? [{ role: "user", content: history }] : history;
  if (!Array.isArray(given)) return {};
  const { messages, onReply } = await adapter.request({
    request: { url, headers, body },
    thread: headers.get(KEY_HEADER) ?? Object(body.conversation).id ?? body.conversation,
    sub: headers.get(AGENT_HEADER) === "sub",
    messages: given,
    context: contextOf(endpoint, path, body),
  });
  const added =
    typeof history === "string" && messages.length === 1 ? messages[0].content : messages;
  return {
    body: messages === given ? undefined : JSON.stringify({ ...body, [endpoint.field]: added }),
    onReply: isKept(endpoint, body) ? onReply : undefined,
  };
}

/** Anthropic's compaction block. OpenAI's is encrypted. */
function summaryOf(message: { content?: { type?: string; content?: string }[] }) {
  const first = message.content?.[0];
  return first?.type === "compaction" ? first.content : undefined;
}
