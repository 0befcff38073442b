import type { Llm, LlmReply, LlmRequest } from "./companion/types.js";
import { tapError } from "./errors.js";
import { parse, textIn } from "./openai-compatible/completion.js";
import { pause, retryDelay } from "./openai-compatible/retry.js";

/** The part of `fetch` that the client uses. */
export type Post = (
  url: URL,
  request: { method: "POST"; headers: Record<string, string>; body: string; signal: AbortSignal },
) => Promise<Pick<Response, "ok" | "status" | "headers" | "text">>;

export interface OpenAiCompatibleOptions {
  /** Up to `/chat/completions`, such as `http://127.0.0.1:8080/v1`. */
  baseUrl: string;
  model: string;
  apiKey?: string | undefined;
  /** The most tokens in a reply, reasoning included. A reply that reaches it is an error. */
  maxTokens?: number | undefined;
  /** Milliseconds for one call, retries included. A tap's own `timeout` applies as well. */
  timeout?: number | undefined;
  /** More fields for each request, such as `temperature`. A token cap here replaces `maxTokens`. */
  body?: Readonly<Record<string, unknown>> | undefined;
  /** Replaces the global `fetch`. Node's gives up after 300 s, whatever `timeout` says. */
  fetch?: Post | undefined;
}

const RETRIES = 2;
/** Without a `timeout`, a server that asks for a longer wait gets no retry. */
const LONGEST_WAIT = 60_000;
/** A timer of more milliseconds than this overflows. */
const LARGEST = 2 ** 31 - 1;

/**
 * An `llm` for any server that speaks OpenAI's Chat Completions.
 *
 * After a 429, 500, 503 or 529 it tries up to twice more, waiting as long as the server asks. It
 * gives up at once if the account has no credit, or if the wait would pass `timeout`, or one minute
 * when there is no `timeout`.
 */
export function openAiCompatible(options: OpenAiCompatibleOptions): Llm {
  const { baseUrl, model, apiKey, maxTokens, timeout, body } = options;
  const url = completionsUrl(baseUrl);
  for (const [name, value] of Object.entries({ maxTokens, timeout })) {
    if (value === undefined || (Number.isInteger(value) && value > 0 && value <= LARGEST)) continue;
    throw tapError("INVALID_OPTION", `${name} must be a whole number from 1 to ${LARGEST}`);
  }
  const headers = {
    "content-type": "application/json",
    ...(apiKey ? { authorization: `Bearer ${apiKey}` } : {}),
  };
  const cap = (body?.["max_tokens"] ?? body?.["max_completion_tokens"]) ? undefined : maxTokens;
  // Mistral refuses `max_completion_tokens` and Ollama ignores it. OpenAI's reasoning models refuse
  // `max_tokens`, but their error names the other field.
  let capName = "max_tokens";

  function failure(problem: string, cause?: unknown): Error {
    // Some servers repeat the key that they refuse.
    const said = apiKey ? problem.replaceAll(apiKey, "[secret]") : problem;
    const message = `${url.origin}${url.pathname} ${said.slice(0, 400)}`;
    return new Error(message, cause === undefined ? {} : { cause });
  }

  async function post(messages: LlmRequest["messages"], signal: AbortSignal) {
    const request = JSON.stringify({ ...body, ...(cap && { [capName]: cap }), model, messages });
    let response;
    try {
      response = await (options.fetch ?? fetch)(url, {
        method: "POST",
        headers,
        body: request,
        signal,
      });
      return { response, text: await response.text() };
    } catch (error) {
      const { message } = Object(Object(error).cause ?? error);
      const problem = response ? "broke the connection" : "could not be reached";
      throw failure(`${problem}: ${message}`, error);
    }
  }

  async function ask(messages: LlmRequest["messages"], signal: AbortSignal): Promise<LlmReply> {
    const deadline = timeout && Date.now() + timeout;
    for (let retries = 0; ;) {
      const usesOldName = cap && capName === "max_tokens";
      const { response, text } = await post(messages, signal);
      const completion = parse(text);
      const reply = response.ok
        ? textIn(completion)
        : { problem: `answered ${response.status}: ${text}` };
      if (typeof reply === "string") return { text: reply, usage: completion?.usage };
      if (usesOldName && response.status === 400 && text.includes("max_completion_tokens")) {
        capName = "max_completion_tokens";
        continue;
      }
      const delay = retryDelay(response, completion, retries);
      if (delay === undefined || retries++ === RETRIES) throw failure(reply.problem);
      if (delay > (deadline ? deadline - Date.now() : LONGEST_WAIT)) {
        throw failure(`needs a wait of ${Math.ceil(delay / 1000)} s, and ${reply.problem}`);
      }
      await pause(delay, signal);
    }
  }

  return async ({ messages, signal }) => {
    const limit = timeout === undefined ? undefined : AbortSignal.timeout(timeout);
    try {
      return await ask(messages, AbortSignal.any([signal, limit].flatMap((one) => one ?? [])));
    } catch (error) {
      signal?.throwIfAborted();
      throw limit?.aborted ? failure(`gave no answer in ${timeout} ms`) : error;
    }
  };
}

function completionsUrl(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const message = "baseUrl must be an http or https address, such as http://127.0.0.1:8080/v1";
    throw tapError("INVALID_OPTION", message);
  }
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/?$/, "/chat/completions");
  return url;
}
