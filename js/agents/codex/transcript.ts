/** Codex rollouts: OpenAI Responses items, each wrapped in a `response_item` line. */

import { MalformedRecord } from "../../history/faults.js";
import { isObject, objectOf, objectsOf, parseObject, saidOf } from "../../history/reader.js";
import { stringOf, textsOf } from "../../history/reader.js";
import type { Host, Json, Listener, Reader, Said, Words } from "../../history/reader.js";
import { withoutInjected } from "../../history/injected.js";
import { entryOf, Teller } from "../../history/teller.js";

/** A fork may go on with a copy of its parent's `session_meta`, so only the first counts. */
const isSubAgents = (sessionMeta: Json) => "subagent" in objectOf(sessionMeta.source);

/** Older versions recorded only the summary. */
function keptBy({ replacement_history, message }: Json): Json[] {
  if (Array.isArray(replacement_history)) return objectsOf(replacement_history);
  const text = stringOf(message) ?? "";
  return [{ type: "message", role: "user", content: [{ type: "input_text", text }] }];
}

function history(listener: Listener): Reader {
  const teller = new Teller(listener);
  let model: string | undefined;
  return {
    read({ type, payload, metadata }) {
      if (typeof type !== "string" || !isObject(payload)) {
        throw new MalformedRecord("no type or no payload");
      }
      if (type === "session_meta") this.sawSubAgent ??= isSubAgents(payload);
      if (this.sawSubAgent) return;
      if (type === "turn_context") model = stringOf(payload.model);
      if (type === "compacted") teller.compacted(keptBy(payload).map(entryOf));
      // The summariser's reply is logged among the others.
      if (type === "response_item" && objectOf(metadata).compaction_output !== true) {
        if (!/^[a-z_]+$/.test(stringOf(payload.type) ?? "")) {
          throw new MalformedRecord("an item of unknown type");
        }
        teller.add(entryOf(payload), model);
      }
    },
  };
}

/** An editor's extension puts the open files and the selection before this heading. */
const REQUEST = /^#+ My request for Codex:/m;
const NOTICE = /^(# AGENTS\.md instructions|Another language model started to solve this problem)/;

const typedIn = (content: unknown) =>
  textsOf(content).map((text) =>
    NOTICE.test(text) ? "" : withoutInjected(text.split(REQUEST).at(-1) ?? ""),
  );

const answersIn = (output: unknown) =>
  objectsOf(Object.values(objectOf(parseObject(stringOf(output) ?? "").answers)))
    .flatMap(({ answers }) => answers)
    .flatMap((answer) => stringOf(answer)?.replace(/^user_note: /, "") ?? []);

class PersonsWords implements Reader {
  sawSubAgent?: boolean;
  /** Events hold only what was typed. Items hold Codex's text too, and serve without events. */
  #fromItems = new Set<Said>();
  #hasEvents = false;
  #questions = new Set<unknown>();
  #turn: string | undefined;
  #inTurn = 0;

  constructor(private readonly words: Words) {}

  skips = (head: string) =>
    /"payload":\{"type":"(reasoning|token_count|custom_tool_call)/.test(head);

  read(record: Json): void {
    const payload = objectOf(record.payload);
    const item = objectOf(payload.item);
    if (record.type === "session_meta") {
      this.words.conversation ??= stringOf(payload.id);
      this.sawSubAgent ??= isSubAgents(payload);
    } else if (record.type === "compacted") this.#say(record, textsOf(payload.message), "summary");
    else if (payload.type === "task_started") {
      [this.#turn, this.#inTurn] = [stringOf(payload.turn_id), 0];
    } else if (payload.type === "user_message" || item.type === "UserMessage") {
      this.#hasEvents = true;
      this.#say(record, typedIn(payload.message ?? item.content));
    } else if (payload.type === "message" && payload.role === "user") {
      this.#fromItems.add(this.#say(record, typedIn(payload.content)));
    } else if (payload.name === "request_user_input") this.#questions.add(payload.call_id);
    else if (payload.type === "function_call_output" && this.#questions.delete(payload.call_id)) {
      this.#say(record, answersIn(payload.output));
    }
  }

  #say(record: Json, texts: string[], kind?: Said["kind"]): Said {
    // Not every version gives a message an id, but a fork keeps the ids of turns.
    const id = this.#turn && `${this.#turn}:${++this.#inTurn}`;
    const said = saidOf(texts, { time: record.timestamp, id }, kind);
    this.words.said.push(said);
    return said;
  }

  end(): void {
    const isPersons = (said: Said) => !(this.#hasEvents && this.#fromItems.has(said));
    this.words.said = this.sawSubAgent ? [] : this.words.said.filter(isPersons);
  }
}

/** Many other logs have a `type` and a `payload` too. */
const LINE_TYPES = new Set<unknown>([
  "session_meta",
  "turn_context",
  "response_item",
  "event_msg",
  "compacted",
]);

export const codex: Host = {
  name: "codex",
  title: "Codex",
  recognises: (record) => LINE_TYPES.has(record.type) && isObject(record.payload),
  history,
  words: (words) => new PersonsWords(words),
};
