/** The conversation. It only ever appends, so focus, selection and open steps survive a change. */

import type { Chat } from "../chat/chat.js";
import type { Note, ReminderNote } from "../chat/state.js";
import { type Call, isPrompt, type Message } from "../models/model.js";
import { t } from "../text/index.js";
import { hintView, remarkView } from "./asides.js";
import { button, fill, h, watch } from "./dom.js";
import { announce, notify } from "./notices.js";
import { cleanText, prose } from "./prose.js";

function replyView(content: string, last: boolean): HTMLElement {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(cleanText(content));
    announce((copier.textContent = t.log.copied));
    setTimeout(() => (copier.textContent = t.log.copy), 1500);
  }
  const copier = button(t.log.copy, () => copy().catch(notify), "plain copy");
  return h(
    "div",
    { class: "reply" },
    h("span", { class: "unseen" }, t.log.assistant),
    h("div", { class: "prose" }, ...prose(content || t.log.emptyReply)),
    last && copier,
  );
}

function stepsView(): HTMLElement & { add(call: Call, result: string): void } {
  const summary = h("summary");
  const list = h("ol");
  const add = ({ function: { name, arguments: input } }: Call, result: string) => {
    list.append(h("li", {}, h("b", {}, name), " ", h("code", {}, input), h("div", {}, result)));
    const names = [...list.querySelectorAll("b")].map((element) => element.textContent);
    fill(summary, t.log.steps(names.length), h("span", {}, [...new Set(names)].join(" · ")));
  };
  return Object.assign(h("details", { class: "steps" }, summary, list), { add });
}

/** The page has no sub-agents and never compacts, so it meets no other reasons. */
function reminderText({ chars, reason = "idle" }: ReminderNote): string {
  const reasons: Record<string, string> = t.log.reasons;
  return t.log.reminded(chars, reasons[reason] ?? t.log.reasons.idle);
}

function reminderView(note: ReminderNote): HTMLElement {
  const link = h("a", { href: `#/requests/${note.request}` }, t.log.seeRequest(note.request));
  return h("p", { class: "tapped" }, h("span", {}, reminderText(note), " ", link));
}

export function logView(chat: Chat): HTMLElement {
  const { state } = chat;
  const welcome = h("div", { class: "welcome" }, h("h2", {}, t.welcome.title));
  welcome.append(...t.welcome.points.map(([a, b]) => h("p", {}, h("b", {}, a), b)));
  const items = h("div", { class: "items" });
  const partial = h("div", { class: "reply partial prose", "aria-hidden": "true" });
  const waiting = h("p", { class: "small waiting" }, t.log.waiting);
  // Not live: a screen reader gets whole replies from `announce`, and no stream of pieces.
  const log = h(
    "div",
    { class: "log", role: "log", "aria-live": "off", "aria-label": t.log.title, tabindex: 0 },
    h("div", { class: "column" }, welcome, items, partial, waiting),
  );

  let shown = { of: { ...state }, messages: 0, notes: 0 };
  let steps: ReturnType<typeof stepsView> | undefined;
  let hints: ReturnType<typeof hintView>[] = [];
  let tell: typeof announce | undefined;

  function addNote(note: Note): void {
    if (note.kind === "reminder") {
      items.append(reminderView(note));
      tell?.(reminderText(note));
    } else if (note.kind === "pause") {
      const text = t.log.paused(note.rules.join(" "));
      items.append(h("p", { class: "tapped" }, h("span", {}, text)));
      tell?.(text);
    } else if (note.kind === "cut" || note.kind === "limit") {
      const text = note.kind === "cut" ? t.log.cut[note.cause] : t.log.limit(note.requests);
      items.append(h("p", { class: "small cut" }, text));
      tell?.(text);
    } else if (note.kind === "hint") {
      const hint = hintView(chat, note);
      hints.push(hint);
      items.append(hint.card);
      tell?.(note.content);
    } else {
      items.append(remarkView(note, state.history));
      tell?.(note.content);
    }
  }

  function addMessage(message: Message, at: number): void {
    if (isPrompt(message)) {
      const speaker = h("span", { class: "unseen" }, t.log.you);
      items.append(h("p", { class: "prompt" }, speaker, message.content));
      // The log is reversed, so 0 is its end.
      log.scrollTop = 0;
    }
    if (message.role !== "assistant") return;
    const { content, tool_calls: calls = [] } = message;
    if (content || calls.length === 0) items.append(replyView(content, calls.length === 0));
    if (content) tell?.(cleanText(content));
    for (const [index, call] of calls.entries()) {
      if (!steps || steps !== items.lastChild) items.append((steps = stepsView()));
      steps.add(call, state.history[at + 1 + index]?.content ?? "");
    }
  }

  function addWhatIsNew(): void {
    if (shown.of.history !== state.history || shown.of.notes !== state.notes) {
      shown = { of: { ...state }, messages: 0, notes: 0 };
      hints = [];
      tell = undefined;
      fill(items);
    }
    for (;;) {
      const [note, message] = [state.notes[shown.notes], state.history[shown.messages]];
      if (note && note.at <= shown.messages) {
        addNote(note);
        shown.notes++;
      } else if (message) addMessage(message, shown.messages++);
      else return;
    }
  }

  function showPartial(): void {
    fill(partial, ...prose(chat.partial)).hidden = !chat.running;
    waiting.hidden = !chat.running || chat.partial !== "";
  }

  watch(chat, () => {
    const before = shown.messages;
    addWhatIsNew();
    for (const hint of hints) hint.update();
    // The line fades in late. Each request starts that wait again.
    if (shown.messages > before) partial.after(waiting);
    showPartial();
    welcome.hidden = state.history.length > 0;
    // What was restored is not news.
    tell = announce;
  });
  chat.addEventListener("text", showPartial);
  return log;
}
