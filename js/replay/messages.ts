/** Plain messages in any format that the tap reads, alone or inside a request body. */

import { load } from "../load.js";
import { kindOfMessage } from "../wasm/shouldertap.js";
import { isObject, MalformedRecord, sizeOf, stringOf } from "./source.js";
import type { Entry, Json, Listener, SourceKind } from "./source.js";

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

export const messages: SourceKind = {
  name: "messages",
  // Claude Code's bookkeeping has `system` lines too.
  recognises: (record) =>
    (isMessage(record) && record.type !== "system") || listIn(record) !== undefined,
  open(listener) {
    const tell = messageTeller(listener);
    return {
      read(record) {
        const list = isMessage(record) ? [record] : listIn(record);
        if (!list) throw new MalformedRecord("not a message with a known role");
        for (const message of list) if (isObject(message)) tell(message, stringOf(record.model));
      },
    };
  },
};
