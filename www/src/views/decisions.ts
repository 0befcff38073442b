/** Every hint of the project and what became of it, folded until asked for. */

import type { Chat } from "../chat/chat.js";
import { decisionsOf, offerAgain } from "../chat/decisions.js";
import type { Decision } from "../chat/state.js";
import { t } from "../text/index.js";
import { button, fill, h, watch } from "./dom.js";

function decisionView(chat: Chat, decision: Decision): HTMLElement {
  const { status, rule, content, evidence } = decision;
  function offer(): void {
    offerAgain(chat, decision);
    // On a phone, the conversation is another view.
    location.hash = "/chat";
    setTimeout(() => document.querySelector<HTMLElement>(".items > :last-child")?.focus());
  }
  return h(
    "li",
    {},
    h("b", {}, t.decisions.status[status]),
    ` ${rule ?? content} `,
    status !== "accepted" && button(t.decisions.offer[status], offer, "link"),
    evidence !== undefined && h("q", { class: "small" }, evidence),
  );
}

export function decisionsView(chat: Chat): HTMLElement {
  const waiting = h("small");
  const list = h("ul", { class: "decisions" });
  let drawn = "";

  async function update(): Promise<void> {
    list.inert = chat.busyElsewhere;
    const decisions = await decisionsOf(chat);
    if (JSON.stringify(decisions) === drawn) return;
    drawn = JSON.stringify(decisions);
    const rows = decisions.map((decision) => decisionView(chat, decision));
    fill(list, ...rows, rows.length === 0 && h("li", { class: "small" }, t.decisions.none));
    const pending = decisions.filter(({ status }) => status === "pending").length;
    fill(waiting, pending > 0 && t.decisions.waiting(pending));
  }

  watch(chat, () => void update());
  const title = h("span", {}, t.decisions.title);
  return h("details", {}, h("summary", {}, title, " ", waiting), list);
}
