/** The form in which the person words a hint's rule. */

import type { Chat } from "../chat/chat.js";
import type { HintNote } from "../chat/state.js";
import { t } from "../text/index.js";
import { button, fill, h } from "./dom.js";

/** The tap's limit. */
const MAX_RULE_LENGTH = 2000;

interface Actions {
  save: () => void;
  cancel: () => void;
}

function problemWith(rule: string): string | undefined {
  if (!/[\p{L}\p{N}]/u.test(rule)) return t.hint.problems.empty;
  if (rule.length > MAX_RULE_LENGTH) return t.hint.problems.long(MAX_RULE_LENGTH);
  return rule.includes("[secret]") ? t.hint.problems.masked : undefined;
}

export function ruleEditor(chat: Chat, note: HintNote, { save, cancel }: Actions): HTMLElement {
  const input = h("input", { value: note.editing ?? "", required: true });
  const problem = h("p", { class: "problem", role: "alert", hidden: true });

  function check(): boolean {
    const words = problemWith(input.value);
    fill(problem, words).hidden = !words;
    input.ariaInvalid = String(Boolean(words));
    return !words;
  }

  input.oninput = () => {
    note.editing = input.value;
    if (!problem.hidden) check();
    chat.changed();
  };
  const onsubmit = (event: Event) => {
    event.preventDefault();
    if (check()) save();
    else input.focus();
  };

  // The browser's own messages would be in the browser's language.
  return h(
    "form",
    { onsubmit, novalidate: true },
    h("label", {}, t.hint.rule, input),
    problem,
    h(
      "div",
      { class: "actions" },
      h("button", { class: "primary" }, t.hint.save),
      button(t.cancel, cancel, "plain"),
    ),
  );
}
