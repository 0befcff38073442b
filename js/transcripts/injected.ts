/** Hosts put their own text into the person's messages, between tags. */

/**
 * An element that starts a line and has `-` or `_` in its name, as `<system-reminder>` and
 * `<environment_context>` do. Each release adds names, so no list of them would last.
 */
const OPENING = /^[ \t]*<([a-z]+[-_][\w-]+|skill|file)(?:\s[^<>\n]*)?>|<(system-reminder)>/gm;

/** What is left of a message without the host's elements. */
export function withoutInjected(text: string): string {
  const unclosed = new Set<string>();
  let kept = "";
  let from = 0;
  for (const match of text.matchAll(OPENING)) {
    const closing = `</${match[1] ?? match[2]}>`;
    if (match.index < from || unclosed.has(closing)) continue;
    const end = text.indexOf(closing, match.index);
    if (end < 0) unclosed.add(closing);
    else {
      kept += text.slice(from, match.index);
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
