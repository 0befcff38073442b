import type { Llm } from "shouldertap";

/** Messages are in the OpenAI Chat Completions format, which the tap detects. */
export type Message =
  | { role: "system" | "user"; content: string }
  | Reply
  | { role: "tool"; tool_call_id: string; content: string };

export interface Reply {
  role: "assistant";
  content: string;
  tool_calls?: Call[];
  reasoning?: Reasoning;
}

export interface Call {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

/** The fields that a server wants back with a reply. Another server would refuse them. */
export interface Reasoning {
  baseUrl: string;
  ofReply: Fields;
  /** In the order of `tool_calls`. */
  ofCalls: Fields[];
}

export type Fields = Record<string, unknown>;

/**
 * Sent as the person's message after a reply that was cut off, because Claude and Mistral refuse a
 * request that ends with a reply.
 */
export const CONTINUE =
  "Your reply was cut off. Go on from exactly where it stopped, in the same language.";

/** Whether the person wrote it. */
export const isPrompt = ({ role, content }: Message) => role === "user" && content !== CONTINUE;

export interface Streaming {
  signal: AbortSignal;
  /** Told the reply so far, without its tool calls, each time its text grows. */
  onPartial: (partial: Reply) => void;
}

export interface Answer {
  reply: Reply;
  /** Why the server ended the reply early. It then has some text, and no tool calls. */
  cut?: "length" | "filter" | undefined;
  usage?: { inputTokens: number; outputTokens: number } | undefined;
}

/** A model rejects with a sentence for the person. */
export interface Model {
  /** Answers one request of the chat. */
  reply(messages: Message[], streaming: Streaming): Promise<Answer>;
  /** Answers the tap's own questions: hints, summaries and consistency. */
  llm: Llm;
  /** The result of a tool that is not a task tool, where the model brings its own. */
  runTool?(call: Call): string | undefined;
}

/** How long a model may keep the page waiting. A local one can take this long over a prompt. */
export const PATIENCE_MINUTES = 2;
