/** Learn's suggestions with their quotes, and the person's decision on each. */

import type { DiffLine } from "shouldertap";
import type { Listing, Quote, Suggestion } from "shouldertap/learn";
import type { Learning } from "../learn/learning.js";
import { language, t } from "../text/index.js";
import { button, type Child, fill, h } from "./dom.js";
import { notify } from "./notices.js";

const QUOTES_SHOWN = 3;
const SHOWN_AT_ONCE = 10;
/** The core's limit. */
const MAX_RULE_CHARS = 2000;

interface Listeners {
  onDecision(): void;
  /** Asks for a new listing. */
  relist(): unknown;
}

function quoteView({ text, time, file, from }: Quote): HTMLElement {
  const day = time && new Date(time).toLocaleDateString(language, { dateStyle: "medium" });
  const origin = [day, from === "summary" && t.learn.fromSummary].filter(Boolean).join(" · ");
  return h("li", { title: file }, h("q", {}, text), " ", h("small", {}, origin));
}

function evidenceView(suggestion: Suggestion): Child[] {
  const { rule, judged, conversations, quotes, memory, since } = suggestion;
  // Without the line's date, the quotes may all be older than it.
  const kind =
    suggestion.kind === "repeated-despite-memory" && !since ? "undated" : suggestion.kind;
  const list = (some: Quote[]) => h("ul", { class: "quotes" }, ...some.map(quoteView));
  const more = quotes.slice(QUOTES_SHOWN);
  return [
    h("h4", {}, rule),
    h("p", { class: "small" }, t.learn.said(conversations, judged)),
    list(quotes.slice(0, QUOTES_SHOWN)),
    more.length > 0 &&
      h("details", {}, h("summary", { class: "small" }, t.learn.quotes(more.length)), list(more)),
    kind !== "new" && h("p", { class: "against" }, t.learn.against[kind], " ", h("q", {}, memory)),
  ];
}

const changeView = (diff: DiffLine[]) =>
  diff.map(({ kind, text }) =>
    kind === "added" ? h("ins", {}, `+ ${text}`) : h("span", {}, `  ${text}`),
  );

function suggestionView(learning: Learning, suggestion: Suggestion, onDecision: () => void) {
  const { id, rule } = suggestion;
  const controls = h("div", { class: "controls" });
  const card = h("li", { class: "rule", tabindex: -1 }, ...evidenceView(suggestion), controls);

  /** The pressed button is about to go, so focus stays with the card. */
  function show(stage: string, ...children: Child[]): void {
    const hadFocus = controls.contains(document.activeElement);
    card.dataset.stage = stage;
    fill(controls, ...children);
    if (hadFocus) (controls.querySelector("input") ?? card).focus();
  }
  const deciding = (decision: () => Promise<void>, next: () => void) => () =>
    decision().then(next).then(onDecision, notify);

  function offer(): void {
    learning.drafts.delete(rule);
    const never = deciding(() => learning.dismiss(id), dismissed);
    const actions = [button(t.learn.add, startEditing), button(t.learn.never, never, "plain")];
    show("open", h("div", { class: "actions" }, ...actions));
  }

  function dismissed(): void {
    const undo = deciding(() => learning.undismiss(id), offer);
    show(
      "never",
      h("p", { class: "small" }, t.learn.dismissed, button(t.learn.undo, undo, "link")),
    );
  }

  function added(line: string): void {
    learning.drafts.delete(rule);
    show("added", h("p", {}, t.learn.added, " ", h("b", {}, line)));
  }

  function startEditing(): void {
    void edit(rule).then(() => controls.scrollIntoView({ block: "nearest" }));
  }

  function edit(text: string): Promise<void> {
    const input = h("input", { value: text, maxlength: MAX_RULE_CHARS, "data-rule": rule });
    const change = h("div", { class: "change" });
    const confirm = h("button", { class: "primary" }, t.learn.confirm);
    async function preview(): Promise<void> {
      learning.drafts.set(rule, { suggestion, text: input.value });
      const diff = await learning.preview(id, input.value).catch(() => undefined);
      confirm.disabled = !diff?.length;
      if (diff?.length) fill(change, h("div", { class: "diff" }, ...changeView(diff)));
      else fill(change, h("p", { class: "small" }, diff ? t.learn.alreadyThere : t.learn.badRule));
    }
    input.oninput = preview;
    const form = h(
      "form",
      {},
      h("label", { class: "small" }, t.learn.wording, input),
      change,
      h("div", { class: "actions" }, confirm, button(t.cancel, offer, "plain")),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      const line = input.value;
      confirm.disabled = true;
      void deciding(
        () => learning.accept(id, line),
        () => added(line),
      )();
    };
    show("editing", form);
    return preview();
  }

  const draft = learning.drafts.get(rule);
  if (draft) void edit(draft.text);
  else offer();
  return card;
}

/** The rules that were dismissed in earlier listings, which this one leaves out. */
function dismissedView(learning: Learning, relist: Listeners["relist"]): Child {
  const rows = learning.dismissed().map(({ id, rule, content }) => {
    const undo = () => learning.undismiss(id).then(relist, notify);
    return h("li", {}, rule ?? content, " ", button(t.learn.undo, undo, "link"));
  });
  const summary = h("summary", {}, t.learn.earlierDismissed(rows.length));
  return rows.length > 0 && h("details", { class: "small" }, summary, h("ul", {}, ...rows));
}

function listingView(learning: Learning, { onDecision, relist }: Listeners): Child[] {
  if (learning.listing.conversations === 0) return [];
  const suggestions = learning.suggestions();
  const list = h("ol", { class: "stack" });
  const more = button(t.learn.more, () => showMore()?.focus());
  function showMore(): HTMLElement | undefined {
    const next = suggestions.slice(list.children.length).slice(0, SHOWN_AT_ONCE);
    const cards = next.map((suggestion) => suggestionView(learning, suggestion, onDecision));
    list.append(...cards);
    more.hidden = list.children.length === suggestions.length;
    return cards[0];
  }
  const lastDraft = suggestions.findLastIndex(({ rule }) => learning.drafts.has(rule));
  do showMore();
  while (list.children.length <= lastDraft);

  const isUnjudged = suggestions.some(({ judged }) => !judged);
  const whyNone = learning.hasVerdict ? t.learn.foundNone(learning.hasRules) : t.learn.needsTwo;
  const note = suggestions.length === 0 ? whyNone : isUnjudged && t.learn.unjudged;
  return [
    h(
      "div",
      {},
      h("h3", {}, t.learn.found(suggestions.length)),
      note && h("p", { class: "small" }, note),
    ),
    list,
    more,
    dismissedView(learning, relist),
  ];
}

export function suggestionsView(listeners: Listeners) {
  const element = h("div", { class: "stack" });
  let shown: Listing | undefined;

  /** Draws only a new listing, and leaves the caret in a line that is being typed. */
  function show(learning: Learning | undefined): void {
    if (shown === learning?.listing) return;
    shown = learning?.listing;
    const typed = element.querySelector<HTMLInputElement>("input:focus");
    fill(element, ...(learning ? listingView(learning, listeners) : []));
    for (const input of element.querySelectorAll("input")) {
      if (!typed || input.dataset.rule !== typed.dataset.rule) continue;
      input.focus();
      input.setSelectionRange(typed.selectionStart, typed.selectionEnd);
    }
  }
  return { element, show };
}
