/** Plain messages in any format that the tap reads, alone or inside a request body. */

import { isObject, MalformedRecord, sizeOf, stringOf } from "./source.js";
import type { Entry, Json, Listener, SourceKind } from "./source.js";

const REPLY = /^(assistant|model|ai|reasoning)$|_call$/;
const PROMPT = /^(user|human)$/;
/** Instructions, tool results, and the notes that pi keeps among its messages. */
const OTHER =
  /^(system|developer|tool|function|toolResult|custom|bashExecution|\w+Summary)$|_call_(output|result)$/;

const speakerOf = (message: Json) => stringOf(message.role) ?? stringOf(message.type) ?? "";

const isMessage = (record: Json) =>
  [REPLY, PROMPT, OTHER].some((speakers) => speakers.test(speakerOf(record)));

const isResult = (block: unknown) =>
  isObject(block) &&
  (block.type === "tool_result" || "toolResult" in block || "functionResponse" in block);

function kindOf(message: Json): Entry["kind"] {
  const speaker = speakerOf(message);
  if (REPLY.test(speaker)) return "reply";
  const blocks = message.content ?? message.parts;
  const holdsResults = Array.isArray(blocks) && blocks.some(isResult);
  return PROMPT.test(speaker) && !holdsResults ? "prompt" : "other";
}

/** Tells the listener of each message, and of a request before each run of reply items. */
export function messageFeed(listener: Listener) {
  let inReply = false;
  return (message: Json, model: string | undefined) => {
    const entry = { message, kind: kindOf(message), chars: sizeOf(message) };
    if (entry.kind === "reply" && !inReply) listener.request(model);
    inReply = entry.kind === "reply";
    listener.message(entry);
  };
}

const listIn = (body: Json): unknown[] | undefined =>
  [body.messages, body.input, body.contents].find(Array.isArray);

export const messages: SourceKind = {
  name: "messages",
  // Claude Code's bookkeeping has `system` lines too.
  recognises: (record) =>
    (isMessage(record) && record.type !== "system") || listIn(record) !== undefined,
  open(listener) {
    const feed = messageFeed(listener);
    return {
      read(record) {
        const list = isMessage(record) ? [record] : listIn(record);
        if (!list) throw new MalformedRecord("not a message with a known role");
        for (const message of list) {
          // A memory hint that a chat kept is for the person, and never was a request.
          if (isObject(message) && !isObject(message.hint)) feed(message, stringOf(record.model));
        }
      },
    };
  },
};
