/** Makes one reply of the parts that the client streams. */

import type { OpenAICompatibleChatLanguageModel } from "@ai-sdk/openai-compatible";
import { StreamFailure } from "./failures.js";
import type { Chunk } from "./mend.js";
import type { Answer, Call, Reply, Streaming } from "./model.js";
import type { ReasoningCollector } from "./reasoning.js";

type Parts = Awaited<ReturnType<OpenAICompatibleChatLanguageModel["doStream"]>>["stream"];

/** The finish reasons that end a reply early. The odd names are Mistral's and DeepSeek's. */
const EARLY_ENDS: Record<string, "length" | "filter" | "reported"> = {
  length: "length",
  model_length: "length",
  content_filter: "filter",
  error: "reported",
  insufficient_system_resource: "reported",
};

const UNREADABLE = ["AI_JSONParseError", "AI_TypeValidationError"];

export async function readAnswer(
  parts: Parts,
  collector: ReasoningCollector,
  onPartial: Streaming["onPartial"],
): Promise<Answer> {
  let content = "";
  const calls: Call[] = [];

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
        collector.add(chunk?.choices?.[0]?.delta ?? {});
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
        const cut = EARLY_ENDS[part.finishReason.raw ?? ""];
        if (cut === "reported" || (cut && !content)) throw new StreamFailure(cut);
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
