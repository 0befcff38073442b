/** A Gemini CLI chat as events. */

import { type EventLog, folderOf, within, wordsIn } from "../../history/event-log.js";
import type { CallEnding, Track } from "../../history/event-log.js";
import { objectOf, objectsOf, stringOf, textsOf } from "../../history/reader.js";
import type { Json, Reader } from "../../history/reader.js";
import { partsOf } from "./parts.js";
import { Chat, gemini } from "./transcript.js";

const NOT_RUN =
  /^(Tool execution (blocked|denied|for .* (denied|requires))|Agent execution stopped by hook|Tool ".*" not found|params\b|\[Operation Cancelled\](?!.*(cancelled tool execution|during execution)))/;
/** Only the opening message to the model names the working folder. */
const WORKSPACE = /^<session_context>[^]*?(?:Workspace Directories:\W*?- |in the directory: )(.+)/;
const UNFINISHED = /^(Request cancelled|User cancelled|⚠️? +Response (truncated|stopped))/;

export const replyIn = (parts: Json[]) => textsOf(parts.filter((it) => !it.thought)).join("");

/** How a call ended, from its `functionResponse`. */
export function outcomeIn({ response }: Json): CallEnding {
  const { output, error } = objectOf(response);
  const refused = NOT_RUN.test(stringOf(error) ?? "");
  return { output: error ?? output, failed: error !== undefined, refused };
}

function tellCall({ id, name, args, status, result, timestamp }: Json, track: Track): void {
  if (typeof name !== "string") return;
  const { dir_path, directory } = name === "run_shell_command" ? objectOf(args) : ({} as Json);
  const cwd = within(track.now.cwd, dir_path ?? directory);
  track.call({ id: stringOf(id), name, input: args, cwd });
  const outcome = outcomeIn(objectOf(partsOf(result)[0]?.functionResponse));
  const hasExitCode =
    name === "run_shell_command" && /^Exit Code: [1-9]/m.test(stringOf(outcome.output) ?? "");
  outcome.failed ||= status !== "success" || hasExitCode;
  outcome.refused ||= status === "awaiting_approval" || (status === "cancelled" && !result);
  track.result(stringOf(id), outcome, stringOf(timestamp));
}

export function events(log: EventLog): Reader {
  let agent: string | undefined;
  let last: Json | undefined;
  /** The replies that a notice of an interruption or an error follows. */
  const unfinished = new Set<unknown>();

  function tell(message: Json, track: Track): void {
    const parts = partsOf(message.content);
    log.cwd ??= WORKSPACE.exec(textsOf(parts)[0] ?? "")?.[1];
    track.now = { time: stringOf(message.timestamp), cwd: log.cwd };
    if (message.type === "user") return void track.prompt(wordsIn(gemini, message));
    track.reply(message.id, replyIn(parts));
    for (const call of objectsOf(message.toolCalls)) tellCall(call, track);
    if (unfinished.has(message.id)) track.interrupt();
  }

  const chat = new Chat((steps, id = "") => {
    const track = log.track(agent);
    for (const step of steps) {
      if ("kept" in step) track.compaction(step.kept[0]?.id);
      else tell(step.message, track);
    }
    const folder = id.replace(/[^\w-]/g, "_");
    if (id) log.subAgents = (name) => ({ folder: folderOf(name) + folder, files: /\.jsonl?$/ });
  });

  return {
    read(record) {
      if (record.kind === "subagent") agent = stringOf(record.sessionId);
      for (const message of objectsOf(record.messages ?? [record])) {
        const { type, content } = message;
        if (type === "gemini" || type === "user") last = message;
        else if (type === "error" || UNFINISHED.test(stringOf(content) ?? ""))
          unfinished.add(last?.id);
      }
      // The calls that the person went back past did run.
      if (!("$rewindTo" in record)) chat.read({ ...record, kind: undefined });
    },
    end: () => chat.end(),
  };
}
