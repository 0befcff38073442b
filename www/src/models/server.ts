/** Any OpenAI-compatible server, called from the browser. */

import { taskTools } from "shouldertap";
import { t } from "../text/index.js";
import type { Call, Model, Reply, Streaming, Tokens } from "./model.js";

export interface Server {
  baseUrl: string;
  model: string;
}

interface Chunk {
  choices?: { delta?: Delta; finish_reason?: string | null }[];
  usage?: Tokens | null;
  error?: { message?: string };
}

interface Delta {
  content?: string | null;
  tool_calls?: { index?: number; id?: string; function?: Partial<Call["function"]> }[] | null;
}

/** The data lines of server-sent events. */
async function* dataOf(body: NonNullable<Response["body"]>): AsyncIterable<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let done = false; !done;) {
    const read = await reader.read();
    done = read.done;
    const lines = (rest + (read.value ?? "\n")).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield line.slice(5).trim();
  }
}

async function readStream(body: NonNullable<Response["body"]>, onText: Streaming["onText"]) {
  const reply: Reply = { role: "assistant", content: "" };
  const calls = new Map<number | string | undefined, Call>();
  let usage: Tokens = {};
  let finished = false;
  for await (const data of dataOf(body)) {
    finished ||= data === "[DONE]";
    if (data === "[DONE]" || data === "") continue;
    const chunk = JSON.parse(data) as Chunk;
    if (chunk.error) throw new Error(chunk.error.message ?? data);
    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    finished ||= Boolean(finish_reason);
    usage = chunk.usage ?? usage;
    reply.content += delta?.content ?? "";
    onText(delta?.content ?? "");
    for (const { index, id, function: piece } of delta?.tool_calls ?? []) {
      const call = calls.get(index ?? id) ?? {
        id: id ?? `call_${Date.now()}_${calls.size}`,
        type: "function",
        function: { name: "", arguments: "" },
      };
      call.function.name ||= piece?.name ?? "";
      call.function.arguments += piece?.arguments ?? "";
      calls.set(index ?? id, call);
    }
  }
  if (!finished) throw new Error(t.errors.cutOff);
  if (calls.size > 0) reply.tool_calls = [...calls.values()];
  return { reply, usage };
}

/** The key lives in this closure and nowhere else. */
export function serverModel({ baseUrl, model }: Server, key: string): Model {
  async function complete(request: object, { signal, onText }: Streaming) {
    const response = await fetch(`${baseUrl.replace(/\/+$/, "")}/chat/completions`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify({
        model,
        stream: true,
        stream_options: { include_usage: true },
        ...request,
      }),
      signal,
    }).catch((cause: unknown) => {
      throw new Error(t.errors.unreachable(baseUrl), { cause });
    });
    if (response.status === 401) throw new Error(t.errors.key);
    if (!response.ok || !response.body) {
      throw new Error(t.errors.status(response.status, (await response.text()).slice(0, 300)));
    }
    return readStream(response.body, onText);
  }

  const tools = taskTools.map((tool) => ({ type: "function", function: tool }));
  return {
    reply: (messages, streaming) => complete({ messages, tools }, streaming),
    async llm({ messages, signal }) {
      const { reply, usage } = await complete({ messages }, { signal, onText() {} });
      return { text: reply.content, usage };
    },
  };
}
