import { t } from "../text/index.js";
import { button, fill, h } from "./dom.js";

const alert = h("div", { role: "alert" });
const status = h("div", { role: "status", class: "unseen" });

export const notices = h("div", { class: "notices" }, alert, status);

export const clearNotice = () => fill(alert);

/** Shows a problem until it is closed. */
export function notify(problem: unknown): void {
  const text = problem instanceof Error ? problem.message : String(problem);
  if (alert.querySelector("p")?.textContent === text) return;
  fill(alert, h("div", { class: "notice" }, h("p", {}, text), button(t.close, clearNotice)));
}

/** Tells a screen reader what the eye sees happen. */
export function announce(text: string): void {
  const line = h("p", {}, text);
  status.append(line);
  setTimeout(() => line.remove(), 10_000);
}
