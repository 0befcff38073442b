/** opencode's export, `{ info, messages }`. Messages may also follow it as records of their own. */

import { modelMessagesOf } from "../../history/ai-sdk.js";
import { MalformedRecord } from "../../history/faults.js";
import { isObject, objectOf, objectsOf, saidOf } from "../../history/reader.js";
import { stringOf, textsOf } from "../../history/reader.js";
import type {
  Entry,
  TranscriptFormat,
  Json,
  Listener,
  Reader,
  Words,
} from "../../history/reader.js";
import { Recent } from "../../history/recent.js";
import { entryOf, Teller } from "../../history/teller.js";
import { ownWords } from "./own-words.js";

/** A message of version 2 in the form of version 1, where a compaction is two messages. */
function asVersion1(message: Json): Json[] {
  const { id, time, type, text, summary, status, model, content, finish, error } = message;
  const from = (role: string, parts: Json[], more?: Json) => ({
    info: { id, time, role, ...more },
    parts,
  });
  switch (type) {
    case "user":
    case "synthetic":
      return [from("user", [{ type: "text", text, synthetic: type === "synthetic" }])];
    case "assistant":
      return [
        from(type, objectsOf(content).map(asPart), { modelID: objectOf(model).id, finish, error }),
      ];
    case "compaction":
      if (status !== "completed") return [];
      return [
        from("user", [{ type }]),
        from("assistant", [{ type: "text", text: summary }], { summary: true }),
      ];
    default:
      return [];
  }
}

function asPart(item: Json): Json {
  if (item.type !== "tool") return item;
  const state = objectOf(item.state);
  const [output, error] = [textsOf(state.content).join("\n"), objectOf(state.error).message];
  const { ran: start, completed: end } = objectOf(item.time);
  return {
    type: "tool",
    tool: item.name,
    callID: item.id,
    state: { ...state, output, error, time: { start, end } },
  };
}

const isVersion2 = ({ type }: Json) => typeof type === "string";

/** Gives each message of a main agent's session to `onMessage`. */
export function session(
  onMessage: (info: Json, parts: Json[]) => void,
  onId?: (id: unknown) => void,
) {
  const reader: Reader = {
    read(record) {
      if (!isObject(record.info) && !isVersion2(record)) throw new MalformedRecord("no info");
      if ("messages" in record) {
        onId?.(objectOf(record.info).id);
        reader.sawSubAgent = typeof objectOf(record.info).parentID === "string";
      }
      if (reader.sawSubAgent) return;
      const messages = objectsOf(record.messages ?? [record]);
      for (const { info, parts } of messages.flatMap((it) =>
        isVersion2(it) ? asVersion1(it) : [it],
      )) {
        onMessage(objectOf(info), objectsOf(parts));
      }
    },
  };
  return reader;
}

/** opencode makes a `UIMessage` of each message, and has the AI SDK convert that. */
function uiPartsOf(part: Json): Json[] {
  const { type, text, ignored, tool, callID } = part;
  if (type === "compaction") return [{ type: "text", text: "What did we do so far?" }];
  if (type === "text" || type === "reasoning") return ignored ? [] : [{ type, text }];
  if (type !== "tool") return type === "step-start" ? [{ type }] : [];
  const { status, input, output, error } = objectOf(part.state);
  const state = status === "completed" ? "output-available" : "output-error";
  const errorText = error ?? "[Tool execution was interrupted]";
  return [
    { type: "dynamic-tool", toolName: tool, toolCallId: callID, state, input, output, errorText },
  ];
}

/** On a user message, `summary` is something else: the files that changed. */
const isSummary = (info: Json) => info.summary === true;

function history(listener: Listener): Reader {
  const teller = new Teller(listener);
  const recent = new Recent<Entry>();
  let question: { entries: Entry[]; kept: Entry[] } = { entries: [], kept: [] };
  return session((info, parts) => {
    const entries = modelMessagesOf(info.role, parts.flatMap(uiPartsOf)).map(entryOf);
    const compaction = parts.find(({ type }) => type === "compaction");
    if (compaction) question = { entries, kept: recent.from(compaction.tail_start_id) };
    else if (isSummary(info)) {
      if (!info.error) teller.compacted([...question.entries, ...entries, ...question.kept]);
    } else {
      for (const entry of entries) {
        recent.add(info.id, entry);
        teller.add(entry, stringOf(info.modelID));
        teller.endReply();
      }
    }
  });
}

const REFUSAL = /^(?:Error: )?The user rejected permission .*? with the following feedback: ([^]*)/;

function answersIn({ tool, state }: Json): string[] {
  const { error, metadata } = objectOf(state);
  const reason = REFUSAL.exec(stringOf(error) ?? "")?.[1];
  const answers = tool === "question" ? [objectOf(metadata).answers].flat(2) : [];
  return [reason, ...answers].flatMap((it) => stringOf(it) ?? []);
}

function words(words: Words): Reader {
  return session(
    (info, parts) => {
      const origin = { time: objectOf(info.time).created, id: info.id };
      const texts = textsOf(
        parts.filter((it) => it.type === "text" && !it.synthetic && !it.ignored),
      );
      if (isSummary(info)) words.said.push(saidOf(texts, origin, "summary"));
      else if (info.role === "user") words.said.push(saidOf(texts.map(ownWords), origin));
      else words.said.push(saidOf(parts.flatMap(answersIn), origin));
    },
    (id) => (words.conversation = stringOf(id)),
  );
}

export const opencode: TranscriptFormat = {
  name: "opencode",
  title: "opencode",
  recognises: ({ info, messages, parts }) => isObject(info) && Array.isArray(messages ?? parts),
  timeOf: ({ info }) => Object(Object(info).time).created,
  history,
  words,
};
