/** pi sessions: a tree of entries, of which the live branch is read. */

import { MalformedRecord } from "../../history/faults.js";
import { isObject, objectOf, saidOf, stringOf, textsOf } from "../../history/reader.js";
import type {
  Entry,
  TranscriptFormat,
  Json,
  Listener,
  Reader,
  Said,
  Words,
} from "../../history/reader.js";
import { withoutInjected } from "../../history/injected.js";
import { entryOf, kindOf, Teller } from "../../history/teller.js";
import { Tree } from "../../history/tree.js";

/** What an entry adds to the model's context. */
function messagesOf({ type, message, summary, content, customType, systemMessage }: Json): Json[] {
  switch (type) {
    case "message":
      if (!isObject(message) || !kindOf(message))
        throw new MalformedRecord("not a message with a known role");
      return [message];
    case "compaction":
      return [systemMessage, { role: "compactionSummary", summary }].filter(isObject);
    case "branch_summary":
      return [{ role: "branchSummary", summary }];
    case "custom_message":
      return [{ role: "custom", customType, content }];
    default:
      return [];
  }
}

function history(listener: Listener): Reader {
  const tree = new Tree<{ record: Json; entries: Entry[] }>();
  return {
    read(record) {
      if (typeof record.type !== "string") throw new MalformedRecord("no type");
      tree.add(record.id, record.parentId, { record, entries: messagesOf(record).map(entryOf) });
    },
    end() {
      const teller = new Teller(listener);
      const branch = tree.liveBranch();
      branch.forEach(({ record, entries }, at) => {
        if (record.type !== "compaction") {
          for (const entry of entries) teller.add(entry, stringOf(entry.message.model));
          return teller.endReply();
        }
        const first = branch.findIndex((it) => it.record.id === record.firstKeptEntryId);
        const kept = branch
          .slice(first < 0 ? at : first, at)
          .flatMap((it) => (it.record.type === "compaction" ? [] : it.entries))
          .filter(({ message }) => message.role !== "system");
        teller.compacted([...entries, ...kept]);
      });
    },
  };
}

function saidIn(record: Json): Said[] {
  const { type, timestamp, id } = record;
  const { role, content } = objectOf(record.message);
  // An entry's id has eight digits, too few to tell it from those of other sessions.
  const origin = { time: timestamp, id: stringOf(id) && `${id}@${stringOf(timestamp) ?? ""}` };
  if (type === "compaction") return [saidOf(textsOf(record.summary), origin, "summary")];
  return role === "user" ? [saidOf(textsOf(content).map(withoutInjected), origin)] : [];
}

function words(words: Words): Reader {
  const tree = new Tree<Said[]>();
  return {
    read(record) {
      if (record.type === "session") words.conversation = stringOf(record.id);
      else tree.add(record.id, record.parentId, saidIn(record));
    },
    end: () => void (words.said = tree.liveBranch().flat()),
  };
}

export const pi: TranscriptFormat = {
  name: "pi",
  title: "pi",
  recognises: (record) =>
    (record.type === "session" && typeof record.id === "string") ||
    (record.type === "message" && "parentId" in record && isObject(record.message)),
  history,
  words,
};
