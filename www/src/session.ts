/** Opens the chat that this browser holds, keeps it stored, and follows its other tabs. */

import { Chat } from "./chat/chat.js";
import { initialState, type State } from "./chat/state.js";
import { scriptedModel } from "./models/scripted.js";
import { serverModel } from "./models/server.js";
import { onStoredElsewhere, PREFIX } from "./storage.js";
import { StoredChat } from "./stored-chat.js";
import type { Story } from "./stories/story.js";
import { isBusy, takeTurns } from "./tabs.js";
import { language, t } from "./text/index.js";
import { noticeBackgroundFailures, notify } from "./views/notices.js";

/** Each language has its own story, and so its own chat. */
const stored = new StoredChat(`chat.${language}`);

const modelOf = ({ server }: State, story: Story) =>
  server ? serverModel(server, "") : scriptedModel(story);

function restore(story: Story): Chat {
  const texts = stored.readTexts();
  function open(record?: Partial<State>): Chat {
    const state = { ...initialState(story), ...record, ...texts };
    return new Chat(state, modelOf(state, story), story.checks);
  }
  try {
    return open(stored.readRecord());
  } catch {
    stored.setAside();
    notify(t.errors.damaged);
    return open();
  }
}

function store(chat: Chat): void {
  try {
    stored.writeTexts(chat.state);
    if (!chat.busyElsewhere) stored.writeRecord(chat.state);
  } catch {
    notify(t.errors.storage);
  }
}

/** Takes in what other tabs have stored. A reload would do that too, but would lose the key. */
function follow(chat: Chat, story: Story): void {
  const { state } = chat;
  Object.assign(state, stored.readTexts());
  const record = stored.readRecord();
  if (!record || isBusy(chat)) return chat.changed();
  if (JSON.stringify(record.server) !== JSON.stringify(state.server)) {
    chat.model = modelOf({ ...state, ...record }, story);
  }
  chat.open(record);
}

export function openChat(story: Story): Chat {
  const chat = restore(story);
  const onChange = () => store(chat);
  chat.addEventListener("change", onChange);
  addEventListener("pagehide", () => chat.stop());
  noticeBackgroundFailures(chat);

  function catchUp(): void {
    // Storing what was just read would send it back and forth between the tabs.
    chat.removeEventListener("change", onChange);
    try {
      follow(chat, story);
    } catch {
      // The record is damaged. This tab's next change replaces it with a whole one.
    }
    chat.addEventListener("change", onChange);
  }
  onStoredElsewhere(stored.name, catchUp);
  takeTurns(chat, PREFIX + stored.name, (busy) => {
    chat.busyElsewhere = busy;
    catchUp();
  });
  return chat;
}
