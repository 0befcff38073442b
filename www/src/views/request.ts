/** One request: what became of its cache, and the stored history beside what was sent. */

import type { Mode } from "shouldertap/replay";
import { type Cache, charsOf, type Piece, type Request, type Row } from "../chat/requests.js";
import type { Sent } from "../models/model.js";
import { figure, t } from "../text/index.js";
import { type Child, h } from "./dom.js";

const CACHE: Cache[] = ["reused", "lost", "new"];
const SHOWN_CHARS = 140;
const PLAIN_FIELDS = ["role", "content", "tool_calls", "tool_call_id", "id", "type", "function"];

/** The fields beside a message's text or a call's arguments, such as reasoning, as lines. */
const otherFields = (fields: object) =>
  Object.entries(fields)
    .filter(([name]) => !PLAIN_FIELDS.includes(name))
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);

function messageView(message: Sent): Child[] {
  const calls = (message.tool_calls ?? []).flatMap((call) => [
    `${call.function.name} ${call.function.arguments}`,
    ...otherFields(call),
  ]);
  const text = [message.content, ...calls, ...otherFields(message)].filter(Boolean).join("\n");
  const opening = text.split("\n", 1)[0];
  const isLong = text.length > SHOWN_CHARS;
  return [
    h("b", {}, message.role),
    isLong ? h("details", {}, h("summary", {}, opening), text) : h("span", {}, text),
  ];
}

const sizeView = ({ chars, cache }: Piece) =>
  h(
    "data",
    { class: cache, value: chars },
    h("span", { class: "unseen" }, `${t.requests.cache[cache]} `),
    figure(chars),
  );

function rowView(row: Row): HTMLElement {
  const { stored, sent, added, cache } = row;
  const reminder = added ? [h("mark", {}, added.text.trim()), sizeView(added)] : [];
  return h(
    "tr",
    {},
    h("td", {}, stored && h("div", {}, ...messageView(stored))),
    h("td", { class: cache }, h("div", {}, ...messageView(sent), sizeView(row), ...reminder)),
  );
}

export function prefixView(request: Request): Child[] {
  const parts = CACHE.map((cache) => ({ cache, chars: charsOf([request], cache) }));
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

export function messagesView({ rows }: Request, mode: Mode): HTMLElement {
  const titles = [t.requests.stored, t.requests.sent[mode]];
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title)))),
    h("tbody", {}, ...rows.map(rowView)),
  );
}
