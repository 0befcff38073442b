// The endpoints that call a model, and what their bodies say about the conversation.
import type { Format } from "../../types.js";

/** The fields of a request body that the adapter reads. */
export interface Body {
  [field: string]: unknown;
  model?: string;
  tools?: WireTool[];
  previous_response_id?: string | null;
  previous_interaction_id?: string | null;
  conversation?: string | { id: string } | null;
  thread?: { previous_message_id?: string } | null;
}

interface WireTool {
  name?: string;
  type?: string;
  function?: { name: string };
  tools?: WireTool[];
  functionDeclarations?: WireTool[];
  function_declarations?: WireTool[];
}

export interface Endpoint {
  /** The pattern's group, if it has one, is the model's name. */
  path: RegExp;
  /** The field that holds the history. */
  field: string;
  /** Left out where one endpoint serves the models of several makers, each in its own format. */
  format?: Format;
}

const ENDPOINTS: Endpoint[] = [
  { path: /\/chat\/completions$/, field: "messages", format: "openai-chat" },
  { path: /\/responses$/, field: "input", format: "openai-responses" },
  { path: /\/messages$/, field: "messages", format: "anthropic" },
  { path: /([^/]+):(?:streamG|g)enerateContent$/, field: "contents", format: "gemini" },
  { path: /\/interactions$/, field: "input", format: "gemini-interactions" },
  // Vertex AI
  { path: /([^/]+):(?:streamR|r)awPredict$/, field: "messages" },
  // Amazon Bedrock
  { path: /\/model\/(.+)\/invoke(?:-with-response-stream)?$/, field: "messages" },
  { path: /\/model\/(.+)\/converse(?:-stream)?$/, field: "messages", format: "bedrock" },
  // Ollama
  { path: /\/api\/chat$/, field: "messages", format: "openai-chat" },
];

/** These paths take a history too, but a request to them is no step of the agent. */
const NO_MODEL_CALL = /(count.?tokens|input_tokens|compact|batches|cachedContents)$/i;

export function endpointOf(path: string): Endpoint | undefined {
  return ENDPOINTS.find((endpoint) => endpoint.path.test(path));
}

/** Whether a request that the adapter does not know seems to be one that it was meant for. */
export function seemsModelCall(path: string, body: unknown): boolean {
  return (
    typeof body === "string" &&
    !NO_MODEL_CALL.test(path) &&
    /"(messages|contents|input)"\s*:\s*\[/.test(body) &&
    /"tools"\s*:\s*\[/.test(body)
  );
}

export function formatOf({ format }: Endpoint, body: Body): Format {
  if (format) return format;
  return body.anthropic_version ? "anthropic" : body.toolConfig ? "bedrock" : "openai-chat";
}

export function modelOf(endpoint: Endpoint, path: string, body: Body): string | undefined {
  const name = endpoint.path.exec(path)?.[1] ?? body.model;
  // A Bedrock ARN has its slash and colons escaped.
  return typeof name === "string" ? name.replace(/%2F/gi, "/").replace(/%3A/gi, ":") : undefined;
}

/** The tools that the body lists, or `undefined` if the provider holds them. */
export function toolsOf(body: Body): unknown {
  const areHeld = body.thread?.previous_message_id ?? body.prompt ?? body.cachedContent;
  return (
    body.tools ?? Object(body.toolConfig).tools ?? body.functions ?? (areHeld ? undefined : [])
  );
}

/** The id of the reply that the request follows, where the provider holds the history. */
export function followedReply(body: Body): string | undefined {
  const id = body.previous_response_id ?? body.previous_interaction_id;
  return id ?? body.thread?.previous_message_id;
}

/** Whether the server keeps the reply, so that a later request may follow it without showing it. */
export function isKept({ field }: Endpoint, body: Body): boolean {
  return field === "input" ? body.store !== false : Boolean(body.thread);
}
