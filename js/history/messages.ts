/** Plain messages in any format that the tap reads, alone or inside a request body. */

import { MalformedRecord } from "./faults.js";
import { objectsOf, saidOf, stringOf, textsOf } from "./reader.js";
import type { TranscriptFormat, Json } from "./reader.js";
import { withoutInjected } from "./injected.js";
import { entryOf, kindOf, Teller } from "./teller.js";

const isMessage = (record: Json) => kindOf(record) !== undefined;

const listIn = (body: Json): unknown[] | undefined =>
  [body.messages, body.input, body.contents].find(Array.isArray);

function messagesIn(record: Json): Json[] {
  const list = isMessage(record) ? [record] : listIn(record);
  if (!list) throw new MalformedRecord("not a message with a known role");
  // A memory hint that a chat kept is for the person, and never was a request.
  return objectsOf(list).filter((message) => kindOf(message) !== "hint");
}

export const messages: TranscriptFormat = {
  name: "messages",
  title: "Messages",
  // Claude Code's bookkeeping has `system` lines too.
  recognises: (record) =>
    (isMessage(record) && record.type !== "system") || objectsOf(listIn(record)).some(isMessage),
  history(listener) {
    const teller = new Teller(listener);
    return {
      read(record) {
        const model = stringOf(record.model);
        for (const message of messagesIn(record)) teller.add(entryOf(message), model);
      },
    };
  },
  words: ({ said }) => ({
    read(record) {
      for (const message of messagesIn(record)) {
        if (kindOf(message) !== "prompt") continue;
        const texts = textsOf(message.content ?? message.parts).map(withoutInjected);
        said.push(saidOf(texts, { time: message.timestamp, id: message.id }));
      }
    },
  }),
};
