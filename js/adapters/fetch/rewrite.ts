import { type Adapter, agentOf } from "../shared/adapter.js";
import { Notices } from "../shared/notices.js";
import { offerOf } from "../shared/offered-tools.js";
import { historyOf, isSigned, type SentBody, textOf } from "./body.js";
import {
  type Body,
  endpointOf,
  followedReply,
  formatOf,
  isKept,
  modelOf,
  seemsModelCall,
  toolsOf,
} from "./endpoints.js";
import { markOf, type ReplyWatcher } from "./replies.js";
import { splice } from "./splice.js";

/** The clients have no other way to pass something along with one request. Never sent on. */
export const KEY_HEADER = "x-shouldertap-key";
export const AGENT_HEADER = "x-shouldertap-agent";

export interface FetchRequest {
  url: string;
  headers: Headers;
  /** The parsed body. Do not change it. */
  body: Body;
}

export interface Rewritten {
  /** Set only if something was added. */
  body?: SentBody | undefined;
  /** Set only if the reply has to be read. */
  watcher?: ReplyWatcher | undefined;
}

/** Puts reminders into the bodies of one adapter's requests. */
export class Rewriter {
  readonly #adapter: Adapter<FetchRequest>;
  readonly #notices: Notices;

  constructor(adapter: Adapter<FetchRequest>) {
    this.#adapter = adapter;
    this.#notices = new Notices(adapter.pool);
  }

  /** Never rejects: a body that cannot be read goes out as it came. */
  async rewrite(url: string, headers: Headers, given: SentBody | Request): Promise<Rewritten> {
    try {
      return (await this.#rewrite(url, headers, given)) ?? {};
    } catch (cause) {
      this.#notices.unreadable("the body of a request is not JSON in UTF-8, or is odd", cause);
      return {};
    }
  }

  async #rewrite(url: string, headers: Headers, given: SentBody | Request) {
    const path = url.split(/[?#]/, 1).join();
    const endpoint = endpointOf(path);
    const unknown = (body: unknown) =>
      void (seemsModelCall(path, body) && this.#notices.skipped("unknown-endpoint"));
    if (!endpoint) return unknown(given);
    if (isSigned(url, headers)) return void this.#notices.skipped("signed-body");
    const text = await textOf(given);
    if (!text) return void this.#notices.unreadable("the body of a request is a stream or a form");

    const body: Body = JSON.parse(text.json);
    const format = formatOf(endpoint, body);
    const model = modelOf(endpoint, path, body);
    const history = historyOf(body[endpoint.field], format);
    // `useChat` posts to the same path as Ollama's clients, and names no model.
    if (!history || (!model && path.endsWith("/api/chat"))) return unknown(text.json);

    const follows = followedReply(body);
    const conversation: string | undefined = Object(body.conversation).id ?? body.conversation;
    const tools = toolsOf(body);
    const offer = offerOf(tools, history.messages, this.#notices);
    const names = tools === undefined ? undefined : offer.names;
    const kept = isKept(endpoint, body);
    const agent = headers.get(AGENT_HEADER);
    const { messages, onReply, hasTasks } = await this.#adapter.request({
      request: { url, headers, body },
      thread: headers.get(KEY_HEADER) ?? conversation,
      sub: agent === "sub",
      messages: history.messages,
      context: {
        agent: agentOf(agent),
        format,
        model,
        tools: names,
        serverHistory: follows ?? (conversation ? true : undefined),
      },
      // A request without tools is a summariser's or the like, and no step of the agent.
      markOf: names?.length === 0 ? undefined : markOf,
      isKept: kept,
      addedTools: offer.added,
    });

    const rewritten: Rewritten = {};
    if (messages !== history.messages) {
      const changed = { ...body, [endpoint.field]: history.fieldOf(messages) };
      rewritten.body = text.encode(splice(text.json, body, changed));
    }
    if (onReply && (kept || hasTasks?.())) rewritten.watcher = { onReply, isKept: kept };
    return rewritten;
  }
}
