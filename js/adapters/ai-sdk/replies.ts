import { replyMark } from "../shared/last-replies.js";
import type { Reply, ReplyMark } from "../shared/types.js";
import type { Message, StreamPart } from "./params.js";

export type OnReply = (reply: Reply) => Promise<void>;

/** A part of a reply, whether it comes from the model or stands in a prompt. */
type Part = { type: string; text?: string; toolCallId?: string };
type ToolCall = Extract<StreamPart, { type: "tool-call" }>;

const isCall = (part: Part): part is ToolCall => part.type === "tool-call";

export function replyOf(id: string | undefined, parts: readonly Part[]): Reply {
  const calls = parts
    .filter(isCall)
    .map(({ toolName, input, toolCallId }) => ({ name: toolName, input, id: toolCallId }));
  const isRunning = ({ providerExecuted, toolCallId }: ToolCall) =>
    providerExecuted &&
    !parts.some((it) => it.type === "tool-result" && it.toolCallId === toolCallId);
  const takesOnlyResults = parts.filter(isCall).some(isRunning);
  return { id, calls, mark: markOfParts(parts), takesOnlyResults };
}

export function markOf({ role, content }: Message): ReplyMark | undefined {
  return role === "assistant" && Array.isArray(content) ? markOfParts(content) : undefined;
}

function markOfParts(parts: readonly Part[]) {
  // A call that the provider ran itself may be pruned from a reply whose text stays.
  const call = parts.findLast((part) => isCall(part) && !part.providerExecuted);
  const text = () => parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  return replyMark((call as ToolCall | undefined)?.toolCallId, text);
}

/** Passes a stream on. `onReply` has the reply before the reader has its end. */
export function watch(onReply: OnReply): TransformStream<StreamPart, StreamPart> {
  let id: string | undefined;
  const text = { type: "text", text: "" };
  const parts: Part[] = [text];
  return new TransformStream({
    async transform(part, controller) {
      if (part.type === "response-metadata") id = part.id ?? id;
      if (part.type === "text-delta") text.text += part.delta;
      if (part.type === "tool-call" || part.type === "tool-result") parts.push(part);
      if (part.type === "finish") await onReply(replyOf(id, parts));
      controller.enqueue(part);
    },
  });
}
