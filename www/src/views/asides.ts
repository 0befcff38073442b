/** What the tap says to the person: hints and consistency remarks. */

import type { DiffLine, Hint } from "shouldertap";
import type { Chat } from "../chat/chat.js";
import { decide, save } from "../chat/memory.js";
import type { HintNote, RemarkNote } from "../chat/state.js";
import { t } from "../text/index.js";
import { button, type Child, fill, h, watch } from "./dom.js";
import { notify } from "./notices.js";

const quote = (label: string, text: string) =>
  h("p", { class: "quote" }, h("span", {}, label), h("q", {}, text));

const conflictOf = ({ conflict }: Hint) =>
  conflict && quote(t.layers[conflict.layer], conflict.line);

function diffView(diff: DiffLine[]): HTMLElement {
  const tags = { added: "ins", removed: "del", context: "span" } as const;
  const signs = { added: "+", removed: "-", context: " " };
  const lines = diff.map(({ kind, text }) => h(tags[kind], {}, `${signs[kind]} ${text}`));
  return h("div", { class: "diff" }, ...lines);
}

export const remarkView = ({ content, hint }: RemarkNote) =>
  h(
    "div",
    { class: "aside remark", role: "note", "aria-label": t.hint.remark },
    h("h2", {}, t.hint.remark),
    h("p", {}, content),
    conflictOf(hint),
  );

export function hintView(chat: Chat, note: HintNote): HTMLElement {
  const card = h("div", { class: "aside", role: "note", "aria-label": t.hint.title, tabindex: -1 });

  /** The pressed button is about to go, so focus stays with the card. */
  const act = (change: () => unknown) => async () => {
    card.inert = true;
    try {
      await change();
    } catch (error) {
      notify(error);
    }
    card.inert = false;
    (card.querySelector("input") ?? card).focus();
  };
  const choose = (status: "open" | "later" | "never") => act(() => decide(chat, note, status));
  const saveIt = act(() => save(chat, note));

  function edit(wording: string | undefined): void {
    note.editing = wording;
    chat.changed();
  }

  function editor(value: string): HTMLElement {
    const input = h("input", { value, required: true });
    input.oninput = () => edit(input.value);
    const onsubmit = (event: Event) => {
      event.preventDefault();
      void saveIt();
    };
    const cancel = act(() => edit(undefined));
    return h(
      "form",
      { onsubmit },
      h("label", {}, t.hint.rule, input),
      h(
        "div",
        { class: "actions" },
        h("button", { class: "primary" }, t.hint.save),
        button(t.cancel, cancel, "plain"),
      ),
    );
  }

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
      ...(editing === undefined ? offer() : [editor(editing)]),
    ];
  }

  let drawn = "";
  watch(chat, () => {
    const stage = `${note.status} ${note.editing === undefined}`;
    if (stage !== drawn) fill(card, ...content());
    drawn = stage;
  });
  return card;
}
