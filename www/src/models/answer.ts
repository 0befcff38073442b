/** Makes one reply of the parts that the client streams. */

import type { OpenAICompatibleChatLanguageModel } from "@ai-sdk/openai-compatible";
import { StreamFailure } from "./failures.js";
import type { Chunk } from "./mend.js";
import type { Answer, Call, Cut, Reply, Streaming } from "./model.js";
import type { ReasoningCollector } from "./reasoning.js";

type Parts = Awaited<ReturnType<OpenAICompatibleChatLanguageModel["doStream"]>>["stream"];

/** The finish reasons of a whole reply. Any other reason, known or not, means that it was cut. */
const WHOLE = [
  ...["stop", "tool_calls", "function_call"],
  // Servers that pass on the name which their engine or Anthropic gives.
  ...["eos", "eos_token", "end_turn", "stop_sequence", "tool_use"],
];

/** The reasons for a cut that have advice of their own, as OpenAI and others name them. */
const EARLY_ENDS = new Map<string, Cut | "reported">([
  ["length", "length"],
  ["model_length", "length"],
  ["max_tokens", "length"],
  ["content_filter", "filter"],
  ["error", "reported"],
  ["insufficient_system_resource", "reported"],
]);

/** Why the reply was cut, if it was. Throws when that leaves nothing to keep as an answer. */
function cutOf(reasons: string[], content: string): Cut | undefined {
  if (reasons.length === 0) throw new StreamFailure("dropped");
  const reason = reasons.find((reason) => !WHOLE.includes(reason));
  if (reason === undefined) return undefined;
  const cut = EARLY_ENDS.get(reason) ?? "ended";
  if (cut === "reported" || !content) throw new StreamFailure(cut, cut === "ended" && reason);
  return cut;
}

const UNREADABLE = ["AI_JSONParseError", "AI_TypeValidationError"];

export async function readAnswer(
  parts: Parts,
  collector: ReasoningCollector,
  onPartial: Streaming["onPartial"],
): Promise<Answer> {
  let content = "";
  const calls: Call[] = [];
  // The client keeps only the last finish reason, and a `stop` may follow an `abort`.
  const reasons: string[] = [];

  function replyWith(calls: Call[]): Reply {
    const reasoning = collector.of(calls);
    const reply = { role: "assistant", content, ...(reasoning && { reasoning }) } as const;
    return calls.length > 0 ? { ...reply, tool_calls: calls } : reply;
  }

  const reader = parts.getReader();
  for (let part; (part = (await reader.read()).value);) {
    switch (part.type) {
      case "raw": {
        const chunk = part.rawValue as Chunk | undefined;
        if (chunk?.error) throw new StreamFailure("reported", chunk.error);
        const choice = chunk?.choices?.[0];
        collector.add(choice?.delta ?? {});
        if (choice?.finish_reason) reasons.push(String(choice.finish_reason).toLowerCase());
        break;
      }
      case "error":
        if (UNREADABLE.includes(Object(part.error).name)) throw new StreamFailure("unreadable");
        throw part.error;
      case "text-delta":
        content += part.delta;
        onPartial(replyWith([]));
        break;
      case "tool-call": {
        const { toolCallId: id, toolName: name, input } = part;
        calls.push({ id, type: "function", function: { name, arguments: input } });
        break;
      }
      case "finish": {
        const cut = cutOf(reasons, content);
        const { inputTokens, outputTokens } = part.usage;
        const usage = {
          inputTokens: inputTokens.total ?? 0,
          outputTokens: outputTokens.total ?? 0,
        };
        // The calls of a reply that was cut may lack the end of their arguments.
        return { reply: replyWith(cut ? [] : calls), cut, usage };
      }
    }
  }
  throw new Error("The stream ended before the reply did");
}
