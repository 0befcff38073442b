/** Qwen Code chats: Gemini's contents in a tree of records, of which the live branch is read. */

import { MalformedRecord } from "../../history/faults.js";
import { partsOf, typedIn } from "../gemini/parts.js";
import { isObject, objectOf, objectsOf, saidOf } from "../../history/reader.js";
import { stringOf, textsOf } from "../../history/reader.js";
import type {
  Entry,
  TranscriptFormat,
  Json,
  Listener,
  Reader,
  Said,
  Words,
} from "../../history/reader.js";
import { withoutCommand } from "../../history/injected.js";
import { entryOf, Teller } from "../../history/teller.js";
import { Tree } from "../../history/tree.js";

const keptBy = (record: Json) => objectsOf(objectOf(record.systemPayload).compressedHistory);

function history(listener: Listener): Reader {
  const tree = new Tree<{ kept: Entry[]; entry: Entry | undefined; model: unknown }>();
  return {
    read(record) {
      if (typeof record.type !== "string") throw new MalformedRecord("no type");
      if (record.isSidechain === true) return void (this.sawSubAgent = true);
      const { message, model } = record;
      const entry = record.type !== "system" && isObject(message) ? entryOf(message) : undefined;
      tree.add(record.uuid, record.parentUuid, { kept: keptBy(record).map(entryOf), entry, model });
    },
    end() {
      const teller = new Teller(listener);
      for (const { kept, entry, model } of tree.liveBranch()) {
        if (kept.length > 0) teller.compacted(kept);
        else if (entry) teller.add(entry, stringOf(model));
      }
    },
  };
}

const isPersons = ({ type, subtype, provenance = "real_user" }: Json) =>
  type === "user" &&
  provenance === "real_user" &&
  (subtype === undefined || subtype === "mid_turn_user_message");

function typedTexts(record: Json): string[] {
  const { phase, rawCommand, displayText } = objectOf(record.systemPayload);
  if (isPersons(record)) return typedIn(partsOf(displayText ?? objectOf(record.message).parts));
  if (phase === "invocation") return textsOf(rawCommand).map(withoutCommand);
  const { type, answers } = objectOf(objectOf(record.toolCallResult).resultDisplay);
  if (type !== "ask_user_question_answers") return [];
  return objectsOf(answers).flatMap(({ answer }) => stringOf(answer) ?? []);
}

function words(words: Words): Reader {
  const tree = new Tree<Said>();
  /** A command was sent to the model, so the next user message is what it expands to. */
  let expectsExpansion = false;
  return {
    read(record) {
      if (record.isSidechain === true) return;
      words.conversation = stringOf(record.sessionId) ?? words.conversation;
      const origin = { time: record.timestamp, id: record.uuid };
      const [summary] = keptBy(record);
      const isExpansion = expectsExpansion && record.type === "user";
      if (record.type === "user") expectsExpansion = false;
      expectsExpansion ||= objectOf(record.systemPayload).sentToModel === true;
      const said = summary
        ? saidOf(textsOf(summary.parts), origin, "summary")
        : saidOf(isExpansion ? [] : typedTexts(record), origin);
      tree.add(record.uuid, record.parentUuid, said);
    },
    end: () => void (words.said = tree.liveBranch()),
  };
}

export const qwen: TranscriptFormat = {
  name: "qwen",
  title: "Qwen Code",
  recognises: (record) =>
    "uuid" in record && ("systemPayload" in record || "parts" in objectOf(record.message)),
  history,
  words,
  // Within a turn Qwen Code reminds by itself. A lone message after a compaction is its summary.
  getsReminder: ({ latest }) => latest.length > 1 && latest.at(-1)?.kind === "prompt",
};
