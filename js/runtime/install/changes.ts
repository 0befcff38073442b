// The kinds of change that hosts need.
import { isDeepStrictEqual } from "node:util";
import type { Node } from "jsonc-parser";
import { readText } from "../../node/files.js";
import type { FileChange } from "../../agents/agent.js";
import { append, cut, nodeAt, replace, treeOf, valueOf } from "./json-text.js";

export interface ListItem {
  /** The keys that lead to the list. Those that are missing are made. */
  path: readonly (string | number)[];
  value: unknown;
}

/** Items in the lists of a JSON settings file. `isOurs` also knows those of an earlier install. */
export function listItems(
  file: string,
  items: readonly ListItem[],
  isOurs: (value: unknown) => boolean,
): FileChange {
  const oursIn = (text: string, path: ListItem["path"]) => {
    const list = nodeAt(treeOf(text), path);
    return list?.type === "array" ? list.children?.find((it) => isOurs(valueOf(it))) : undefined;
  };

  function addItem(text: string, { path, value }: ListItem): string {
    const ours = oursIn(text, path);
    if (!ours) return addToList(text, path, value);
    return isDeepStrictEqual(valueOf(ours), value) ? text : replace(text, ours, value);
  }

  function removeItem(text: string, item: ListItem): string {
    const ours = oursIn(text, item.path);
    return ours ? removeItem(cut(text, withEmptiedParents(text, ours)), item) : text;
  }

  return {
    file,
    add: (text) => items.reduce(addItem, text?.trim() ? text : "{}\n"),
    remove(text) {
      const rest = text.trim() ? items.reduce(removeItem, text) : text;
      return rest !== text && /^\s*\{\s*\}\s*$/.test(rest) ? undefined : rest;
    },
  };
}

function addToList(text: string, path: ListItem["path"], value: unknown): string {
  const tree = treeOf(text);
  for (let depth = path.length, added = value; ; depth--) {
    const [node, key] = [nodeAt(tree, path.slice(0, depth)), path[depth]];
    if (node?.type === (key === undefined ? "array" : "object"))
      return append(text, node, added, key?.toString());
    if (node) {
      const kind = key === undefined ? "a list" : "an object";
      throw new Error(`"${path.slice(0, depth).join(".")}" is not ${kind}`);
    }
    added = key === undefined ? [added] : { [key]: added };
  }
}

/** The outermost value that holds nothing but `node`, not even a comment. */
function withEmptiedParents(text: string, node: Node): Node {
  const item = node.parent?.type === "property" ? node.parent : node;
  const { parent } = item;
  if (!parent?.parent) return node;
  const around =
    text.slice(parent.offset, item.offset) +
    text.slice(item.offset + item.length, parent.offset + parent.length);
  return /^[\s,[\]{}]*$/.test(around) ? withEmptiedParents(text, parent) : node;
}

/** A file that is wholly ours. Its first line marks it, and a file without that line is left. */
export function ownFile(file: string, content: string): FileChange {
  const isOurs = (text: string) => text.startsWith(content.split("\n", 1)[0] ?? content);
  return {
    file,
    add(text) {
      if (text === undefined || isOurs(text)) return content;
      throw new Error("it exists, and shouldertap did not write it");
    },
    remove: (text) => (isOurs(text) ? undefined : text),
  };
}

/** One value of a host's JSON settings, or `undefined`. Throws if the file cannot be parsed. */
export function settingIn(file: string, ...path: string[]): unknown {
  const text = readText(file);
  const node = text?.trim() ? nodeAt(treeOf(text), path) : undefined;
  return node && valueOf(node);
}
