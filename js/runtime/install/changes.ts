// The kinds of change that agents need.
import { isDeepStrictEqual } from "node:util";
import type { Node } from "jsonc-parser";
import { readText } from "../../node/files.js";
import type { FileChange } from "../../agents/agent.js";
import { append, cut, nodeAt, replace, treeOf, valueOf } from "./json-text.js";

export interface ListItem {
  /** The keys that lead to the list. Those that are missing are made. */
  path: readonly (string | number)[];
  value: unknown;
  /** What takes the place of an earlier item of ours. Default: `value`. */
  update?: (earlier: unknown) => unknown;
}

/** Items in the lists of a JSON settings file. `isOurs` also knows those of an earlier install. */
export function listItems(
  file: string,
  items: readonly ListItem[],
  isOurs: (value: unknown) => boolean,
): FileChange {
  const oursIn = (text: string, path: ListItem["path"]) => {
    const list = nodeAt(treeOf(text), path);
    return (list?.type === "array" && list.children?.filter((it) => isOurs(valueOf(it)))) || [];
  };

  function addItem(text: string, item: ListItem): string {
    const [ours, second] = oursIn(text, item.path);
    if (!ours) return addToList(text, item.path, item.value);
    // Synced settings may have an item from each machine. An object says more than a string.
    if (second)
      return addItem(
        cut(text, second.type === "object" && ours.type !== "object" ? ours : second),
        item,
      );
    const value = item.update?.(valueOf(ours)) ?? item.value;
    return isDeepStrictEqual(valueOf(ours), value) ? text : replace(text, ours, value);
  }

  function removeItem(text: string, item: ListItem): string {
    const [ours] = oursIn(text, item.path);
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

/** Sets one value of an agent's JSON settings. The objects on the way to it are made. */
export function setting(file: string, path: readonly string[], value: unknown) {
  function set(text: string, keys: readonly string[], to: unknown): string {
    const [tree, above, key = ""] = [treeOf(text), keys.slice(0, -1), keys.at(-1)];
    const [node, parent] = [nodeAt(tree, keys), nodeAt(tree, above)];
    if (node) return replace(text, node, to);
    if (!parent) return set(text, above, { [key]: to });
    if (parent.type !== "object") throw new Error(`"${above.join(".")}" is not an object`);
    return append(text, parent, to, key);
  }
  return { file, add: (text?: string) => set(text?.trim() ? text : "{}\n", path, value) };
}

/** One value of an agent's JSON settings, or `undefined`. Throws if the file cannot be parsed. */
export function settingIn(file: string, ...path: string[]): unknown {
  const text = readText(file);
  const node = text?.trim() ? nodeAt(treeOf(text), path) : undefined;
  return node && valueOf(node);
}
