import type { Context } from "../../types.js";

export type WireFormat = "openai-chat" | "openai-responses" | "anthropic" | "gemini";

interface WireTool {
  name?: string;
  type?: string;
  function?: { name: string };
  tools?: WireTool[];
  functionDeclarations?: WireTool[];
  function_declarations?: WireTool[];
}

/** The fields of a request body that the adapter reads. */
export interface Body {
  [field: string]: unknown;
  model?: string;
  tools?: WireTool[];
  previous_response_id?: string | null;
  conversation?: string | { id: string } | null;
  thread?: { previous_message_id?: string } | null;
}

export interface Endpoint {
  format: WireFormat;
  path: RegExp;
  /** The field that holds the history. */
  field: string;
}

const ENDPOINTS: Endpoint[] = [
  { format: "openai-chat", path: /\/chat\/completions$/, field: "messages" },
  { format: "openai-responses", path: /\/responses$/, field: "input" },
  { format: "anthropic", path: /\/messages$/, field: "messages" },
  { format: "gemini", path: /([^/]+):(?:streamG|g)enerateContent$/, field: "contents" },
];

export function endpointOf(path: string): Endpoint | undefined {
  return ENDPOINTS.find((endpoint) => endpoint.path.test(path));
}

export function contextOf(endpoint: Endpoint, path: string, body: Body): Context {
  const follows = body.previous_response_id ?? body.thread?.previous_message_id;
  const serverHoldsTools = body.thread?.previous_message_id ?? body.prompt ?? body.cachedContent;
  return {
    format: endpoint.format,
    model: endpoint.path.exec(path)?.[1] ?? body.model,
    tools: body.tools?.flatMap(namesOf) ?? (serverHoldsTools ? undefined : []),
    serverHistory: follows ?? (body.conversation ? true : undefined),
  };
}

/** Whether the server keeps the reply, so that a later request may follow it without showing it. */
export function isKept({ format }: Endpoint, body: Body): boolean {
  return format === "openai-responses" ? body.store !== false : Boolean(body.thread);
}

function namesOf(tool: WireTool): string[] {
  const group = tool.functionDeclarations ?? tool.function_declarations ?? tool.tools;
  const name = tool.function?.name ?? tool.name;
  return group?.flatMap(namesOf) ?? (name === undefined ? [] : [name]);
}
