/** A Qwen Code chat as events. Every branch is read, since the calls of an abandoned one did run. */

import { type EventLog, folderOf, within, wordsIn } from "../../history/event-log.js";
import { isObject, objectOf, stringOf } from "../../history/reader.js";
import type { Json, Reader } from "../../history/reader.js";
import { outcomeIn, replyIn } from "../gemini/events.js";
import { partsOf } from "../gemini/parts.js";
import { qwen } from "./transcript.js";

const NOT_RUN = new Set<unknown>([
  "execution_denied",
  "tool_not_registered",
  "invalid_tool_params",
]);

export function events(log: EventLog): Reader {
  /** A slash command, whose expansion is the next user message. */
  let command: Json[] = [];
  return {
    read(record) {
      const { type, uuid, sessionId, isSidechain, agentId } = record;
      const cwd = stringOf(record.cwd);
      log.cwd ??= cwd;
      if (isSidechain !== true && typeof sessionId === "string") {
        const folder = `../subagents/${sessionId.replace(/[^\w-]/g, "_")}`;
        log.subAgents = (name) => ({ folder: folderOf(name) + folder, files: /^agent-.*\.jsonl$/ });
      }
      const track = log.track(
        isSidechain === true ? (stringOf(agentId) ?? "sub-agent") : undefined,
      );
      track.now = { time: stringOf(record.timestamp), cwd, branch: stringOf(record.gitBranch) };
      const parts = partsOf(objectOf(record.message).parts);
      const { compressedHistory, sentToModel, uiEvent } = objectOf(record.systemPayload);

      if (type === "assistant") {
        // A sub-agent's reply takes several records.
        track.reply(isSidechain === true ? undefined : uuid, replyIn(parts));
        for (const { id, name, args } of parts.map((part) => objectOf(part.functionCall))) {
          if (typeof name !== "string") continue;
          const folder = name === "run_shell_command" && objectOf(args).directory;
          track.call({ id: stringOf(id), name, input: args, cwd: within(cwd, folder) });
        }
      } else if (type === "tool_result") {
        const { errorType, executionStatus } = objectOf(record.toolCallResult);
        for (const response of parts.map((part) => part.functionResponse).filter(isObject)) {
          const outcome = outcomeIn(response);
          if (executionStatus) outcome.refused = executionStatus === "not_started";
          outcome.refused ||= NOT_RUN.has(errorType);
          track.result(response.id, outcome);
        }
      } else if (type === "user") track.prompt(wordsIn(qwen, ...command.splice(0), record));
      else if (compressedHistory) track.compaction(uuid);
      else if (sentToModel === true) {
        command = [record];
        track.prompt(wordsIn(qwen, record));
      } else if (objectOf(uiEvent)["event.name"] === "qwen-code.api_cancel") track.interrupt();
    },
  };
}
