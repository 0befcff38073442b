/** The AI SDK's `UIMessage`, as `useChat` keeps it. One holds all the steps of a turn. */

import { MalformedRecord } from "./faults.js";
import { isObject, objectOf, objectsOf, saidOf, stringOf, textsOf } from "./reader.js";
import type { TranscriptFormat, Json } from "./reader.js";
import { withoutInjected } from "./injected.js";
import { entryOf, Teller } from "./teller.js";

/** Gemini's contents have `parts` too, but no id, and their parts have no types. */
const isUiMessage = ({ id, role, parts }: Json) =>
  typeof role === "string" &&
  Array.isArray(parts) &&
  (parts.length === 0
    ? typeof id === "string"
    : objectsOf(parts).some(({ type }) => stringOf(type)));

const ROLES = new Set<unknown>(["system", "user", "assistant"]);

function messagesIn(record: Json): Json[] {
  const list = "role" in record ? [record] : objectsOf(record.messages);
  if (list.length > 0 && list.every(({ role }) => ROLES.has(role))) {
    return list;
  }
  throw new MalformedRecord("not a message with a known role");
}

const toolOf = ({ type, toolName }: Json) =>
  type === "dynamic-tool" ? toolName : /^tool-(.+)/.exec(stringOf(type) ?? "")?.[1];

function outputOf({ state, output, errorText, approval }: Json): Json | undefined {
  switch (state) {
    case "output-available":
      return { type: typeof output === "string" ? "text" : "json", value: output };
    case "output-error":
      return { type: "error-text", value: errorText };
    case "output-denied":
      return { type: "execution-denied", reason: objectOf(approval).reason };
    default:
      return undefined;
  }
}

/** Before version 5, all tools shared one type of part. */
function upgraded(part: Json): Json {
  if (!isObject(part.toolInvocation)) return part;
  const { toolName, toolCallId, args, result, state } = part.toolInvocation;
  const call = { type: "dynamic-tool", toolName, toolCallId, input: args };
  if (state === "result") return { ...call, state: "output-available", output: result };
  return { ...call, state: state === "call" ? "input-available" : "input-streaming" };
}

/** The reply of one step, and the results that went back. */
function stepOf(parts: Json[]): Json[] {
  const [content, results]: [Json[], Json[]] = [[], []];
  for (const part of parts) {
    const { type, text, toolCallId, input, providerExecuted } = part;
    const toolName = toolOf(part);
    if (type === "text" || type === "reasoning") content.push({ type, text });
    if (!toolName || part.state === "input-streaming") continue;
    content.push({ type: "tool-call", toolCallId, toolName, input, providerExecuted });
    const output = outputOf(part);
    if (!output) continue;
    (providerExecuted ? content : results).push({
      type: "tool-result",
      toolCallId,
      toolName,
      output,
    });
  }
  const messages = [
    { role: "assistant", content },
    { role: "tool", content: results },
  ];
  return messages.filter(({ content }) => content.length > 0);
}

/** The messages that the model is sent for one `UIMessage`. */
export function modelMessagesOf(role: unknown, parts: Json[]): Json[] {
  if (role === "system") return [{ role, content: textsOf(parts).join("") }];
  if (role !== "assistant") {
    return [{ role, content: parts.filter(({ type }) => type === "text" || type === "file") }];
  }
  const steps: Json[][] = [[]];
  for (const part of parts) {
    if (part.type === "step-start") steps.push([]);
    else steps.at(-1)?.push(upgraded(part));
  }
  return steps.flatMap(stepOf);
}

function typedIn({ role, parts }: Json): string[] {
  if (role === "user") return textsOf(parts).map(withoutInjected);
  const approvals = objectsOf(parts).map((part) => objectOf(part.approval));
  // A policy may refuse a call as well, and give its own reason.
  return approvals.flatMap((it) => (it.isAutomatic ? [] : (stringOf(it.reason) ?? [])));
}

export const aiSdk: TranscriptFormat = {
  name: "ai-sdk",
  title: "AI SDK",
  recognises: (record) => [record, ...objectsOf(record.messages)].some(isUiMessage),
  history(listener) {
    const teller = new Teller(listener);
    return {
      read(record) {
        for (const { role, parts } of messagesIn(record)) {
          for (const message of modelMessagesOf(role, objectsOf(parts))) {
            teller.add(entryOf(message));
            teller.endReply();
          }
        }
      },
    };
  },
  words: (words) => ({
    read(record) {
      if ("messages" in record) words.conversation = stringOf(record.id);
      for (const message of messagesIn(record)) {
        const time = objectOf(message.metadata).createdAt;
        words.said.push(saidOf(typedIn(message), { time, id: message.id }));
      }
    },
  }),
};
