// The plugin in opencode 1.
import { guarded, settingsFor } from "../../../../runtime/in-process/guard.js";
import { hear, HOST, prepareHints, toastAfterTurn } from "../hints.js";
import type { Client, Hooks } from "./api.js";
import { Sessions } from "./sessions.js";

export async function server({
  client,
  directory,
}: {
  client: Client;
  directory: string;
}): Promise<Hooks> {
  const settings = await settingsFor(HOST);
  if (!settings) return {};
  const sessions = new Sessions(client);
  /** The summariser's request looks like any other, but comes straight after its own hook. */
  const summarising = new Set<string>();

  // `opencode run` ends with the turn, and shows no toast.
  const hasScreen = !process.argv.includes("run");
  const placeOf = (session: string) => ({ session, folder: directory, hasScreen });
  if (hasScreen) await guarded(HOST, prepareHints)(directory);

  const afterTurn = async (id: string) => {
    if (!hasScreen || !(await sessions.isMain(id))) return;
    if (settings.reminders && settings.stopGuard && (await sessions.sendOn(id))) return;
    const body = await toastAfterTurn(placeOf(id));
    if (body) await client.tui.showToast({ body });
  };

  return {
    "chat.message": guarded(HOST, async ({ sessionID }, { parts }) => {
      const typed = parts.filter((it) => it.type === "text" && !it.synthetic && !it.ignored);
      if (typed.length === 0 || !(await sessions.isMain(sessionID))) return;
      await hear(placeOf(sessionID), typed.map(({ text }) => text).join("\n"));
    }),

    "experimental.session.compacting": guarded(HOST, ({ sessionID }) => summarising.add(sessionID)),

    "experimental.chat.messages.transform": guarded(HOST, async (_, { messages }) => {
      const id = messages[0]?.info.sessionID;
      // Only a summariser is ever sent no messages.
      if (id === undefined) return summarising.clear();
      if (summarising.delete(id) || !settings.reminders) return;
      const outgoing = await sessions.request(id, messages);
      // opencode goes on with its own array, whatever the field holds afterwards.
      outgoing.forEach((message, index) => (messages[index] = message));
    }),

    event: guarded(HOST, ({ event: { type, properties } }) => {
      if (type === "session.deleted" && properties.info) sessions.forget(properties.info.id);
      if (type === "session.idle" && properties.sessionID) {
        void guarded(HOST, afterTurn)(properties.sessionID);
      }
    }),

    dispose: guarded(HOST, () => sessions.dispose()),
  };
}
