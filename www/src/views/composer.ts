import type { Chat } from "../chat/chat.js";
import { converse } from "../chat/memory.js";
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
  const submit = h("button", { class: "primary" });
  const suggestion = button("", () => send(suggested() ?? ""), "suggestion");
  const resume = button(t.composer.resume, () => start(chat.run()), "suggestion");
  const suggested = () => (state.server ? undefined : nextTurn(story, state.history)?.prompt);

  function start(turn: Promise<void>): void {
    clearNotice();
    turn.catch(notify);
    // The pressed suggestion is about to go. A text field would open a phone's keyboard.
    if (document.activeElement !== input) submit.focus();
  }

  function send(text: string): void {
    start(converse(chat, text));
  }

  function sendDraft(): void {
    const text = input.value.trim();
    if (chat.running || text === "") return;
    state.draft = "";
    send(text);
  }

  input.oninput = () => {
    state.draft = input.value;
    chat.changed();
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    sendDraft();
  };
  const onsubmit = (event: Event) => {
    event.preventDefault();
    if (chat.running) chat.stop();
    else sendDraft();
  };

  watch(chat, () => {
    if (input.value !== state.draft) input.value = state.draft;
    input.placeholder = state.server ? t.composer.message : t.composer.scripted;
    submit.textContent = chat.running ? t.composer.stop : t.composer.send;
    resume.hidden = !chat.unanswered;
    fill(suggestion, h("span", {}, t.composer.next), " ", suggested());
    suggestion.hidden = chat.running || chat.unanswered || !suggested();
  });

  return h(
    "div",
    { class: "composer column" },
    suggestion,
    resume,
    h("form", { onsubmit }, input, submit),
  );
}
