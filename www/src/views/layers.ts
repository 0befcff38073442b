import type { LayerName } from "shouldertap";
import type { Chat } from "../chat/chat.js";
import { refreshSummary, submitSummary } from "../chat/memory.js";
import { t } from "../text/index.js";
import { button, h, watch } from "./dom.js";
import { announce, clearNotice, notify, notifyIfClear } from "./notices.js";

function layerView(chat: Chat, name: LayerName): HTMLElement {
  const field = h("textarea", { rows: 3, spellcheck: "false", placeholder: t.layers.empty });
  field.oninput = () => {
    chat.state[name] = field.value;
    chat.changed();
  };
  if (name === "summary") field.onchange = () => submitSummary(chat).catch(notify);
  watch(chat, () => {
    if (field.value !== chat.state[name]) field.value = chat.state[name];
  });
  const about = h("small", {}, t.layers.about[name]);
  return h("label", { class: "layer" }, h("span", {}, t.layers[name], " ", about), field);
}

/** Refreshes the summary because the person asked, and tells them how it went. */
export async function refreshNow(chat: Chat): Promise<boolean> {
  clearNotice();
  const isFresh = await refreshSummary(chat).catch(notify);
  if (isFresh) announce(t.layers.fresh);
  else notifyIfClear(t.errors.background("summary", t.errors.noText));
  return Boolean(isFresh);
}

export function layersView(chat: Chat): HTMLElement {
  const freshness = h("span", { class: "small" });
  const refresher = button(t.layers.refresh, () => chat.summarising || refreshNow(chat));
  watch(chat, () => {
    const { stale, messages, text } = chat.tap.summary();
    // Before its first message, a chat cannot tell how much of the last one the summary lacks.
    const hasBegun = chat.state.history.length > 0;
    const status = !hasBegun ? "" : stale ? t.layers.stale(messages) : text && t.layers.fresh;
    freshness.textContent = chat.summarising ? t.layers.refreshing : status;
    refresher.disabled = !hasBegun || chat.busyElsewhere;
  });

  return h(
    "section",
    { "aria-label": t.layers.title },
    h("div", { class: "heading" }, h("h2", {}, t.layers.title)),
    layerView(chat, "foundation"),
    layerView(chat, "memory"),
    layerView(chat, "summary"),
    h("div", { class: "heading" }, freshness, refresher),
  );
}
