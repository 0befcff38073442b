import type { Llm } from "./companion/types.js";

export interface OpenAiCompatibleOptions {
  /** Up to `/chat/completions`, such as `http://127.0.0.1:8080/v1`. */
  baseUrl: string;
  model: string;
  apiKey?: string | undefined;
  /** More fields for each request, such as `temperature` or `max_tokens`. */
  body?: Readonly<Record<string, unknown>> | undefined;
}

interface Completion {
  choices?: { message?: { content?: unknown } }[];
  usage?: object;
}

/** An `llm` for any server that speaks OpenAI's Chat Completions. */
export function openAiCompatible({ baseUrl, model, apiKey, body }: OpenAiCompatibleOptions): Llm {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const message = "baseUrl must be an http or https address, such as http://127.0.0.1:8080/v1";
    throw Object.assign(new Error(message), { code: "INVALID_OPTION" });
  }
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/?$/, "/chat/completions");
  const address = url.origin + url.pathname;
  const headers = {
    "content-type": "application/json",
    ...(apiKey ? { authorization: `Bearer ${apiKey}` } : {}),
  };

  return async ({ messages, signal }) => {
    const request = { ...body, model, messages };
    const response = await fetch(url, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
      signal,
    }).catch((cause: Error) => {
      const reason = cause.cause instanceof Error ? cause.cause.message : cause.message;
      throw new Error(`${address} could not be reached: ${reason}`, { cause });
    });
    if (!response.ok) {
      // Some servers repeat the key that they refuse.
      const text = await response.text();
      const said = apiKey ? text.replaceAll(apiKey, "[secret]") : text;
      throw new Error(`${address} answered ${response.status}: ${said.slice(0, 300)}`);
    }
    const completion = (await response.json().catch(() => null)) as Completion | null;
    const message = completion?.choices?.[0]?.message;
    const text = message && (message.content ?? "");
    if (typeof text !== "string") throw new Error(`${address} gave no chat completion`);
    return { text, usage: completion?.usage };
  };
}
