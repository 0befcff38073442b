import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { within } from "../../history/event-log.js";
import type { AgentEvent } from "../../history/events.js";
import { objectOf, objectsOf } from "../../history/reader.js";
import { launchOf } from "../../runtime/hints/screen.js";
import {
  call,
  type Payload,
  prompt,
  type Protocol,
  result,
  step,
  stop,
  unique,
} from "../../runtime/hooks/protocol.js";
import { lineStart, placesOf, readEnd, recordAt } from "../../runtime/hooks/transcript.js";
import { changedAt } from "../../runtime/state-files.js";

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

/** The conversation's own transcript and those of its sub-agents, the last written first. */
function transcriptsOf({ transcript_path: main, session_id }: Payload): string[] {
  if (!main) return [];
  const folder = join(dirname(main), session_id.replace(/[^\w-]/g, "_"));
  const others = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return [main, ...others].sort((one, other) => changedAt(other) - changedAt(one));
}

/** The hook names neither the reply nor the sub-agent, so a transcript that ends in the call must. */
function originOf(payload: Payload) {
  const { command, dir_path } = objectOf(payload.tool_input);
  const cwd = within(payload.cwd, payload.tool_name === "run_shell_command" && dir_path);
  for (const path of transcriptsOf(payload)) {
    const { bytes } = readEnd(path, 0);
    const at = bytes.lastIndexOf(REPLY);
    const reply = at < 0 ? undefined : recordAt(bytes, at);
    const hasMadeIt = objectsOf(reply?.toolCalls).some(
      ({ name, args }) => name === payload.tool_name && objectOf(args).command === command,
    );
    const agent = path === payload.transcript_path ? undefined : basename(path);
    if (hasMadeIt) return { reply: String(reply?.id), cwd, agent };
  }
  // With no sign of the reply, a shared name could pause the retry for ever.
  return { reply: unique(), cwd };
}

/** A rewind names the first message that it drops. */
const undone = (bytes: Buffer) =>
  placesOf('{"$rewindTo":', bytes).map((at): [number, number] => {
    const first = bytes.indexOf(`"id":${JSON.stringify(recordAt(bytes, at)?.$rewindTo)}`);
    return [Math.max(first, 0), at];
  });

/** Only the command line tells. With no terminal, Gemini CLI answers one prompt and ends. */
function hasScreen(): boolean {
  const launch = launchOf(/(^|\/)gemini(\.js)?$|\/gemini-cli\//);
  if (!launch) return true;
  return launch.hasTerminal && !launch.args.some((arg) => /^(-p|--prompt)(=|$)/.test(arg));
}

export const protocol: Protocol = {
  hasScreen,
  listTool: "write_todos",
  undone,
  escapesTags: true,
  // A resumed conversation may get a new id, but it keeps its file.
  conversation: (payload) => basename(payload.transcript_path || payload.session_id),
  refuse: (reason) => ({ decision: "deny", reason }),
  watch(payload) {
    switch (payload.hook_event_name) {
      case "BeforeTool": {
        const { reply, ...where } = originOf(payload);
        return { ...call(payload, reply), ...where };
      }
      case "AfterTool": {
        const { cwd, agent } = originOf(payload);
        const failed = Boolean(objectOf(payload.tool_response).error);
        return { ...result(payload, undefined, failed), cwd, agent };
      }
      case "BeforeAgent":
        return prompt(payload);
      case "AfterAgent":
        return stop(payload.prompt_response);
    }
  },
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
