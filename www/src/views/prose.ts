/** The little Markdown that replies use most. Everything else, HTML included, stays as typed. */

import { h } from "./dom.js";

const MARKED =
  /```[^\n`]*\n(?<pre>.*?)\n?```|`(?<code>[^`\n]+)`|\*\*(?<strong>[^*\n]+)\*\*|^#{1,6} (?<b>[^\n]+)/gms;
/** A model may repeat a reminder, which was never meant for the person. */
const REMINDER = /\s*<system-reminder>.*?<\/system-reminder>/gs;

export function prose(text: string): (Node | string)[] {
  const nodes: (Node | string)[] = [];
  let done = 0;
  for (const { 0: whole, index, groups = {} } of text.matchAll(MARKED)) {
    const tag = (["pre", "code", "strong"] as const).find((name) => groups[name]) ?? "b";
    nodes.push(text.slice(done, index), h(tag, {}, groups[tag]));
    done = index + whole.length;
  }
  return [...nodes, text.slice(done)];
}

/** A reply without marks, fit to paste anywhere. */
export const cleanText = (text: string) =>
  h("div", {}, ...prose(text.replace(REMINDER, ""))).textContent.trim();
