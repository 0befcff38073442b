/** Copilot CLI's `events.jsonl`. Its events are turned back into Chat Completions messages. */

import { MalformedRecord } from "../../history/faults.js";
import { isObject, objectOf, objectsOf, saidOf } from "../../history/reader.js";
import { sizeOf, stringOf, textsOf } from "../../history/reader.js";
import type {
  Entry,
  TranscriptFormat,
  Json,
  Listener,
  Reader,
  Words,
} from "../../history/reader.js";
import { withoutInjected } from "../../history/injected.js";
import { entryOf, Teller } from "../../history/teller.js";

const isSubAgents = ({ agentId, data }: Json) => !!(agentId ?? objectOf(data).parentToolCallId);

function messageOf(type: string, data: Json): Json | undefined {
  switch (type) {
    case "user.message":
      return { role: "user", content: data.transformedContent ?? data.content };
    case "system.notification":
      return { role: "user", content: data.content };
    case "assistant.message": {
      const calls = objectsOf(data.toolRequests).map(({ toolCallId, name, arguments: input }) => ({
        id: toolCallId,
        type: "function",
        function: { name, arguments: stringOf(input) ?? JSON.stringify(input) },
      }));
      return { role: "assistant", content: data.content, ...(calls[0] && { tool_calls: calls }) };
    }
    case "tool.execution_complete": {
      const content = objectOf(data.result).content ?? objectOf(data.error).message ?? "";
      return { role: "tool", tool_call_id: data.toolCallId, content };
    }
    default:
      return undefined;
  }
}

function history(listener: Listener): Reader {
  const teller = new Teller(listener);
  /** The summary is made in the background, and what comes meanwhile is kept after it. */
  let meanwhile: Entry[] | undefined;
  return {
    read(record) {
      const { type, data } = record;
      if (typeof type !== "string" || !isObject(data)) {
        throw new MalformedRecord("no type or no data");
      }
      if (isSubAgents(record)) return;
      sizeOf(data);
      const message = messageOf(type, data);
      if (message) {
        const entry = entryOf(message);
        meanwhile?.push(entry);
        teller.add(entry, stringOf(data.model));
      } else if (type === "assistant.turn_start") teller.endReply();
      else if (type === "session.compaction_start") meanwhile = [];
      else if (type === "session.compaction_complete") {
        const summary = entryOf({ role: "user", content: data.summaryContent ?? "" });
        if (data.success === true) teller.compacted([summary, ...(meanwhile ?? [])]);
        meanwhile = undefined;
      }
    },
  };
}

const ANSWER = /^User (?:responded|selected): ([^]*)/;

function words(words: Words): Reader {
  const questions = new Set<unknown>();
  function typedIn(type: unknown, data: Json): unknown {
    const result = objectOf(data.result);
    switch (type) {
      case "user.message":
        // Skills, other agents and the autopilot each name themselves as the source.
        return (data.source ?? "user") === "user" && !data.isAutopilotContinuation && data.content;
      case "permission.completed":
        return result.kind === "denied-interactively-by-user" && result.feedback;
      case "tool.execution_complete":
        return questions.has(data.toolCallId) && ANSWER.exec(stringOf(result.content) ?? "")?.[1];
      default:
        return undefined;
    }
  }
  return {
    read(record) {
      if (isSubAgents(record)) return;
      const data = objectOf(record.data);
      const origin = { time: record.timestamp, id: record.id };
      if (record.type === "session.start") words.conversation = stringOf(data.sessionId);
      for (const { name, toolCallId } of objectsOf(data.toolRequests)) {
        if (name === "ask_user") questions.add(toolCallId);
      }
      words.said.push(
        record.type === "session.compaction_complete"
          ? saidOf(textsOf(data.summaryContent), origin, "summary")
          : saidOf(textsOf(typedIn(record.type, data)).map(withoutInjected), origin),
      );
    },
  };
}

export const copilot: TranscriptFormat = {
  name: "copilot",
  title: "Copilot CLI",
  recognises: ({ type, data }) =>
    /^(session|user|assistant)\.\w/.test(stringOf(type) ?? "") && isObject(data),
  history,
  words,
  // shouldertap cannot be installed in it.
  getsReminder: () => false,
};
