/** Agents put their own text into the person's messages, between tags. */

/**
 * An element that starts a line and has `-` or `_` in its name, as `<command-name>` and
 * `<environment_context>` do. Each release adds names, so no list of them would last.
 */
const AT_LINE_START = /^<([a-z]+[-_][\w-]+|skill(?= name=|>)|file(?= name=))(?: [^<>\n]*)?>/;
/** Claude Code repeats the id of a paste in its closing tag. */
const ANYWHERE = /<(system-reminder|pasted_content(?: id="\w+")?)>/;
const OPENING = new RegExp(`${ANYWHERE.source}|${AT_LINE_START.source}`, "gm");

/** What is left of a message without the agent's elements. */
export function withoutInjected(text: string): string {
  const unclosed = new Set<string>();
  let kept = "";
  let from = 0;
  for (const { 1: marked, 2: name, index } of text.matchAll(OPENING)) {
    const closing = `</${name ?? marked}>`;
    if (index < from || unclosed.has(closing)) continue;
    const end = text.indexOf(closing, index);
    if (end < 0) unclosed.add(closing);
    else {
      kept += text.slice(from, index);
      from = end + closing.length;
    }
  }
  return (kept + text.slice(from)).trim();
}

/** The text of the first element of that name. */
export function between(text: string, name: string): string {
  const [, rest = ""] = text.split(`<${name}>`, 2);
  return (rest.split(`</${name}>`, 1)[0] ?? "").trim();
}

/** The arguments of a slash command. Other text stays as it is. */
export const withoutCommand = (text: string) => text.replace(/^\/[\w:-]+(\s+|$)/, "");
