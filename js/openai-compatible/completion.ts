/** What is read of a Chat Completions body. Servers differ, so nothing in it is certain. */
export interface Completion {
  choices?: Choice[];
  usage?: object;
  error?: ServerError;
}

interface Choice {
  message?: { content?: unknown; refusal?: unknown };
  finish_reason?: string | null;
  error?: ServerError;
}

type ServerError = string | { message?: unknown; code?: unknown } | null;

interface Part {
  type?: string;
  text?: string;
  refusal?: string;
}

export function parse(text: string): Completion | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** OpenRouter sends its 200 before the model runs, so a failure can only be told in the body. */
export const errorIn = (completion: Completion | undefined): ServerError | undefined =>
  completion?.error || completion?.choices?.[0]?.error;

/** The whole text of the reply, or else what is wrong with it. */
export function textIn(completion: Completion | undefined): string | { problem: string } {
  const error = errorIn(completion);
  if (error) {
    const words = typeof error === "string" ? error : (error.message ?? JSON.stringify(error));
    return { problem: `reported an error: ${words}` };
  }
  const { message, finish_reason: ending } = completion?.choices?.[0] ?? {};
  const content = message && (message.content ?? "");
  // Mistral's reasoning models give a list, with their thinking in parts of another type.
  const parts: (Part | null)[] = Array.isArray(content) ? content : [];
  const refusal = message?.refusal || parts.find((part) => part?.type === "refusal")?.refusal;
  if (refusal) return { problem: `gave a refusal: ${refusal}` };

  // Half a rule may say the opposite of the whole one, so no part of such a reply is used.
  const problem = UNFINISHED.get(ending);
  if (problem) return { problem };
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return { problem: "gave no chat completion" };
  return parts.map((part) => (part?.type === "text" ? part.text : "")).join("");
}

const UNFINISHED = new Map<unknown, string>([
  ["length", "cut the reply off at the token cap or at the end of the model's context"],
  ["model_length", "cut the reply off at the end of the model's context"],
  ["content_filter", "withheld the reply with its content filter"],
  ["error", "broke the reply off with an error"],
  ["insufficient_system_resource", "broke the reply off for lack of resources"],
]);
