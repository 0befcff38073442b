import { basename } from "node:path";
import type { AgentEvent } from "../../history/events.js";
import {
  type Payload,
  prompt,
  type Protocol,
  result,
  step,
  stop,
} from "../../runtime/hooks/protocol.js";
import { lineStart, placesOf, readEnd, recordAt } from "../../runtime/hooks/transcript.js";
import { hasScreen } from "./screen.js";

const REPLY = '"type":"gemini"';
/** No hook tells of a compaction. In the transcript, this made-up reply follows the summary. */
const AFTER_SUMMARY = '"content":[{"text":"Got it. Thanks for the additional context!"}]';

function look(payload: Payload, readFrom: number) {
  const { bytes, start } = readEnd(payload.transcript_path, readFrom);
  const [replyAt, summaryEnd] = [bytes.lastIndexOf(REPLY), bytes.lastIndexOf(AFTER_SUMMARY)];
  const summary = summaryEnd < 0 ? undefined : recordAt(bytes, lineStart(bytes, summaryEnd) - 2);
  // The summary is logged again, under a new id, whenever the history is rewritten.
  const compactions: AgentEvent[] = summary
    ? [{ type: "compaction", id: JSON.stringify(summary.content) }]
    : [];
  return {
    reply: replyAt < 0 ? undefined : recordAt(bytes, replyAt),
    compactions,
    readFrom: start + (replyAt < 0 ? 0 : lineStart(bytes, replyAt)),
  };
}

/** A rewind names the first message that it drops. */
const undone = (bytes: Buffer) =>
  placesOf('{"$rewindTo":', bytes).map((at): [number, number] => {
    const first = bytes.indexOf(`"id":${JSON.stringify(recordAt(bytes, at)?.$rewindTo)}`);
    return [Math.max(first, 0), at];
  });

export const protocol: Protocol = {
  hasScreen,
  listTool: "write_todos",
  undone,
  escapesTags: true,
  // A resumed conversation may get a new id, but it keeps its file.
  conversation: (payload) => basename(payload.transcript_path || payload.session_id),
  read(payload, from) {
    switch (payload.hook_event_name) {
      case "AfterTool": {
        const { reply, compactions, readFrom } = look(payload, from);
        // Nothing marks a sub-agent's call, except that the main agent did not make it.
        const made = reply?.toolCalls as { name?: string }[] | undefined;
        if (made?.every(({ name }) => name !== payload.tool_name)) return undefined;
        const { llmContent, error } = Object(payload.tool_response);
        const ended = result(payload, llmContent, Boolean(error));
        const next: AgentEvent = made ? { type: "step", id: String(reply?.id) } : step();
        return { events: [...compactions, ended, next], readFrom };
      }
      case "BeforeAgent": {
        const { compactions, readFrom } = look(payload, from);
        return { events: [...compactions, prompt(payload), step()], readFrom };
      }
      case "AfterAgent":
        return { events: [stop(payload.prompt_response)] };
    }
  },
};
