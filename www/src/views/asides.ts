/** What the tap says to the person: hints and consistency remarks. */

import type { DiffLine, Hint } from "shouldertap";
import type { Chat } from "../chat/chat.js";
import { decide, save } from "../chat/decisions.js";
import type { HintNote, RemarkNote } from "../chat/state.js";
import type { Message } from "../models/model.js";
import { t } from "../text/index.js";
import { button, type Child, fill, h } from "./dom.js";
import { clearNotice, notify } from "./notices.js";
import { ruleEditor } from "./rule-editor.js";

const quote = (label: string, text: string, style = "") =>
  h("p", { class: "quote" }, h("span", {}, label), h("q", { class: style }, text));

const conflictOf = ({ conflict }: Hint) =>
  conflict && quote(t.layers[conflict.layer], conflict.line);

function diffView(diff: DiffLine[]): HTMLElement {
  const tags = { added: "ins", removed: "del", context: "span" } as const;
  const signs = { added: "+", removed: "-", context: " " };
  const lines = diff.map(({ kind, text }) => h(tags[kind], {}, `${signs[kind]} ${text}`));
  return h("div", { class: "diff" }, ...lines);
}

export function remarkView({ content, hint, about }: RemarkNote, history: Message[]): HTMLElement {
  const message = about === undefined ? undefined : history[about];
  return h(
    "div",
    { class: "aside remark", role: "note", "aria-label": t.hint.remark },
    h("h2", {}, t.hint.remark),
    h("p", {}, content),
    message && quote(t.hint.message, message.content, "opening"),
    conflictOf(hint),
  );
}

/** The card of a hint. `update` brings it in line with its note. */
export function hintView(chat: Chat, note: HintNote): { card: HTMLElement; update(): void } {
  const card = h("div", { class: "aside", role: "note", "aria-label": t.hint.title, tabindex: -1 });

  /** The pressed button is about to go, so focus stays with the card. */
  const act = (change: () => unknown) => async () => {
    clearNotice();
    card.inert = true;
    await change();
    card.inert = false;
    (card.querySelector("input") ?? card).focus();
  };
  const choose = (status: "open" | "later" | "never") => act(() => decide(chat, note, status));
  const saveIt = act(async () => {
    try {
      await save(chat, note);
    } catch {
      // The tap's error is for a programmer. Most often, the model has not worded a usable rule.
      notify(t.hint.problems.notSaved);
      edit(note.editing ?? note.hint.rule ?? "");
    }
  });

  function edit(wording: string | undefined): void {
    note.editing = wording;
    chat.changed();
  }

  const cancel = act(() => edit(undefined));

  function offer(): Child[] {
    const { rule } = note.hint;
    const startEditing = act(() => edit(rule ?? ""));
    return [
      rule !== undefined &&
        h("p", { class: "quote" }, h("span", {}, t.hint.rule), h("b", {}, rule)),
      h(
        "div",
        { class: "actions" },
        button(t.hint.save, saveIt, "primary"),
        button(t.hint.edit, startEditing),
        button(t.hint.later, choose("later"), "plain"),
        button(t.hint.never, choose("never"), "plain"),
      ),
    ];
  }

  function content(): Child[] {
    const { status, hint, diff = [], editing } = note;
    if (status === "moved") return [];
    if (status === "saved") {
      return [h("p", {}, diff.length > 0 ? t.hint.saved : t.hint.alreadyThere), diffView(diff)];
    }
    if (status !== "open") {
      const [text, back] = t.hint.closed[status];
      return [h("p", { class: "small" }, text, " ", button(back, choose("open"), "link"))];
    }
    return [
      h("h2", {}, t.hint.title),
      h("p", {}, note.content),
      hint.evidence !== undefined && quote(t.hint.evidence, hint.evidence),
      conflictOf(hint),
      ...(editing === undefined ? offer() : [ruleEditor(chat, note, { save: saveIt, cancel })]),
    ];
  }

  let drawn = "";
  function update(): void {
    const stage = `${note.status} ${note.editing === undefined}`;
    if (stage !== drawn) fill(card, ...content());
    drawn = stage;
    card.hidden = note.status === "moved";
    for (const control of card.querySelectorAll("button")) control.disabled = chat.busyElsewhere;
  }
  return { card, update };
}
