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
  const sessions = new Sessions(client, directory);
  const { checks } = sessions;
  /** A call does not name its reply, so the last message of the request stands for that. */
  const replies = new Map<string, string>();
  /** The summariser's request looks like any other, but comes straight after its own hook. */
  const summarising = new Set<string>();

  // `opencode run` ends with the turn, and shows no toast.
  const hasScreen = !process.argv.includes("run");
  const placeOf = (session: string) => ({ session, folder: directory, hasScreen });
  if (hasScreen) await guarded(HOST, prepareHints)(directory);

  const afterTurn = async (id: string) => {
    if (!hasScreen || !(await sessions.isMain(id))) return;
    if (await sessions.sendOn(id, settings.reminders && settings.stopGuard)) return;
    const body = await toastAfterTurn(placeOf(id));
    if (body) await client.tui.showToast({ body });
  };

  return {
    "chat.message": guarded(HOST, async ({ sessionID }, { parts }) => {
      const typed = parts.filter((it) => it.type === "text" && !it.synthetic && !it.ignored);
      if (typed.length === 0 || !(await sessions.isMain(sessionID))) return;
      await checks.prompt(sessionID);
      await hear(placeOf(sessionID), typed.map(({ text }) => text).join("\n"));
    }),

    // Not guarded, because the error is the refusal.
    "tool.execute.before": async ({ sessionID, callID: id, tool: name }, { args: input }) => {
      const reply = replies.get(sessionID);
      // A sub-agent that the person starts by a command has a part's id, and no model to retry it.
      if (!reply || id?.startsWith("prt_")) return;
      const reason = await checks.pause(sessionID, { id, name, input }, reply);
      if (reason) throw new Error(reason);
    },

    "tool.execute.after": guarded(HOST, async ({ sessionID, callID, tool, args }, result) => {
      const failed = !result || Boolean(result.metadata?.exit);
      const note = await checks.note(sessionID, { id: callID, name: tool, input: args, failed });
      if (note && result?.output !== undefined) result.output += note;
    }),

    "experimental.session.compacting": guarded(HOST, ({ sessionID }) => summarising.add(sessionID)),

    "experimental.chat.messages.transform": guarded(HOST, async (_, { messages }) => {
      const id = messages[0]?.info.sessionID;
      // Only a summariser is ever sent no messages.
      if (id === undefined) return summarising.clear();
      replies.set(id, messages.at(-1)?.info.id ?? id);
      if (summarising.delete(id) || !settings.reminders) return;
      const outgoing = await sessions.request(id, messages);
      // opencode goes on with its own array, whatever the field holds afterwards.
      outgoing.forEach((message, index) => (messages[index] = message));
    }),

    event: guarded(HOST, ({ event: { type, properties } }) => {
      if (type === "session.deleted" && properties.info) {
        sessions.forget(properties.info.id);
        replies.delete(properties.info.id);
      }
      if (type === "session.idle" && properties.sessionID) {
        void guarded(HOST, afterTurn)(properties.sessionID);
      }
    }),

    dispose: guarded(HOST, () => sessions.dispose()),
  };
}
