/** Two records that stay folded until asked for: what was spent, and what was decided. */

import type { Chat } from "../chat/chat.js";
import { undismiss } from "../chat/memory.js";
import { figure, t } from "../text/index.js";
import { button, fill, h, table, watch } from "./dom.js";

export function usageView(chat: Chat): HTMLElement {
  const body = h("div");
  watch(chat, () => {
    const usage = { chat: chat.state.tokens, ...chat.tap.usage() };
    const rows = (["chat", "summary", "hint", "consistency", "memory"] as const).map((purpose) => {
      const { calls, inputTokens, outputTokens } = usage[purpose];
      return [t.usage.purposes[purpose], ...[calls, inputTokens, outputTokens].map(figure)];
    });
    const { failures } = usage.total;
    fill(
      body,
      table([t.usage.columns, ...rows]),
      failures > 0 && h("p", { class: "small" }, t.usage.failures(failures)),
      !chat.state.server && h("p", { class: "small" }, t.usage.scripted),
    );
  });
  return h("details", {}, h("summary", {}, t.usage.title), body);
}

export function decisionsView(chat: Chat): HTMLElement {
  const summary = h("summary", {}, t.decisions.title);
  const list = h("ul", { class: "decisions" });
  const details = h("details", {}, summary, list);
  watch(chat, () => {
    const rows = chat.tap.decisions().map(({ id, status, rule, content, evidence }) => {
      const undo = () => {
        undismiss(chat, id);
        summary.focus();
      };
      return h(
        "li",
        {},
        h("b", {}, status === "accepted" ? t.decisions.saved : t.hint.never),
        ` ${rule ?? content} `,
        status === "dismissed" && button(t.decisions.undo, undo, "link"),
        evidence !== undefined && h("q", { class: "small" }, evidence),
      );
    });
    fill(list, ...rows, rows.length === 0 && h("li", { class: "small" }, t.decisions.none));
  });
  return details;
}
