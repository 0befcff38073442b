/** Codex rollouts: OpenAI Responses items, each wrapped in a `response_item` line. */

import { messageTeller } from "./messages.js";
import { isObject, MalformedRecord, stringOf } from "./source.js";
import type { SourceKind } from "./source.js";

export const codex: SourceKind = {
  name: "codex",
  recognises: (record) => typeof record.type === "string" && isObject(record.payload),
  open(listener) {
    const tell = messageTeller(listener);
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
          tell(payload, model);
        }
        if (type === "compacted") {
          listener.compaction();
          const text = stringOf(payload.message) ?? "";
          tell({ type: "message", role: "user", content: [{ type: "input_text", text }] }, model);
        }
      },
    };
  },
};
