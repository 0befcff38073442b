// A scripted model on loopback, which speaks the four providers' protocols.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { sendEvents } from "../../frameworks/server/events.mjs";
import { render } from "../../frameworks/server/replies.mjs";

const PROVIDERS = [
  [/:(stream)?generateContent/i, "gemini"],
  [/\/responses$/, "openai-responses"],
  [/\/messages$/, "anthropic"],
  [/\/chat\/completions$/, "openai-chat"],
];

const toolNames = (body) =>
  (body.tools ?? [])
    .flatMap((tool) => tool.functionDeclarations ?? tool)
    .map((tool) => tool.function?.name ?? tool.name);

/** Makes a reply say that its request had `tokens` tokens, which is what sets off a compaction. */
function withUsage(data, tokens = 10) {
  const total = tokens + 5;
  const counts = { input_tokens: tokens, prompt_tokens: tokens, total_tokens: total };
  const usageMetadata = {
    promptTokenCount: tokens,
    candidatesTokenCount: 5,
    totalTokenCount: total,
  };
  const whole = data.candidates ? { ...data, usageMetadata } : data;
  return JSON.stringify(whole, (key, value) => (Object.hasOwn(counts, key) ? counts[key] : value));
}

/** In Codex's code mode, the model writes a script that calls the tools. */
const scriptCall = (input, number) => ({
  type: "response.output_item.done",
  output_index: 1,
  item: { type: "custom_tool_call", call_id: `call_${number}`, name: "exec", input },
});

/**
 * `script(request)` gives `{ text }` or `{ calls: [{ name, input }] }`, and perhaps `tokens`.
 * A request is `{ provider, body, text, tools, messages }`.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { pathname } = new URL(incoming.url, "http://127.0.0.1");
    const text = await readText(incoming);
    const provider = PROVIDERS.find(([path]) => path.test(pathname))?.[1];
    if (!provider) return response.writeHead(404).end("{}");
    const body = JSON.parse(text);
    const messages = body.messages ?? body.input ?? body.contents;
    const request = { provider, body, text, tools: toolNames(body), messages };
    const number = requests.push(request);
    const reply = await script(request);
    const calls = reply.calls?.map((call, at) => ({ id: `call_${number}_${at}`, ...call }));
    const { whole, events } = render[provider]({ ...reply, calls }, body, `reply_${number}`);
    for (const { item } of events) {
      const namespace = calls?.find(({ id }) => id === item?.call_id)?.namespace;
      if (namespace) item.namespace = namespace;
    }
    if (reply.script) events.splice(-1, 0, scriptCall(reply.script, number));
    const streams = body.stream || pathname.includes(":stream");
    response.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
    if (!streams) return response.end(withUsage(whole, reply.tokens));
    sendEvents(response, events, (event) => withUsage(event, reply.tokens));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
