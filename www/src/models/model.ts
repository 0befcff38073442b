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

/** A message as it goes out. A reply and its calls may also carry their reasoning fields. */
export interface Sent {
  role: Message["role"];
  content: string;
  tool_calls?: Call[] | undefined;
}

/**
 * Sent as the person's message after a reply that was cut off, because Claude and Mistral refuse a
 * request that ends with a reply. The reminder's timing counts it as a message from the person.
 */
export const CONTINUE =
  "Your reply was cut off. Go on from exactly where it stopped, in the same language.";

/** Whether the person wrote this message. */
export const isPrompt = ({ role, content }: Message) => role === "user" && content !== CONTINUE;

export interface Streaming {
  signal: AbortSignal;
  /** Told the reply so far, without its tool calls, each time its text grows. */
  onPartial: (partial: Reply) => void;
}

/** `"ended"` stands for any other reason that the server gives, such as `abort`. */
export type Cut = "length" | "filter" | "ended";

export interface Answer {
  reply: Reply;
  /** Why the server ended the reply early. Such a reply has some text, and no tool calls. */
  cut?: Cut | undefined;
  usage?: { inputTokens: number; outputTokens: number } | undefined;
}

/** The server's content filter let no reply through, and would stop the same words again. */
export class FilteredError extends Error {}

/** A model rejects with a sentence for the person. */
export interface Model {
  /** Where its requests go. The scripted model has no address. */
  baseUrl?: string;
  /** Answers one request of the chat. */
  reply(messages: Sent[], streaming: Streaming): Promise<Answer>;
  /** Answers the tap's own questions: hints, summaries and consistency. */
  llm: Llm;
  /** The result of a tool that is not a task tool, where the model brings its own. */
  runTool?(call: Call): string | undefined;
}

/** How long a model may keep the page waiting. A local one can take this long over a prompt. */
export const PATIENCE_MINUTES = 2;
