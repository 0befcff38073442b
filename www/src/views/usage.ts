/** What was spent, folded until asked for. */

import type { Chat } from "../chat/chat.js";
import { figure, t } from "../text/index.js";
import { fill, h, table, watch } from "./dom.js";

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
