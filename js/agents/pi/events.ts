/** A pi session as events. Every branch is read, since the calls of an abandoned one did run. */

import { CHECK_TAG, type EventLog, timeOf, wordsIn } from "../../history/event-log.js";
import { objectOf, objectsOf, stringOf, textsOf } from "../../history/reader.js";
import type { Reader } from "../../history/reader.js";
import { pi } from "./transcript.js";

const NOT_RUN =
  /^(Tool execution was blocked|Skipped due to queued user message|Operation aborted$|Tool \S+ not found|Validation failed for tool)/;

export function events(log: EventLog): Reader {
  const track = log.track();
  return {
    read(record) {
      if (record.type === "session") log.cwd ??= stringOf(record.cwd);
      track.now = { time: timeOf(record.timestamp), cwd: log.cwd };
      const { role, content, stopReason, toolCallId, isError } = objectOf(record.message);
      const text = textsOf(content).join("\n");
      if (record.type === "compaction") track.compaction(record.id);
      else if (role === "user") track.prompt(wordsIn(pi, record));
      else if (role === "toolResult") {
        const failed = isError === true;
        const refused = failed && (text.startsWith(CHECK_TAG) || NOT_RUN.test(text));
        track.result(toolCallId, { output: text, failed, refused });
      } else if (role === "assistant") {
        track.reply(record.id, text);
        for (const { type, id, name, arguments: input } of objectsOf(content)) {
          if (type !== "toolCall" || typeof name !== "string") continue;
          track.call({ id: stringOf(id), name, input });
        }
        // pi runs no call of a reply that broke off.
        if (stopReason === "aborted" || stopReason === "error") track.settle({ refused: true });
        if (stopReason === "stop") track.stop();
        else track.interrupt();
      }
    },
  };
}
