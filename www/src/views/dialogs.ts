import type { Chat } from "../chat/chat.js";
import { decisionsOf } from "../chat/decisions.js";
import { initialState } from "../chat/state.js";
import { scriptedModel } from "../models/scripted.js";
import { type Server, serverModel } from "../models/server.js";
import type { Story } from "../stories/story.js";
import { t } from "../text/index.js";
import { button, type Child, h, watch } from "./dom.js";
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

export function modelDialog(chat: Chat, story: Story): HTMLDialogElement {
  const address = h("input", {
    type: "url",
    required: true,
    // The address is stored, so it may not carry a password or a query.
    pattern: "https?://[^@?#]+",
    title: t.model.addressRule,
    placeholder: "http://127.0.0.1:8080/v1",
  });
  const name = h("input", { required: true, spellcheck: "false" });
  const key = h("input", {
    type: "password",
    autocomplete: "off",
    // A header takes nothing else, and `fetch` would fail as if the server were down.
    pattern: "[ -~]*",
    title: t.model.keyRule,
  });
  // A key is for one server, and must not follow to the next.
  address.oninput = () => (key.value = "");

  let shown: Server | null = null;
  // Another tab may choose a server too.
  watch(chat, () => {
    const { server } = chat.state;
    if (!server || server === shown) return;
    if (server.baseUrl !== address.value) key.value = "";
    address.value = server.baseUrl;
    name.value = server.model;
    shown = server;
  });

  function choose(server: Server | null): void {
    chat.state.server = server;
    chat.model = server ? serverModel(server, key.value.trim()) : scriptedModel(story);
    clearNotice();
    chat.changed();
  }
  const connect = () => choose({ baseUrl: address.value, model: name.value.trim() });

  return dialog(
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
}

export function startOverDialog(chat: Chat, story: Story): HTMLDialogElement {
  async function startOver(forget: boolean): Promise<void> {
    if (forget) chat.reset(initialState(story));
    else chat.startOver(await decisionsOf(chat));
    clearNotice();
    location.hash = "/chat";
  }
  return dialog(
    t.startOver.title,
    h("p", {}, t.startOver.about),
    closing(
      button(t.startOver.keep, () => startOver(false), "primary"),
      button(t.startOver.forget, () => startOver(true)),
      button(t.cancel, () => {}, "plain"),
    ),
  );
}

export function helpDialog(): HTMLDialogElement {
  const topics = t.help.topics.flatMap(([term, text]) => [h("dt", {}, term), h("dd", {}, text)]);
  return dialog(
    t.help.title,
    h("dl", { tabindex: -1, autofocus: true }, ...topics),
    closing(button(t.close, () => {})),
  );
}
