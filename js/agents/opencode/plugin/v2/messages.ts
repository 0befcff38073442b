// opencode 2's messages as the tap reads them, and the tap's additions as opencode sends them.
import type { Message, Part } from "./api.js";

/** A message in pi's format. The tap keeps `source` on the copies that it makes. */
export interface Shown {
  role: "user" | "assistant" | "toolResult";
  content: string | { type: string; text?: string | undefined }[];
  source?: { message: Message; part?: Part; length: number };
}

const textOf = (parts: Part[]) => parts.flatMap(({ text }) => text ?? []).join("\n");

function resultOf({ result }: Part): string {
  if (result?.type === "content") return textOf(result.value as Part[]);
  return typeof result?.value === "string" ? result.value : JSON.stringify(result?.value ?? "");
}

export function show(message: Message): Shown[] {
  const { role, content: parts } = message;
  if (role === "user") {
    const content = textOf(parts);
    return [{ role, content, source: { message, length: content.length } }];
  }
  if (role === "assistant") {
    const content = parts.flatMap<{ type: string }>(({ type, text, id, name, input }) => {
      if (type === "tool-call") return { type: "toolCall", id, name, arguments: input ?? {} };
      return type === "text" && text ? { type, text } : [];
    });
    return content.length > 0 ? [{ role, content, source: { message, length: 0 } }] : [];
  }
  return parts
    .filter(({ type }) => type === "tool-result")
    .map((part) => {
      const content = resultOf(part);
      const source = { message, part, length: content.length };
      const isError = part.result?.type === "error";
      return { role: "toolResult", toolCallId: part.id, isError, content, source };
    });
}

/** `messages` with what the tap has added in `outgoing`. A changed message is a copy. */
export function withReminders(messages: readonly Message[], outgoing: readonly Shown[]): Message[] {
  const changed = new Map<Message, Part[]>();
  const following = new Map<Message | undefined, Part[]>();
  let previous: Message | undefined;
  for (const { content, source } of outgoing) {
    if (!source) {
      const parts = typeof content === "string" ? [textPart(content)] : (content as Part[]);
      following.set(previous, [...(following.get(previous) ?? []), ...parts]);
      continue;
    }
    const { message, part, length } = source;
    previous = message;
    if (typeof content !== "string" || content.length === length) continue;
    const parts = changed.get(message) ?? message.content;
    const added = textPart(content.slice(length).trimStart());
    changed.set(
      message,
      part
        ? parts.map((it) => (it === part ? withResult(part, content, added) : it))
        : [...parts, added],
    );
  }
  return messages.flatMap((message) => {
    const [content, after] = [changed.get(message), following.get(message)];
    const own = content ? { ...message, content } : message;
    return after ? [own, { role: "user", content: after }] : [own];
  });
}

const textPart = (text: string): Part => ({ type: "text", text });

/** A result with images keeps them, and an error stays one. */
function withResult(part: Part, whole: string, added: Part): Part {
  const { type, value } = part.result ?? {};
  if (type === "content")
    return { ...part, result: { type, value: [...(value as Part[]), added] } };
  return { ...part, result: { type: type === "error" ? type : "text", value: whole } };
}
