import { basename } from "node:path";
import { callsIn } from "../../runtime/hooks/calls.js";
import { type Payload, type Protocol, unique } from "../../runtime/hooks/protocol.js";
import { lineStart, readEnd, recordAt } from "../../runtime/hooks/transcript.js";

const REPLY = '"type":"gemini"';
/** No hook tells of a compaction. In the transcript, this made-up reply follows the summary. */
const AFTER_SUMMARY = '"content":[{"text":"Got it. Thanks for the additional context!"}]';

function look(payload: Payload, readFrom: number) {
  const { bytes, start } = readEnd(payload.transcript_path, readFrom);
  const [replyAt, summaryEnd] = [bytes.lastIndexOf(REPLY), bytes.lastIndexOf(AFTER_SUMMARY)];
  const summary = summaryEnd < 0 ? undefined : recordAt(bytes, lineStart(bytes, summaryEnd) - 2);
  return {
    reply: replyAt < 0 ? undefined : recordAt(bytes, replyAt),
    // The summary is logged again, under a new id, whenever the history is rewritten.
    compaction: summary && JSON.stringify(summary.content),
    readFrom: start + (replyAt < 0 ? 0 : lineStart(bytes, replyAt)),
  };
}

export const protocol: Protocol = {
  listTool: "write_todos",
  escapesTags: true,
  // A resumed conversation may get a new id, but it keeps its file.
  conversation: (payload) => basename(payload.transcript_path || payload.session_id),
  read(payload, readFrom) {
    switch (payload.hook_event_name) {
      case "AfterTool": {
        const { reply, ...seen } = look(payload, readFrom);
        // Nothing marks a sub-agent's call, except that the main agent did not make it.
        const made = reply?.toolCalls as { name?: string }[] | undefined;
        if (made?.every(({ name }) => name !== payload.tool_name)) return undefined;
        const { llmContent, error } = Object(payload.tool_response);
        const calls = callsIn(payload, llmContent, Boolean(error));
        return { ...seen, calls, request: made ? String(reply?.id) : unique() };
      }
      case "BeforeAgent": {
        const { compaction, readFrom: next } = look(payload, readFrom);
        return { compaction, readFrom: next, request: unique(), prompt: payload.prompt ?? "" };
      }
      case "AfterAgent":
        return { stop: payload.prompt_response ?? "" };
    }
  },
};
