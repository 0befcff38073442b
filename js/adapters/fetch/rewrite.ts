import { agentOf } from "../request/agent-mark.js";
import { LoadedTools } from "../request/loaded-tools.js";
import { Notices } from "../request/notices.js";
import { Recent } from "../shared/recent.js";
import type { Adapter } from "../shared/adapter.js";
import { isSigned, type SentBody, textOf } from "./body.js";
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
import { historyOf } from "./history.js";
import type { WireReply } from "./replies.js";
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
  /** There if something was added. */
  body?: SentBody | undefined;
  onReply?: ((reply: WireReply) => Promise<void>) | undefined;
}

/** Puts reminders into the bodies of one adapter's requests. */
export class Rewriter {
  readonly #adapter: Adapter<FetchRequest>;
  readonly #notices: Notices;
  readonly #tools: LoadedTools;
  /** The ids of replies that the server holds, and that nothing but results may follow. */
  readonly #awaitingResults = new Recent<true>();

  constructor(adapter: Adapter<FetchRequest>) {
    this.#adapter = adapter;
    this.#notices = new Notices(adapter.pool);
    this.#tools = new LoadedTools(this.#notices);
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
    const offer = this.#tools.offer(tools, history.messages, follows ?? conversation);
    const agent = headers.get(AGENT_HEADER);
    const { messages, onReply } = await this.#adapter.request({
      request: { url, headers, body },
      thread: headers.get(KEY_HEADER) ?? conversation,
      sub: agent === "sub",
      messages: history.messages,
      context: {
        agent: agentOf(agent),
        format,
        model,
        tools: tools === undefined ? undefined : offer.names,
        serverHistory: follows ?? (conversation ? true : undefined),
        hold: this.#awaitingResults.has(follows ?? ""),
      },
    });

    const rewritten: Rewritten = {};
    if (messages !== history.messages) {
      const changed = { ...body, [endpoint.field]: history.fieldOf(messages) };
      rewritten.body = text.encode(splice(text.json, body, changed));
    }
    if (onReply && isKept(endpoint, body) && !agentOf(agent)) {
      rewritten.onReply = ({ takesOnlyResults, ...reply }) => {
        if (takesOnlyResults && reply.id) this.#awaitingResults.set(reply.id, true);
        offer.keepUnder(conversation ?? reply.id);
        return onReply(reply);
      };
    }
    return rewritten;
  }
}
