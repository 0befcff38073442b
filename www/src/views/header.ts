import type { Chat } from "../chat/chat.js";
import { readStored, writeStored } from "../storage.js";
import type { Story } from "../stories/story.js";
import { language, t } from "../text/index.js";
import { helpDialog, modelDialog, startOverDialog } from "./dialogs.js";
import { button, h, watch } from "./dom.js";
import { onRoute, VIEWS } from "./route.js";

function navigation(): HTMLElement {
  const links = VIEWS.map((view) => h("a", { href: `#/${view}` }, t.nav[view]));
  onRoute(({ view }) => {
    for (const link of links) link.ariaCurrent = link.hash === `#/${view}` ? "page" : null;
  });
  return h("nav", {}, ...links);
}

/** Follows the system until it is pressed. */
function themeButton(): HTMLElement {
  const { dataset } = document.documentElement;
  dataset.theme = readStored("theme") ?? "";
  const isDark = () =>
    dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const toggle = h("button", { class: "plain theme", "aria-label": t.dark, title: t.dark });
  toggle.ariaPressed = String(isDark());
  toggle.onclick = () => {
    dataset.theme = isDark() ? "light" : "dark";
    toggle.ariaPressed = String(isDark());
    writeStored("theme", dataset.theme);
  };
  return toggle;
}

export function headerView(chat: Chat, story: Story): HTMLElement {
  const dialogs = {
    model: modelDialog(chat, story),
    startOver: startOverDialog(chat, story),
    help: helpDialog(),
  };
  const model = button("", () => dialogs.model.showModal(), "model");
  const startOver = button(t.startOver.title, () => dialogs.startOver.showModal(), "plain");
  watch(chat, () => {
    model.textContent = chat.state.server ? t.model.named(chat.state.server.model) : t.scripted;
    model.disabled = chat.running || chat.busyElsewhere;
    startOver.disabled = chat.running || chat.summarising || chat.busyElsewhere;
  });
  const [other, otherName] = language === "en" ? ["ja", "日本語"] : ["en", "English"];
  const otherLanguage = h("a", { class: "plain", lang: other }, otherName);
  onRoute(({ view }) => (otherLanguage.href = `?lang=${other}#/${view}`));

  return h(
    "header",
    {},
    h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "shouldertap"),
    navigation(),
    model,
    h(
      "div",
      { class: "tools" },
      startOver,
      button(t.help.title, () => dialogs.help.showModal(), "plain"),
      otherLanguage,
      themeButton(),
    ),
    ...Object.values(dialogs),
  );
}
