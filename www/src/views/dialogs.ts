import type { Chat } from "../chat/chat.js";
import { decisionsOf } from "../chat/decisions.js";
import { initialState } from "../chat/state.js";
import { scriptedModel } from "../models/scripted.js";
import { type Server, serverModel } from "../models/server.js";
import type { Story } from "../stories/story.js";
import { t } from "../text/index.js";
import { button, type Child, h, watch } from "./dom.js";
import { refreshNow } from "./layers.js";
import { clearNotice } from "./notices.js";

const dialog = (title: string, ...children: Child[]) =>
  h("dialog", { "aria-label": title }, h("h2", {}, title), ...children);

/** A row of buttons, each of which also closes its dialog. */
const closing = (...buttons: HTMLElement[]) =>
  h("div", { class: "actions", onclick: close }, ...buttons);

function close({ target }: Event): void {
  if (target instanceof HTMLButtonElement && target.type === "button") {
    target.closest("dialog")?.close();
  }
}

const originOf = (address: string) => (URL.canParse(address) ? new URL(address).origin : "");

export function modelDialog(chat: Chat, story: Story): HTMLDialogElement {
  const address = h("input", {
    type: "url",
    required: true,
    // The address is stored, so it may not carry a password or a query.
    pattern: "https?://[^@?#]+",
    title: t.model.addressFormat,
    placeholder: "http://127.0.0.1:8080/v1",
  });
  const name = h("input", {
    required: true,
    pattern: ".*\\S.*",
    title: t.model.nameFormat,
    spellcheck: "false",
  });
  const key = h("input", {
    type: "password",
    autocomplete: "off",
    // A header takes nothing else, and `fetch` would fail as if the server were down.
    pattern: "[ -~]*",
    title: t.model.keyFormat,
  });

  /** The server that was connected last, and its key. Cancel goes back to these. */
  let connected = { baseUrl: "", model: "", key: "" };
  let isKeyTyped = false;
  /** A key is for one server, and must not follow to the next unless it is typed again. */
  const keyFor = (baseUrl: string) =>
    originOf(baseUrl) === originOf(connected.baseUrl) ? connected.key : "";
  key.oninput = () => (isKeyTyped = true);
  address.oninput = () => {
    if (!isKeyTyped) key.value = keyFor(address.value);
  };

  function showConnected(): void {
    // Another tab may have chosen a server.
    const { server } = chat.state;
    if (server) connected = { ...server, key: keyFor(server.baseUrl) };
    address.value = connected.baseUrl;
    name.value = connected.model;
    key.value = connected.key;
    isKeyTyped = false;
  }

  function choose(server: Server | null): void {
    if (server) connected = { ...server, key: key.value.trim() };
    chat.state.server = server;
    chat.model = server ? serverModel(server, connected.key) : scriptedModel(story);
    clearNotice();
    chat.changed();
  }
  const connect = () => choose({ baseUrl: address.value, model: name.value.trim() });

  const element = dialog(
    t.model.title,
    h("p", {}, t.model.about),
    h(
      "form",
      { method: "dialog", onsubmit: connect },
      h("label", {}, t.model.address, address),
      h("label", {}, t.model.name, name),
      h("label", {}, t.model.key, key),
      h("p", { class: "small" }, t.model.keyNote),
      closing(
        h("button", { class: "primary" }, t.model.connect),
        button(t.model.useScripted, () => choose(null)),
        button(t.cancel, () => {}, "plain"),
      ),
    ),
  );
  element.onclose = showConnected;
  watch(chat, () => element.open || showConnected());
  return element;
}

export function startOverDialog(chat: Chat, story: Story): HTMLDialogElement {
  async function startOver(forget: boolean): Promise<void> {
    if (forget) chat.reset(initialState(story));
    else chat.startOver(await decisionsOf(chat));
    clearNotice();
    location.hash = "/chat";
  }
  async function refresh(): Promise<void> {
    if (await refreshNow(chat)) keep.focus();
    // The notice that says why it failed is behind the dialog.
    else element.close();
  }

  const behind = h("span");
  const refresher = button(t.layers.refresh, refresh);
  const warning = h("p", { class: "heading warning" }, behind, refresher);
  const keep = button(t.startOver.keep, () => startOver(false), "primary");
  const forget = button(t.startOver.forget, () => startOver(true));
  const element = dialog(
    t.startOver.title,
    h("p", {}, t.startOver.about),
    warning,
    closing(
      keep,
      forget,
      button(t.cancel, () => {}, "plain"),
    ),
  );
  watch(chat, () => {
    const { stale, messages } = chat.tap.summary();
    warning.hidden = !stale || chat.state.history.length === 0;
    behind.textContent = chat.summarising ? t.layers.refreshing : t.startOver.behind(messages);
    for (const control of [refresher, keep, forget]) {
      control.disabled = chat.summarising || chat.busyElsewhere;
    }
  });
  return element;
}

export function helpDialog(): HTMLDialogElement {
  const topics = t.help.topics.flatMap(([term, text]) => [h("dt", {}, term), h("dd", {}, text)]);
  return dialog(
    t.help.title,
    h("dl", { tabindex: -1, autofocus: true }, ...topics),
    closing(button(t.close, () => {})),
  );
}
