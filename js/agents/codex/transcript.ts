/** Codex rollouts: OpenAI Responses items, each wrapped in a `response_item` line. */

import { MalformedRecord } from "../../history/faults.js";
import { isObject, objectOf, objectsOf, parseObject, saidOf } from "../../history/reader.js";
import { stringOf, textsOf } from "../../history/reader.js";
import type {
  TranscriptFormat,
  Json,
  Listener,
  Reader,
  Said,
  Words,
} from "../../history/reader.js";
import { withoutInjected } from "../../history/injected.js";
import { entryOf, Teller } from "../../history/teller.js";

/** A fork may go on with a copy of its parent's `session_meta`, so only the first counts. */
const isSubAgents = (sessionMeta: Json) => "subagent" in objectOf(sessionMeta.source);

const isBareHeader = (record: Json) =>
  typeof record.id === "string" &&
  typeof record.timestamp === "string" &&
  Object.keys(record).every((key) =>
    /^(id|timestamp|instructions|git|cwd|originator|cli_version)$/.test(key),
  );

/** Until September 2025 a rollout was a header and bare items, with marks of state between them. */
function wrapping(reader: Reader): Reader {
  const read = reader.read.bind(reader);
  let isBare: boolean | undefined;
  /** Only the header has a time. */
  let began: unknown;
  reader.read = (record) => {
    isBare ??= !("payload" in record);
    if (!isBare || "payload" in record) read(record);
    else if (isBareHeader(record)) read({ type: "session_meta", payload: record });
    else if (!("record_type" in record)) {
      read({ type: "response_item", payload: record, timestamp: record.timestamp ?? began });
    }
    if (isBare) began ??= record.timestamp;
  };
  return reader;
}

/** Older versions recorded only the summary. */
function keptBy({ replacement_history, message }: Json): Json[] {
  if (Array.isArray(replacement_history)) return objectsOf(replacement_history);
  const text = stringOf(message) ?? "";
  return [{ type: "message", role: "user", content: [{ type: "input_text", text }] }];
}

function history(listener: Listener): Reader {
  let requests = 0;
  /** For each of the person's turns, the requests before it. */
  const turns: number[] = [];
  const teller = new Teller({
    request(model) {
      requests++;
      listener.request(model);
    },
    message(entry) {
      if (entry.kind === "prompt" && turns.at(-1) !== requests) turns.push(requests);
      listener.message(entry);
    },
    compaction: () => listener.compaction(),
  });
  let model: string | undefined;
  return {
    read({ type, payload, metadata }) {
      if (typeof type !== "string" || !isObject(payload)) {
        throw new MalformedRecord("no type or no payload");
      }
      if (type === "session_meta") this.sawSubAgent ??= isSubAgents(payload);
      if (this.sawSubAgent) return;
      if (type === "turn_context") model = stringOf(payload.model);
      if (payload.type === "thread_rolled_back" && Number(payload.num_turns) > 0) {
        const [kept = requests] = turns.splice(-Number(payload.num_turns));
        listener.rewind?.(requests - kept);
      }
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
const EDITOR_ALONE = /^# Context from my IDE setup:[^]*/;
/** Text that Codex files as the person's, as for `/review`, `/init` or an accepted plan. */
const NOTICE =
  /^(# AGENTS\.md instructions|Another language model started to solve this problem|Review the (current code changes \(staged|code changes (against the base branch|introduced by commit) )|Generate a file named AGENTS\.md that serves as|Implement the plan\.$|Warning: apply_patch was requested via)/;

const typedIn = (content: unknown) =>
  textsOf(content).map((text) =>
    NOTICE.test(text)
      ? ""
      : withoutInjected(text.split(REQUEST).at(-1) ?? "").replace(EDITOR_ALONE, ""),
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
  /** During a review, Codex writes the messages to the reviewer. */
  #inReview = false;

  constructor(private readonly words: Words) {}

  skips = (head: string) =>
    /"payload":\{"type":"(reasoning|token_count|custom_tool_call)/.test(head);

  read(record: Json): void {
    const payload = objectOf(record.payload);
    const item = objectOf(payload.item);
    const kind = stringOf(item.type ?? payload.type) ?? "";
    if (record.type === "session_meta") {
      this.words.conversation ??= stringOf(payload.id);
      this.sawSubAgent ??= isSubAgents(payload);
    } else if (record.type === "compacted") this.#say(record, textsOf(payload.message), "summary");
    else if (/^entered_?review_?mode$/i.test(kind)) {
      this.#inReview = true;
      const own = stringOf(objectOf(payload.target ?? item.target).instructions);
      if (own) this.#say(record, [own]);
    } else if (/^(exited_?review_?mode|turn_aborted|task_complete)$/i.test(kind))
      this.#inReview = false;
    else if (this.#inReview) return;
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

export const codex: TranscriptFormat = {
  name: "codex",
  title: "Codex",
  recognises: (record) =>
    (LINE_TYPES.has(record.type) && isObject(record.payload)) ||
    isBareHeader(record) ||
    record.record_type === "state",
  history: (listener) => wrapping(history(listener)),
  words: (words) => wrapping(new PersonsWords(words)),
};
