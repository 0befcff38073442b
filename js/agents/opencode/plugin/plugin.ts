// The plugin that opencode loads.
import { guarded, settingsFor } from "../../../runtime/in-process/guard.js";
import { takeNotice } from "../../../runtime/notices.js";
import { readSettings } from "../../../runtime/settings.js";
import type { Client, Hooks } from "./api.js";
import { Sessions } from "./sessions.js";

const HOST = "opencode";
const TOAST_MS = 20_000;

async function server({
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

  const afterTurn = async (id: string) => {
    // `opencode run` ends with the turn, and shows no toast.
    if (process.argv.includes("run") || !(await sessions.isMain(id))) return;
    if (settings.reminders && settings.stopGuard && (await sessions.sendOn(id))) return;
    // opencode is not run by Node, so the search for hints takes the one on PATH.
    const notice = await takeNotice(HOST, directory, readSettings(), "node");
    if (!notice) return;
    const body = { message: notice.text, variant: "info", duration: TOAST_MS };
    await client.tui.showToast({ body });
  };

  return {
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

export default { id: "shouldertap", server };
