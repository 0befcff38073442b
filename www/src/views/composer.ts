import type { Chat } from "../chat/chat.js";
import { converse, resume } from "../chat/memory.js";
import { nextTurn } from "../models/scripted.js";
import type { Story } from "../stories/story.js";
import { t } from "../text/index.js";
import { button, fill, h, watch } from "./dom.js";
import { clearNotice, notify } from "./notices.js";

/** Safari ends a composition before the Enter that confirms it, and marks that key with 229. */
const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export function composerView(chat: Chat, story: Story): HTMLElement {
  const { state } = chat;
  const input = h("textarea", { rows: 1, "aria-label": t.composer.message });
  const send = h("button", { class: "primary" }, t.composer.send);
  // Not in the place of Send, where the second click of a double click would land on it.
  const stop = button(t.composer.stop, () => act(async () => chat.stop()));
  const suggestion = button("", () => act(() => converse(chat, suggested() ?? "")), "suggestion");
  const goOn = button(t.composer.resume, () => act(() => resume(chat)), "suggestion");
  const edit = button(t.composer.edit, () => takeBack(true), "plain");
  const remove = button(t.composer.takeBack, () => takeBack(false), "plain");
  const unanswered = h("div", { class: "actions" }, goOn, edit, remove);
  const elsewhere = h("p", { class: "small" }, t.composer.elsewhere);
  const suggested = () => (state.server ? undefined : nextTurn(story, state.history)?.prompt);
  const mustWait = () => chat.running || chat.busyElsewhere;

  function act(action: () => Promise<void>): void {
    clearNotice();
    // The pressed button is about to go. A text field would open a phone's keyboard.
    if (document.activeElement !== input) send.focus();
    action().catch(notify);
  }

  function takeBack(toEdit: boolean): void {
    act(async () => chat.takeBack({ toEdit }));
    if (toEdit) input.focus();
  }

  function sendDraft(event: Event): void {
    event.preventDefault();
    const text = input.value.trim();
    if (mustWait() || text === "") return;
    state.draft = "";
    act(() => converse(chat, text));
  }

  input.oninput = () => {
    state.draft = input.value;
    chat.changed();
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey && !isComposing(event)) sendDraft(event);
  };

  watch(chat, () => {
    if (input.value !== state.draft) input.value = state.draft;
    input.placeholder = state.server ? t.composer.message : t.composer.scripted;
    // `disabled` would drop the focus.
    send.ariaDisabled = String(mustWait());
    stop.hidden = !chat.running;
    elsewhere.hidden = !chat.busyElsewhere;
    unanswered.hidden = mustWait() || !chat.unanswered;
    edit.hidden = remove.hidden = !chat.canTakeBack;
    fill(suggestion, h("span", {}, t.composer.next), " ", suggested());
    suggestion.hidden = mustWait() || chat.unanswered || !suggested();
  });

  return h(
    "div",
    { class: "composer column" },
    suggestion,
    unanswered,
    elsewhere,
    h("form", { onsubmit: sendDraft }, input, stop, send),
  );
}
