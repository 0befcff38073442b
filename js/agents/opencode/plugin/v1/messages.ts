// opencode's messages as the tap reads them, and the tap's additions as opencode sends them.
import type { Message, Part } from "./api.js";

/** A message in pi's format. The tap keeps `source` on the copies that it makes. */
export interface Shown {
  role: "user" | "assistant" | "toolResult";
  content: string | { type: string; text?: string | undefined }[];
  source?: { message: Message; part?: Part; length: number };
}

export const isSummary = ({ info }: Message) => info.summary === true;

/** A compaction leaves a question and its answer, which are no step of the agent's. */
const isCompaction = (message: Message) =>
  isSummary(message) || message.parts.some(({ type }) => type === "compaction");

const isText = ({ type, ignored, text }: Part) => type === "text" && !ignored && Boolean(text);

const resultOf = ({ state }: Part) => state?.output ?? state?.error ?? "";

/** Leaves out what opencode does not send, since a reminder there would be lost. */
export function show(message: Message): Shown[] {
  const { info, parts } = message;
  if (isCompaction(message)) return [];
  if (info.role === "user") {
    if (parts.every(({ ignored }) => ignored)) return [];
    // Later parts come and go: opencode adds its own reminders to the last message only.
    const content = parts.find(isText)?.text ?? "";
    return [{ role: "user", content, source: { message, length: content.length } }];
  }
  if (info.error && info.error.name !== "MessageAbortedError") return [];
  const tools = parts.filter(({ type }) => type === "tool");
  const content = [
    ...parts.filter(isText).map(({ type, text }) => ({ type, text })),
    ...tools.map(({ callID, tool, state }) => ({
      type: "toolCall",
      id: callID,
      name: tool,
      arguments: state?.input,
    })),
  ];
  if (content.length === 0) return [];
  const results = tools.map((part) => ({
    role: "toolResult" as const,
    toolCallId: part.callID,
    isError: part.state?.status !== "completed",
    content: resultOf(part),
    source: { message, part, length: resultOf(part).length },
  }));
  return [{ role: "assistant", content, source: { message, length: 0 } }, ...results];
}

/** `messages` with what the tap has added in `outgoing`. A changed message is a copy. */
export function withReminders(messages: readonly Message[], outgoing: readonly Shown[]): Message[] {
  const changed = new Map<Message, Message>();
  const following = new Map<Message | undefined, string[]>();
  let previous: Message | undefined;
  for (const { content, source } of outgoing) {
    if (!source) {
      const texts = typeof content === "string" ? [content] : content.map((it) => it.text ?? "");
      following.set(previous, [...(following.get(previous) ?? []), ...texts]);
      continue;
    }
    const { message, part, length } = source;
    previous = message;
    if (typeof content !== "string" || content.length === length) continue;
    const { info, parts } = changed.get(message) ?? message;
    changed.set(message, {
      info,
      parts: part
        ? parts.map((it) => (it === part ? withResult(part, content) : it))
        : [...parts, textPart(message, content.slice(length).trimStart())],
    });
  }
  let user: Message | undefined;
  return messages.flatMap((message) => {
    if (message.info.role === "user") user = message;
    const texts = following.get(message);
    const own = changed.get(message) ?? message;
    if (!texts || !user) return [own];
    const added: Message = { info: { ...user.info, id: `${message.info.id}_reminder` }, parts: [] };
    return [own, { ...added, parts: texts.map((text) => textPart(added, text)) }];
  });
}

function withResult(part: Part, text: string): Part {
  const { state } = part;
  const isDone = state?.status === "completed";
  return {
    ...part,
    state: isDone ? { ...state, output: text } : { ...state, status: "error", error: text },
  };
}

function textPart({ info: { id, sessionID } }: Message, text: string): Part {
  return { type: "text", id: `${id}_reminder`, sessionID, messageID: id, text, synthetic: true };
}
