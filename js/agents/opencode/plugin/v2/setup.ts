// The part of the plugin that runs in opencode 2's service.
import type { Checks } from "../../../../runtime/in-process/checks.js";
import { guarded, settingsFor } from "../../../../runtime/in-process/guard.js";
import { isRefusal } from "../../events.js";
import { HOST } from "../hints.js";
import type { Service } from "./api.js";
import { Sessions } from "./sessions.js";

/** Gives what opencode calls when it unloads the plugin. */
export const setup = guarded(HOST, async (service: Service) => {
  // Version 1 may call this too, with no sessions.
  const settings = Boolean(service.session?.hook) && (await settingsFor(HOST));
  if (!settings) return undefined;
  const sessions = new Sessions(service);
  if (settings.reminders) await addReminders(service, sessions);
  await service.session.hook(
    "experimental.idle",
    guarded(HOST, async ({ sessionID, background }) => {
      // An agent that waits for work in the background has not stopped.
      const now = background.length === 0 && (await settingsFor(HOST));
      if (now) await sessions.sendOn(sessionID, settings.reminders && now.stopGuard);
      sessions.forget(sessionID);
    }),
  );
  await addChecks(service, sessions.checks);
  const unloaded = new AbortController();
  void guarded(HOST, forgetDeleted)(service, sessions, unloaded.signal);
  return () => {
    unloaded.abort();
    sessions.dispose();
  };
});

async function addReminders({ session }: Service, sessions: Sessions): Promise<void> {
  await session.hook(
    "context",
    guarded(HOST, async (request) => {
      request.messages = await sessions.request(request);
    }),
  );
  await session.hook(
    "compaction",
    guarded(HOST, (request) => sessions.compacting(request)),
  );
}

async function addChecks({ session, tool }: Service, checks: Checks<string>): Promise<void> {
  await session.hook("prompt", ({ sessionID }) => checks.prompt(sessionID));
  // Not guarded, because the error is the refusal.
  await tool.hook("execute.before", async ({ sessionID, messageID, id, tool: name, input }) => {
    const reason = await checks.pause(sessionID, { id, name, input }, messageID);
    if (reason) throw new Error(reason);
  });
  await tool.hook(
    "execute.after",
    guarded(HOST, async (event) => {
      const { sessionID, id, tool: name, input, result, error } = event;
      const failed = !result || Boolean(result.metadata?.exit);
      const refused = isRefusal(error?.message);
      const text = await checks.note(sessionID, { id, name, input, failed, refused });
      if (!text || !result) return;
      const { content } = result;
      event.result = {
        ...result,
        content:
          typeof content === "string" ? content + text : [...content, { type: "text", text }],
      };
    }),
  );
}

async function forgetDeleted(service: Service, sessions: Sessions, signal: AbortSignal) {
  try {
    for await (const { type, data } of service.event.subscribe({ signal })) {
      if (type !== "session.deleted") continue;
      sessions.forget(data.sessionID);
      await service.storage.remove(data.sessionID);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
