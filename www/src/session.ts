/** Opens the chat that this browser holds, and keeps it stored. */

import { Chat } from "./chat/chat.js";
import { initialState, type State } from "./chat/state.js";
import { scriptedModel } from "./models/scripted.js";
import { serverModel } from "./models/server.js";
import { onStoredElsewhere, readStored, writeStored } from "./storage.js";
import type { Story } from "./stories/story.js";
import { language, t } from "./text/index.js";
import { notify } from "./views/notices.js";

/** Each language has its own story, and so its own chat. */
const NAME = `chat.${language}`;

function restore(story: Story): Chat {
  const open = (state: State) =>
    new Chat(state, state.server ? serverModel(state.server, "") : scriptedModel(story));
  const stored = readStored(NAME) ?? "{}";
  try {
    return open({ ...initialState(story), ...(JSON.parse(stored) as Partial<State>) });
  } catch {
    writeStored(`${NAME}.damaged`, stored);
    notify(t.errors.damaged);
    return open(initialState(story));
  }
}

export function openChat(story: Story): Chat {
  const chat = restore(story);
  let outdated = false;
  chat.addEventListener("change", () => {
    try {
      if (!outdated) writeStored(NAME, JSON.stringify(chat.state));
    } catch {
      notify(t.errors.storage);
    }
  });
  addEventListener("pagehide", () => chat.running && chat.stop());

  // A tab that was left open must not overwrite what another has added since.
  onStoredElsewhere(NAME, () => {
    outdated = true;
    if (document.hasFocus()) location.reload();
  });
  addEventListener("focus", () => outdated && location.reload());
  return chat;
}
