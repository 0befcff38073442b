// Checks on pi's calls, and what sends pi on when it stops.
import { randomUUID } from "node:crypto";
import { textsOf } from "../../../history/reader.js";
import { Checks, joined } from "../../../runtime/in-process/checks.js";
import { guarded } from "../../../runtime/in-process/guard.js";
import { continuationOf } from "../../../runtime/in-process/session.js";
import { checksNotice } from "../../../runtime/notices.js";
import type { Pi, PiContext } from "./api.js";
import { messagesOf } from "./reminders.js";

const CONTINUATION = "shouldertap";

const checks = new Checks<PiContext>("pi", ({ cwd, sessionManager }) => ({
  conversation: sessionManager.getSessionId(),
  folder: cwd,
}));

export function addChecks(pi: Pi): void {
  let reply = randomUUID();
  /** The result of a call from inside a script goes to the script, so its note waits for that. */
  const waiting = new Map<string, string>();
  // What pi calls a turn is one reply and its calls.
  pi.on("turn_start", () => {
    reply = randomUUID();
    waiting.clear();
  });
  pi.on("input", async ({ source }, context) => {
    if (source !== "extension") await checks.prompt(context);
  });
  pi.on("tool_call", async ({ toolCallId: id, toolName: name, input }, context) => {
    const reason = await checks.pause(context, { id, name, input }, reply);
    return reason ? { block: true, reason } : undefined;
  });
  pi.on(
    "tool_result",
    guarded("pi", async (event, context) => {
      const { toolCallId: id, toolName: name, parentToolCallId: parent, input, isError } = event;
      const note = await checks.note(context, { id, name, input, failed: isError });
      const text = (waiting.get(id) ?? "") + (note ?? "");
      if (!text) return undefined;
      if (parent) return void waiting.set(parent, (waiting.get(parent) ?? "") + text);
      // pi drops the structured content unless it is given back.
      const { content, structuredContent } = event;
      return { content: [...content, { type: "text", text }], structuredContent };
    }),
  );
  pi.on(
    "agent_settled",
    guarded("pi", async (_, { cwd, hasUI, ui }) => {
      const notice = await checksNotice({ host: "pi", folder: cwd, hasScreen: hasUI });
      if (notice) ui.notify(notice.text, "info");
    }),
  );
}

/** pi only goes on after a message that it stores, so the continuation is one. */
export function addSendingOn(pi: Pi, guardsTasks: boolean): void {
  pi.on(
    "agent_before_settle",
    guarded("pi", async (event, context) => {
      const goesOn = event.continue || event.context.pendingMessages.length > 0;
      if (goesOn || event.outcome !== "completed") return undefined;
      const branch = context.sessionManager.getBranch();
      const turn = branch.slice(branch.findLastIndex(({ message }) => message?.role === "user"));
      const again = turn.some(({ customType }) => customType === CONTINUATION);
      const last = messagesOf(turn).findLast(({ role }) => role === "assistant");
      const content = joined(
        last?.stopReason === "stop"
          ? await checks.stop(context, textsOf(last.content).join("\n"), again)
          : undefined,
        guardsTasks && !again ? continuationOf("pi", messagesOf(branch)) : undefined,
      );
      if (!content) return undefined;
      const entry = { type: "custom_message", customType: CONTINUATION, content, display: false };
      return { entries: [...event.entries, entry], continue: true };
    }),
  );
}
