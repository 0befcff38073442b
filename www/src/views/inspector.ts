/**
 * The chat's requests, one at a time. The choice is in the address. A running turn only adds
 * numbers to choose from, so that scroll, focus and opened rows stay.
 */

import type { Mode } from "shouldertap/replay";
import type { Chat } from "../chat/chat.js";
import { charsOf, type Request, requestsOf } from "../chat/requests.js";
import { t } from "../text/index.js";
import { fill, h } from "./dom.js";
import { messagesView, prefixView } from "./request.js";
import { currentRoute, onRoute } from "./route.js";

const MODES: Mode[] = ["sticky", "ephemeral"];

function radio(name: string, text: string, onchange: () => void) {
  const input = h("input", { type: "radio", name, onchange });
  const facts = h("span", { class: "unseen" });
  return { input, facts, label: h("label", {}, input, text, facts) };
}

const group = (style: string, label: string, ...radios: HTMLElement[]) =>
  h("div", { class: style, role: "radiogroup", "aria-label": label }, ...radios);

export function inspectorView(chat: Chat): HTMLElement {
  let shown: { number: number; mode: Mode; content: string } | undefined;
  const go = (number = shown?.number, mode = shown?.mode) =>
    location.replace(`#/requests/${number}/${mode}`);

  const modes = MODES.map((mode) => radio("mode", mode, () => go(undefined, mode)));
  const modeGroup = group("modes", t.requests.mode, ...modes.map(({ label }) => label));
  const numbers: ReturnType<typeof radio>[] = [];
  const numberGroup = group("numbers", t.requests.request);
  const [about, status] = [h("p"), h("p", { class: "small" })];
  const prefix = h("div", { class: "prefix" });
  const wire = h("div", { class: "wire", tabindex: 0, role: "group" });
  const parts = [numberGroup, prefix, wire, status];

  function drawNumbers(requests: Request[], chosen: number): void {
    numbers.splice(requests.length).forEach(({ label }) => label.remove());
    for (const [at, { reminded, rows }] of requests.entries()) {
      const { input, facts, label } = (numbers[at] ??= radio("request", `${at + 1}`, () =>
        go(at + 1),
      ));
      const lost = rows.some((row) => row.cache === "lost");
      label.className = `${reminded ? "reminded" : ""} ${lost ? "lost" : ""}`;
      const told = [reminded && t.requests.reminded, lost && t.requests.cache.lost];
      facts.textContent = ` ${told.filter(Boolean)}`;
      input.checked = at + 1 === chosen;
      if (!label.isConnected) numberGroup.append(label);
    }
  }

  function drawRequest(request: Request, number: number, mode: Mode): void {
    fill(prefix, ...prefixView(request));
    fill(wire, messagesView(request, mode)).ariaLabel = t.requests.numbered(number);
    const isArriving = !shown;
    // The view is laid out only after every listener of the route has run.
    requestAnimationFrame(() => {
      numbers[number - 1]?.label.scrollIntoView({ block: "nearest", inline: "center" });
      const mark = request.reminded ? [...wire.querySelectorAll("mark")].at(-1) : undefined;
      const below = mark && mark.getBoundingClientRect().top - wire.getBoundingClientRect().top;
      wire.scrollTop += below === undefined ? wire.scrollHeight : below - wire.clientHeight / 3;
      if (isArriving) wire.scrollIntoView({ block: "nearest" });
    });
  }

  function draw(): void {
    const { view, details } = currentRoute();
    if (view !== "requests") return void (shown = undefined);
    const mode = MODES.find((name) => name === details[1]) ?? "sticky";
    const requests = requestsOf(chat, mode);
    const telling = requests.findLastIndex((request) => request.reminded) + 1 || requests.length;
    const asked = [Number(details[0]), shown?.number ?? 0];
    const number = asked.find((number) => requests[number - 1]) ?? telling;
    const request = requests[number - 1];

    about.textContent = request ? t.requests.about[mode] : t.requests.none;
    for (const part of [modeGroup, ...parts]) part.hidden = !request;
    if (!request) return void (shown = undefined);

    modes.forEach(({ input }, at) => (input.checked = MODES[at] === mode));
    drawNumbers(requests, number);
    const state = request.answered ? "" : t.requests[chat.running ? "waiting" : "unanswered"];
    status.textContent = `${state} ${t.requests.lostInAll(charsOf(requests, "lost"))}`;
    const content = JSON.stringify([mode, request.rows]);
    if (content !== shown?.content) drawRequest(request, number, mode);
    shown = { number, mode, content };
  }

  onRoute(draw);
  chat.addEventListener("change", draw);
  return h(
    "section",
    { class: "requests", "aria-label": t.nav.requests },
    h("div", { class: "heading" }, h("h2", {}, t.requests.title), modeGroup),
    about,
    ...parts,
  );
}
