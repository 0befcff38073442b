import type { CompanionEvent } from "shouldertap";
import type { Chat } from "../chat/chat.js";
import { PATIENCE_MINUTES } from "../models/model.js";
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

/** Shows a lesser problem, unless another is on show. */
export function notifyIfClear(problem: string): void {
  if (!alert.hasChildNodes()) notify(problem);
}

/** Without a notice, a summary or a check that failed would look like one that found nothing. */
export function noticeBackgroundFailures(chat: Chat): void {
  chat.addEventListener("llm-error", (event) => {
    const { purpose = "summary", reason, message } = (event as CustomEvent<CompanionEvent>).detail;
    const causes = { timeout: t.server.silent(PATIENCE_MINUTES), backoff: t.errors.backoff };
    const cause = reason === "timeout" || reason === "backoff" ? causes[reason] : message;
    notifyIfClear(t.errors.background(purpose, cause ?? t.errors.noText));
  });
}

/** Tells a screen reader what the eye sees happen. */
export function announce(text: string): void {
  const line = h("p", {}, text);
  status.append(line);
  setTimeout(() => line.remove(), 10_000);
}
