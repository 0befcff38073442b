import { withoutInjected } from "../../history/injected.js";

/**
 * Plugins such as oh-my-opencode put their instructions before the person's own text, and mark
 * neither: `[search-mode]`, some lines, and `---` between blank lines.
 */
const PLUGIN_PREFACE = /^(?:\s*\[[a-z]+(?:-[a-z]+)*-mode\]\r?\n[^]*?\n\r?\n---(?:\r?\n|$))+/;
/** The whole message is a plugin's. */
const PLUGIN_MESSAGE = /^\s*\[SYSTEM (?:DIRECTIVE|REMINDER)\b|<!-- OMO_INTERNAL_INITIATOR -->/;

/** What the person typed of a message's text. */
export function ownWords(text: string): string {
  if (PLUGIN_MESSAGE.test(text)) return "";
  // A preface between tags leaves its `---` behind.
  return withoutInjected(text.replace(PLUGIN_PREFACE, "")).replace(/^---\s*\n/, "");
}
