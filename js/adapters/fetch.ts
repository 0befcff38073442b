import type { TaskToolName } from "../types.js";
import { watchReply } from "./fetch/replies.js";
import { AGENT_HEADER, type FetchRequest, KEY_HEADER, Rewriter } from "./fetch/rewrite.js";
import { taskToolsFor, type WireFormat, type WireTools } from "./fetch/task-tools.js";
import { Adapter } from "./shared/adapter.js";
import { tapError } from "../errors.js";
import type { AdapterOptions, Controls } from "./shared/types.js";

export type { FetchRequest };
export type { AdapterEvent, Store } from "./shared/types.js";

type Input = string | URL | Request;
type Fetch = (input: Input, init?: RequestInit) => Promise<Response>;

export interface FetchOptions extends AdapterOptions<FetchRequest> {
  /** Sends the request. Default: the global `fetch`. */
  fetch?: Fetch | undefined;
}

export interface FetchAdapter extends Fetch, Controls {
  /** The built-in task tools, for the `tools` of a request. */
  taskTools: <Format extends WireFormat>(format: Format) => WireTools[Format][];
  /** Runs one of the built-in task tools, in the conversation that has this key or this history. */
  runTaskTool: (
    call: { name: TaskToolName | (string & {}); input: unknown; id?: string | undefined },
    conversation?: { key?: string | undefined; history?: readonly unknown[] | undefined },
  ) => Promise<string>;
}

/** A `fetch` for the OpenAI, Anthropic and Google clients. */
export function shouldertap({ fetch: send, ...options }: FetchOptions = {}): FetchAdapter {
  if (send !== undefined && typeof send !== "function") {
    throw tapError("INVALID_OPTION", "fetch must be a function");
  }
  const adapter = new Adapter<FetchRequest>(options, { summaryOf });
  const rewriter = new Rewriter(adapter);
  const onFault = (error: unknown) => adapter.pool.fault(undefined, "reply", error);
  // The global `fetch` is read now, so that the adapter can itself take its place.
  const next = send ?? globalThis.fetch;

  const tapped: Fetch = async (input, init) => {
    const original = input instanceof Request ? input : undefined;
    const headers = new Headers(init?.headers ?? original?.headers);
    const given = init?.body ?? (original?.body && original);
    const url = original?.url ?? String(input);
    const { body, watcher } = given ? await rewriter.rewrite(url, headers, given) : {};
    if (body !== undefined || headers.has(KEY_HEADER) || headers.has(AGENT_HEADER)) {
      headers.delete(KEY_HEADER);
      headers.delete(AGENT_HEADER);
      if (body !== undefined) headers.delete("content-length");
      init = { ...init, headers, ...(body !== undefined && { body }) };
    }
    const response = await next(input, init);
    if (!watcher) return response;
    try {
      return watchReply(response, watcher, onFault);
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

/** Anthropic's compaction block. OpenAI's is encrypted. */
function summaryOf(message: { content?: { type?: string; content?: string }[] }) {
  const first = message.content?.[0];
  return first?.type === "compaction" ? first.content : undefined;
}
