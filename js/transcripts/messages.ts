/** Plain messages in any format that the tap reads, alone or inside a request body. */

import { load } from "../load.js";
import { kindOfMessage } from "../wasm/shouldertap.js";
import { MalformedRecord, objectsOf, sizeOf, stringOf, textsOf } from "./host.js";
import type { Entry, Host, Json, Listener } from "./host.js";
import { withoutInjected } from "./injected.js";

/** As the core reads it, or `undefined` if it is no message. */
function kindOf(message: Json): Entry["kind"] | "hint" | undefined {
  load();
  return kindOfMessage(message) as ReturnType<typeof kindOf>;
}

const isMessage = (record: Json) => kindOf(record) !== undefined;

/** Tells the listener of each message, and of a request before each run of reply items. */
export function messageTeller(listener: Listener) {
  let inReply = false;
  return (message: Json, model: string | undefined) => {
    const kind = kindOf(message) ?? "other";
    // A memory hint that a chat kept is for the person, and never was a request.
    if (kind === "hint") return;
    const entry = { message, kind, chars: sizeOf(message) };
    if (entry.kind === "reply" && !inReply) listener.request(model);
    inReply = entry.kind === "reply";
    listener.message(entry);
  };
}

const listIn = (body: Json): unknown[] | undefined =>
  [body.messages, body.input, body.contents].find(Array.isArray);

function messagesIn(record: Json): Json[] {
  const list = isMessage(record) ? [record] : listIn(record);
  if (!list) throw new MalformedRecord("not a message with a known role");
  return objectsOf(list);
}

export const messages: Host = {
  name: "messages",
  // Claude Code's bookkeeping has `system` lines too.
  recognises: (record) =>
    (isMessage(record) && record.type !== "system") || listIn(record) !== undefined,
  history(listener) {
    const tell = messageTeller(listener);
    return {
      read(record) {
        for (const message of messagesIn(record)) tell(message, stringOf(record.model));
      },
    };
  },
  words: ({ said }) => ({
    read(record) {
      for (const message of messagesIn(record)) {
        if (kindOf(message) !== "prompt") continue;
        const text = textsOf(message.content ?? message.parts)
          .map(withoutInjected)
          .join("\n");
        said.push({ text, kind: "person", time: undefined, id: stringOf(message.id) });
      }
    },
  }),
};
