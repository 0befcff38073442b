// Edits to JSON with comments. jsonc-parser's own `modify` lays out the neighbouring lines anew
// and drops comments beside what it removes, so only its tree and scanner are used.
import { createScanner, getNodeValue, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Node, ParseError } from "jsonc-parser";

const endOf = (node: Node) => node.offset + node.length;

const splice = (text: string, from: number, to: number, added = "") =>
  text.slice(0, from) + added + text.slice(to);

/** The object that `text` holds. Throws, with the line, if it holds anything else. */
export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Error(`it is not valid JSON (${printParseErrorCode(errors[0].error)}, line ${line})`);
  }
  if (tree?.type !== "object") throw new Error("it does not hold a JSON object");
  return tree;
}

/** Of two equal keys the last counts, as it does for the agents. */
export function nodeAt(tree: Node, path: readonly (string | number)[]): Node | undefined {
  function child(node: Node | undefined, key: string | number): Node | undefined {
    if (node?.type !== (typeof key === "number" ? "array" : "object")) return undefined;
    if (typeof key === "number") return node.children?.[key];
    return node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  }
  return path.reduce<Node | undefined>(child, tree);
}

/** A node's value. The clone gives its objects the ordinary prototype, which the library omits. */
export const valueOf = (node: Node): unknown => structuredClone(getNodeValue(node));

/** Adds a last item to a list, or with `key` to an object, indented as the file is. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indentAt = (offset: number) =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  const last = parent.children?.at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const isOneLine = !text.slice(parent.offset, endOf(parent)).includes("\n");
  const indent = last ? indentAt(last.offset) : indentAt(parent.offset) + unit;
  const lines = `\n${label}${JSON.stringify(value, null, unit)}`.split("\n");
  const item =
    last && isOneLine ? ` ${label}${JSON.stringify(value)}` : lines.join(lineBreak + indent);
  if (!last) return splice(text, at, at, item + (isOneLine ? lineBreak + indentAt(at - 1) : ""));
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ",");
}

/** Takes out an item of a list or the value of a key, with its comma and the space before it. */
export function cut(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const start = text.slice(0, node.offset).trimEnd().length;
  const own = commaAfter(text, node);
  const rest = own === undefined ? text : splice(text, own, own + 1);
  // A line break that ends a comment has to stay if more follows on our last line.
  const endsComment = /\/\/.*$/.test(text.slice(text.lastIndexOf("\n", start - 1) + 1, start));
  const keepsBreak = endsComment && !/^[ \t]*\r?\n/.test(rest.slice(endOf(node)));
  const without = splice(rest, keepsBreak ? node.offset : start, endOf(node));
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const before = own === undefined && previous ? commaAfter(text, previous) : undefined;
  return before === undefined ? without : splice(without, before, before + 1);
}

export const replace = (text: string, node: Node, value: unknown) =>
  splice(text, node.offset, endOf(node), JSON.stringify(value));

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
