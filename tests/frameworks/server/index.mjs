// A loopback server that refuses what the providers refuse. Its model is a script.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { refusal, wireUnits } from "../../js/strict/rules.mjs";
import { sendEvents } from "./events.mjs";
import { render } from "./replies.mjs";

function providerOf(path, body) {
  if (path.includes("enerateContent")) return "gemini";
  if (path.includes("/interactions")) return "gemini-interactions";
  if (path.includes("/converse")) return "bedrock";
  if (path.includes("/responses")) return "openai-responses";
  if (path.includes("/messages")) return "anthropic";
  return body.model.startsWith("mistral") ? "mistral" : "openai-chat";
}

const toolNames = (body) =>
  (body.tools ?? body.toolConfig?.tools ?? [])
    .flatMap((tool) => tool.functionDeclarations ?? tool.toolSpec ?? tool)
    .map((tool) => tool.function?.name ?? tool.name);

/** What `previous_response_id`, `conversation` and Anthropic's threads keep on the server. */
class HeldHistories {
  #byId = new Map();
  #items = new Map();

  /** The request as the model sees it. */
  whole(body) {
    const follows = body.previous_response_id ?? body.previous_interaction_id;
    const before = this.#byId.get(follows ?? body.conversation ?? body.thread?.previous_message_id);
    if (body.thread?.type === "continue") {
      return { ...before, messages: [...before.messages, ...body.messages] };
    }
    if (body.input === undefined) return body;
    const given =
      typeof body.input === "string" ? [{ role: "user", content: body.input }] : body.input;
    const items = given.map((item) =>
      item.type === "item_reference" ? this.#items.get(item.id) : item,
    );
    return { ...body, input: [...(before?.input ?? []), ...items] };
  }

  keep(id, body, reply = []) {
    const field = body.input ? "input" : "messages";
    if (!body.input && !body.thread) return;
    for (const item of reply) this.#items.set(item.id, item);
    this.#byId.set(body.conversation ?? id, { ...body, [field]: [...body[field], ...reply] });
  }
}

/**
 * `script(request)` gives `{ text }`, `{ calls }`, `{ status }` or a `{ whole }` body. A request
 * belongs to the chat that `[chat NAME]` in it names, and there to a lane: "sub" if it holds SUBAGENT, "aside" if it
 * offers no tools, or else "main". `step` counts the replies of a lane, from 1.
 */
export async function startServer(script) {
  const requests = [];
  const steps = new Map();
  const held = new HeldHistories();

  async function answer(path, raw, headers) {
    const sent = JSON.parse(raw);
    const provider = providerOf(path, sent);
    const body = held.whole(sent);
    if (provider === "bedrock") body.modelId = path.split("/").at(-2);
    const text = JSON.stringify(body);
    const tools = toolNames(body);
    const chat = /\[chat ([\w-]+)\]/.exec(text)?.[1];
    const lane = text.includes("SUBAGENT") ? "sub" : tools.length > 0 ? "main" : "aside";
    const { step, attempt } = steps.get(`${chat} ${lane}`) ?? { step: 1, attempt: 1 };
    const request = { path, provider, chat, lane, step, attempt, tools, raw, headers, body, text };
    Object.assign(request, { units: wireUnits(provider, body), refusal: refusal(provider, body) });
    const id = `reply_${requests.push(request)}`;
    if (request.refusal) return { status: 400, message: request.refusal };

    const reply = await script(request);
    const next = reply.status ? { step, attempt: attempt + 1 } : { step: step + 1, attempt: 1 };
    steps.set(`${chat} ${lane}`, next);
    if (reply.status) return { status: reply.status, message: "scripted failure" };
    // The same ids in every chat, as some providers give them.
    const calls = reply.calls?.map((call, at) => ({ id: `call_${lane}_${step}_${at}`, ...call }));
    if (reply.whole) return reply;
    const rendered = render[provider]({ ...reply, calls }, body, id);
    held.keep(id, body, rendered.kept);
    return { ...rendered, streams: sent.stream || path.includes("stream") };
  }

  const server = createServer(async (request, response) => {
    const { status, message, whole, events, streams } = await answer(
      request.url,
      await readText(request),
      request.headers,
    ).catch((error) => ({ status: 400, message: `the test server failed: ${error.stack}` }));
    const type = streams ? "text/event-stream" : "application/json";
    response.writeHead(status ?? 200, { "content-type": type, "retry-after-ms": "1" });
    if (status)
      return response.end(JSON.stringify({ type: "error", error: { type: "api_error", message } }));
    if (!streams) return response.end(JSON.stringify(whole));
    sendEvents(response, events);
  });
  // On a busy machine, closing an idle connection races with its next use, and the client retries.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    lane: (chat, lane = "main") => requests.filter((r) => r.chat === chat && r.lane === lane),
    close: () => server.close().closeAllConnections(),
  };
}
