/** One request: the stored history beside what was sent. The choice is in the address. */

import type { Mode } from "shouldertap/replay";
import type { Chat } from "../chat/chat.js";
import { charsOf, type Request, requestsOf, type Row } from "../chat/requests.js";
import type { Message } from "../models/model.js";
import { figure, t } from "../text/index.js";
import { type Child, fill, h } from "./dom.js";
import { currentRoute, onRoute } from "./route.js";

const MODES: Mode[] = ["sticky", "ephemeral"];
const CACHE: Row["cache"][] = ["reused", "lost", "new"];
const SHOWN_CHARS = 140;

function messageView(message: Message): Child[] {
  const calls = message.role === "assistant" ? (message.tool_calls ?? []) : [];
  const lines = calls.map((call) => `${call.function.name} ${call.function.arguments}`);
  const text = [message.content, ...lines].filter(Boolean).join("\n");
  const opening = text.split("\n", 1)[0];
  const isLong = text.length > SHOWN_CHARS;
  return [
    h("b", {}, message.role),
    isLong ? h("details", {}, h("summary", {}, opening), text) : h("span", {}, text),
  ];
}

function rowView({ stored, added, cache }: Row): HTMLElement {
  const cell = (...rest: Child[]) => h("div", {}, ...messageView(stored), ...rest);
  const fate = h("span", { class: "unseen" }, t.requests.cache[cache]);
  return h(
    "tr",
    {},
    h("td", {}, cell()),
    h("td", { class: cache }, cell(added !== "" && h("mark", {}, added.trim())), fate),
  );
}

function prefixView(request: Request): Child[] {
  const parts = CACHE.map((cache) => ({ cache, chars: charsOf(request, cache) }));
  const bars = parts.map(({ cache, chars }) => {
    const bar = h("i", { class: cache });
    bar.style.flexGrow = String(chars);
    return bar;
  });
  const keys = parts.map(({ cache, chars }) =>
    h("li", { class: cache }, `${t.requests.cache[cache]} `, h("b", {}, figure(chars))),
  );
  const unit = h("li", { class: "unit" }, t.requests.unit);
  return [h("div", { class: "bar" }, ...bars), h("ul", { class: "legend" }, ...keys, unit)];
}

const radio = (name: string, label: Child[], checked: boolean, onchange: () => void, style = "") =>
  h("label", { class: style }, h("input", { type: "radio", name, checked, onchange }), ...label);

export function inspectorView(chat: Chat): HTMLElement {
  const section = h("section", { class: "requests", "aria-label": t.nav.requests });

  function draw(): void {
    const { view, details } = currentRoute();
    if (view !== "requests") return;
    const mode = MODES.find((name) => name === details[1]) ?? "sticky";
    const requests = requestsOf(chat.state.history, mode);
    const telling = requests.findLastIndex((request) => request.reminded) + 1 || requests.length;
    const number = requests[Number(details[0]) - 1] ? Number(details[0]) : telling;
    const request = requests[number - 1];
    const heading = h("h2", {}, t.requests.title);
    if (!request) return void fill(section, heading, h("p", {}, t.requests.none));

    const show = (number: number, mode: Mode) => () =>
      location.replace(`#/requests/${number}/${mode}`);
    const modes = MODES.map((name) => radio("mode", [name], name === mode, show(number, name)));
    const numbers = requests.map(({ reminded, rows }, at) => {
      const lost = rows.some((row) => row.cache === "lost");
      const facts = [reminded && t.requests.reminded, lost && t.requests.cache.lost];
      const label = [`${at + 1}`, h("span", { class: "unseen" }, ` ${facts.filter(Boolean)}`)];
      const style = `${reminded ? "reminded" : ""} ${lost ? "lost" : ""}`;
      return radio("request", label, at + 1 === number, show(at + 1, mode), style);
    });
    const group = (style: string, label: string, radios: Child[]) =>
      h("div", { class: style, role: "radiogroup", "aria-label": label }, ...radios);
    const titles = [t.requests.stored, t.requests.sent[mode]];
    const wire = h(
      "div",
      { class: "wire", tabindex: 0, role: "group", "aria-label": t.requests.numbered(number) },
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title)))),
        h("tbody", {}, ...request.rows.map(rowView)),
      ),
    );

    const focused = document.activeElement?.getAttribute("name");
    fill(
      section,
      h("div", { class: "heading" }, heading, group("modes", t.requests.mode, modes)),
      h("p", {}, t.requests.about[mode]),
      group("numbers", t.requests.request, numbers),
      ...prefixView(request),
      wire,
    );
    section.querySelector<HTMLElement>(`[name="${focused}"]:checked`)?.focus();
    requestAnimationFrame(() => {
      const row = [...wire.querySelectorAll("mark")].at(-1)?.closest("tr");
      wire.scrollTop = row ? row.offsetTop - wire.clientHeight / 4 : wire.scrollHeight;
    });
  }

  onRoute(draw);
  chat.addEventListener("change", draw);
  return section;
}
