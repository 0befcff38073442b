// The part of the plugin that runs in opencode 2's terminal interface, which alone can show a toast.
import { guarded, settingsFor } from "../../../../runtime/in-process/guard.js";
import { hear, HOST, prepareHints, toastAfterTurn } from "../hints.js";
import type { Screen } from "./api.js";

async function afterTurn({ data, ui }: Screen, session: string): Promise<void> {
  const info = data.session.get(session);
  // The service also tells of scripted runs, and of the sessions in other terminals.
  if (!info || info.parentID || ui.router.current().sessionID !== session) return;
  const place = { session, folder: info.location.directory, hasScreen: true };
  const messages = data.session.message.list(session);
  // A mark ends each turn, and this turn's may be there already.
  const previous = messages.slice(0, -1).findLastIndex(({ type }) => type === "idle");
  for (const { type, text } of messages.slice(previous + 1)) {
    if (type === "user" && text) await hear(place, text);
  }
  const toast = await toastAfterTurn(place);
  if (toast) ui.toast.show(toast);
}

const setup = guarded(HOST, async (screen: Screen) => {
  if (!(await settingsFor(HOST))) return undefined;
  if (screen.location) await guarded(HOST, prepareHints)(screen.location.directory);
  return screen.data.on(
    "session.execution.succeeded",
    guarded(HOST, ({ data }) => afterTurn(screen, data.sessionID)),
  );
});

export default { id: "shouldertap-hints", setup };
