/** A Claude Code session as events. */

import { type EventLog, isTaskTool, type Track, wordsIn } from "../../history/event-log.js";
import { isObject, objectOf, objectsOf, stringOf, textsOf } from "../../history/reader.js";
import type { Json, Reader } from "../../history/reader.js";
import { claudeCode } from "./transcript.js";

/** Older versions mark a call that did not run only by the wording of its result. */
const NOT_RUN =
  /^(<tool_use_error>)?(Error: )?(The user doesn't want to|\[Request interrupted by user|Permission (to use|for this)|Claude requested permissions|This (Bash )?command (requires approval|contains multiple operations)|(Hook )?PreToolUse:|\w+ operation blocked by hook|Blocked\b|Sibling tool call errored|Cancelled: |InputValidationError|No such tool available)/;
const INTERRUPTION = "[Request interrupted by user";
const CUT_SHORT = new Set<unknown>([
  "tool_use",
  "max_tokens",
  "pause_turn",
  "refusal",
  "model_context_window_exceeded",
]);

class Events implements Reader {
  #seen = new Set<unknown>();
  /** The sub-agent of each line, where lines name only their parent. */
  #chains = new Map<unknown, string>();
  /** Commands that printed something. Interrupting one is recorded like refusing it. */
  #begun = new Set<unknown>();

  constructor(private readonly log: EventLog) {
    log.subAgents = (name) => ({
      folder: `${name.replace(/\.jsonl$/, "")}/subagents`,
      // Claude Code's own summariser and suggester repeat the conversation, and run nothing.
      files: /^agent-(?!acompact-|aprompt_suggestion-).*\.jsonl$/,
    });
  }

  skips = (head: string) =>
    /"data":\{"type":"hook_progress"|^\{"type":"(file-history-snapshot|api-request)/.test(head);

  read(record: Json): void {
    this.log.cwd ??= stringOf(record.cwd);
    const data = objectOf(record.data);
    if (data.type === "bash_progress") this.#begun.add(record.parentToolUseID);
    else if (data.type === "agent_progress") {
      // Some versions copy a sub-agent's lines into its parent's file.
      const agentId = data.agentId ?? record.parentToolUseID;
      this.#readLine({ ...record, ...objectOf(data.message), isSidechain: true, agentId });
    } else this.#readLine(record);
  }

  #agentOf({ isSidechain, agentId, uuid, parentUuid, parent_tool_use_id }: Json) {
    if (isSidechain !== true) return stringOf(parent_tool_use_id);
    const agent =
      stringOf(agentId) ?? this.#chains.get(parentUuid) ?? stringOf(uuid) ?? "sub-agent";
    this.#chains.set(uuid, agent);
    return agent;
  }

  #readLine(record: Json): void {
    const { type, subtype, uuid, timestamp, cwd, gitBranch } = record;
    if (uuid !== undefined && this.#seen.has(uuid)) return;
    this.#seen.add(uuid);
    const track = this.log.track(this.#agentOf(record));
    const branch = gitBranch === "HEAD" ? undefined : stringOf(gitBranch) || undefined;
    track.now = { time: stringOf(timestamp), cwd: stringOf(cwd) ?? track.now.cwd, branch };
    if (type === "assistant") readReply(record, track);
    else if (type === "user") this.#readAnswer(record, track);
    else if (subtype === "compact_boundary") track.compaction(uuid);
    else if (subtype === "stop_hook_summary") track.stop(true);
    else if (subtype === "turn_duration") track.stop();
    else if (objectOf(record.attachment).type === "queued_command") {
      track.prompt(wordsIn(claudeCode, record));
    }
  }

  #readAnswer(record: Json, track: Track): void {
    const { content } = objectOf(record.message);
    const results = objectsOf(content).filter(({ type }) => type === "tool_result");
    for (const result of results) this.#readResult(result, record, track);
    if (results.length > 0) return;
    if (textsOf(content).some((text) => text.startsWith(INTERRUPTION))) track.interrupt();
    track.prompt(wordsIn(claudeCode, record));
  }

  #readResult({ tool_use_id: id, content, is_error }: Json, record: Json, track: Track): void {
    const text = textsOf(content).join("\n");
    const at = track.open.findIndex((call) => call.id === id);
    const call = track.open[at];
    if (!call) return;
    // A `cd` or a switch of branch holds for the later calls of the same reply.
    const { cwd, branch } = track.now;
    for (const later of track.open.slice(at + 1)) Object.assign(later, { cwd, branch });
    const failed = is_error === true;
    const isDenied = "toolDenialKind" in record || NOT_RUN.test(text);
    const hasData = isTaskTool(call.name) && isObject(record.toolUseResult);
    const output = hasData ? record.toolUseResult : text;
    track.result(id, { output, failed, refused: failed && isDenied && !this.#begun.has(id) });
  }
}

function readReply({ message, isApiErrorMessage }: Json, track: Track): void {
  const { id, model, content, stop_reason } = objectOf(message);
  // Claude Code writes API errors and limits as replies that no model made.
  if (model === "<synthetic>" || isApiErrorMessage === true) return track.interrupt();
  track.reply(id, textsOf(content).join("\n"));
  if (CUT_SHORT.has(stop_reason)) track.interrupt();
  for (const { type, id, name, input } of objectsOf(content)) {
    if (type !== "tool_use" || typeof name !== "string") continue;
    track.call({ id: stringOf(id), name, input });
  }
}

export const events = (log: EventLog): Reader => new Events(log);
