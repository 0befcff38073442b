import type { Task } from "shouldertap";
import type { Chat } from "../chat/chat.js";
import { t } from "../text/index.js";
import { fill, h, watch } from "./dom.js";

const MAX_CELLS = 32;

/** How near the next reminder is, if no message brings it sooner: a cell for each request. */
export function meterView(chat: Chat): HTMLElement {
  const cells = h("div", { class: "cells", role: "meter", "aria-label": t.meter.title });
  const caption = h("p", { class: "small", "aria-hidden": "true" });
  watch(chat, () => {
    const { idle, dueIn } = chat.tap.status();
    const open = chat.tap.tasks().some(({ status }) => /pending|in_progress/.test(status));
    const [passed, wait] = dueIn === null ? [0, 8] : [idle, idle + dueIn];
    const length = Math.min(wait, MAX_CELLS);
    const lit = Math.floor((passed * length) / wait);
    fill(cells, ...Array.from({ length }, (_, at) => h("i", { class: at < lit && "on" })));
    cells.ariaValueNow = String(passed);
    cells.ariaValueMax = String(wait);
    cells.ariaValueText = caption.textContent =
      dueIn !== null ? t.meter.due(dueIn) : open ? t.meter.quiet : t.meter.nothingOpen;
  });
  return h("div", { class: "meter" }, cells, caption);
}

export const taskRow = ({ subject, status }: Task) =>
  h("li", { class: status }, h("span", {}, subject), h("small", {}, t.tasks.status[status]));

export function tasksView(chat: Chat): HTMLElement {
  const list = h("ul", { class: "tasks" });
  const tally = h("span", { class: "small" });
  watch(chat, () => {
    const tasks = chat.tap.tasks();
    const done = tasks.filter((task) => task.status === "completed");
    tally.textContent = tasks.length > 0 ? t.tasks.tally(done.length, tasks.length) : t.tasks.none;
    fill(list, ...tasks.map(taskRow));
  });
  return h(
    "section",
    { "aria-label": t.tasks.title },
    h("div", { class: "heading" }, h("h2", {}, t.tasks.title), tally),
    list,
    meterView(chat),
  );
}
