import type { Chat } from "../chat/chat.js";

/** Strings become text nodes. The page has no other way to show text, so none is read as HTML. */
export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | ((event: Event) => unknown)>;

export function fill<Target extends Element>(element: Target, ...children: Child[]): Target {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

function assign<Target extends Element>(element: Target, attributes: Attributes): Target {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

export const h = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) => fill(assign(document.createElement(tag), attributes), ...children);

export const svg = (tag: string, attributes: Attributes, ...children: Child[]) =>
  fill(
    assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes),
    ...children,
  );

export const button = (label: string, onclick: () => unknown, style = "") =>
  h("button", { type: "button", class: style, onclick }, label);

/** A table whose first row and first column are headings. */
export const table = ([head = [], ...rows]: string[][]) =>
  h(
    "table",
    { class: "figures" },
    h("thead", {}, h("tr", {}, ...head.map((title) => h("th", { scope: "col" }, title)))),
    h(
      "tbody",
      {},
      ...rows.map(([name, ...cells]) =>
        h("tr", {}, h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell))),
      ),
    ),
  );

/** Runs `update` now, and whenever the chat changes. */
export function watch(chat: Chat, update: () => void): void {
  chat.addEventListener("change", update);
  update();
}
