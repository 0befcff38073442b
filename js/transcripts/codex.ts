/** Codex rollouts: OpenAI Responses items, each wrapped in a `response_item` line. */

import { isObject, MalformedRecord, objectOf, stringOf, textsOf, timeOf } from "./host.js";
import type { Host, Json, Reader, Said, Words } from "./host.js";
import { withoutInjected } from "./injected.js";
import { messageTeller } from "./messages.js";

/** An editor's extension puts the open files and the selection before this heading. */
const REQUEST = /^#+ My request for Codex:/m;

function typedIn(text: string): string {
  if (text.startsWith("# AGENTS.md instructions")) return "";
  return withoutInjected(text.split(REQUEST).at(-1) ?? "");
}

class PersonsWords implements Reader {
  /** Events hold only what was typed. Items hold Codex's own text too, and serve if there are none. */
  #items = new Set<Said>();
  #hasEvents = false;
  #isSubAgent = false;
  #turn: string | undefined;
  #inTurn = 0;

  constructor(private readonly words: Words) {}

  skips = (head: string) =>
    /"payload":\{"type":"(reasoning|token_count|custom_tool_call)/.test(head);

  read(record: Json): void {
    const payload = objectOf(record.payload);
    const item = objectOf(payload.item);
    // A fork goes on with a copy of its parent's first line.
    if (record.type === "session_meta" && this.words.conversation === undefined) {
      this.words.conversation = stringOf(payload.id);
      this.#isSubAgent = "subagent" in objectOf(payload.source);
    } else if (record.type === "compacted") {
      this.#say(record, stringOf(payload.message) ?? "", "summary");
    } else if (payload.type === "task_started") {
      [this.#turn, this.#inTurn] = [stringOf(payload.turn_id), 0];
    } else if (payload.type === "user_message" || item.type === "UserMessage") {
      this.#hasEvents = true;
      this.#say(
        record,
        textsOf(payload.message ?? item.content)
          .map(typedIn)
          .join("\n"),
      );
    } else if (payload.type === "message" && payload.role === "user") {
      this.#items.add(this.#say(record, textsOf(payload.content).map(typedIn).join("\n")));
    }
  }

  #say(record: Json, text: string, kind: Said["kind"] = "person"): Said {
    // Messages have no ids, and a fork gives them new times, but it keeps the ids of turns.
    const id = this.#turn && `${this.#turn}:${++this.#inTurn}`;
    const said = { text, kind, time: timeOf(record.timestamp), id };
    this.words.said.push(said);
    return said;
  }

  end(): void {
    const isPersons = (said: Said) => !(this.#hasEvents && this.#items.has(said));
    this.words.said = this.#isSubAgent ? [] : this.words.said.filter(isPersons);
  }
}

export const codex: Host = {
  name: "codex",
  recognises: (record) => typeof record.type === "string" && isObject(record.payload),
  words: (words) => new PersonsWords(words),
  history(listener) {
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
