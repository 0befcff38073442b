// The part of the plugin that runs in opencode 2's service.
import { guarded, settingsFor } from "../../../../runtime/in-process/guard.js";
import { HOST } from "../hints.js";
import type { Service } from "./api.js";
import { Sessions } from "./sessions.js";

/** Gives what opencode calls when it unloads the plugin. */
export const setup = guarded(HOST, async (service: Service) => {
  // Version 1 may call this too, with no sessions.
  if (!service.session?.hook || !(await settingsFor(HOST))?.reminders) return undefined;
  const sessions = new Sessions(service);
  await service.session.hook(
    "context",
    guarded(HOST, async (request) => {
      request.messages = await sessions.request(request);
    }),
  );
  await service.session.hook(
    "compaction",
    guarded(HOST, (request) => sessions.compacting(request)),
  );
  await service.session.hook(
    "experimental.idle",
    guarded(HOST, async ({ sessionID, background }) => {
      // An agent that waits for work in the background has not stopped.
      const isGuarded = background.length === 0 && (await settingsFor(HOST))?.stopGuard;
      if (isGuarded) await sessions.sendOn(sessionID);
      sessions.forget(sessionID);
    }),
  );
  const unloaded = new AbortController();
  void guarded(HOST, forgetDeleted)(service, sessions, unloaded.signal);
  return () => {
    unloaded.abort();
    sessions.dispose();
  };
});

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
