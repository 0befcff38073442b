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
}

export interface Call {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export interface Tokens {
  prompt_tokens?: number;
  completion_tokens?: number;
}

export interface Streaming {
  signal: AbortSignal;
  onText: (piece: string) => void;
}

export interface Model {
  /** Answers one request of the chat. */
  reply(messages: Message[], streaming: Streaming): Promise<{ reply: Reply; usage?: Tokens }>;
  /** Answers the tap's own questions: hints, summaries and consistency. */
  llm: Llm;
  /** The result of a tool that is not a task tool, where the model brings its own. */
  runTool?(call: Call): string | undefined;
}
