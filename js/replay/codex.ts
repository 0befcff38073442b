/** Codex rollouts: OpenAI Responses items, each wrapped in a `response_item` line. */

import { messageFeed } from "./messages.js";
import { isObject, MalformedRecord, stringOf } from "./source.js";
import type { SourceKind } from "./source.js";

export const codex: SourceKind = {
  name: "codex",
  recognises: (record) => typeof record.type === "string" && isObject(record.payload),
  open(listener) {
    const feed = messageFeed(listener);
    let model: string | undefined;
    return {
      read({ type, payload }) {
        if (typeof type !== "string" || !isObject(payload)) {
          throw new MalformedRecord("no type or no payload");
        }
        if (type === "turn_context") model = stringOf(payload.model);
        if (type === "response_item") {
          if (!/^[a-z_]+$/.test(stringOf(payload.type) ?? "")) {
            throw new MalformedRecord("an item of unknown type");
          }
          feed(payload, model);
        }
        if (type === "compacted") {
          listener.compaction();
          const text = stringOf(payload.message) ?? "";
          feed({ type: "message", role: "user", content: [{ type: "input_text", text }] }, model);
        }
      },
    };
  },
};
