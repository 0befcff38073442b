import { relative } from "node:path";
import { createInterface } from "node:readline";
import type { HintRecord } from "../companion/types.js";
import type { Project } from "../node/index.js";
import type { Decision } from "./hint-arguments.js";
import { printable } from "./printable.js";

const SIGNS = { context: " ", added: "+", removed: "-" };

export const say = (line = "") => console.log(printable(line));

export function show({ id, status, content, rule, evidence, conflict }: HintRecord): void {
  say(content);
  if (rule) say(`  Rule:      ${rule}`);
  if (evidence) say(`  Evidence:  “${evidence}”`);
  if (conflict) say(`  Against:   ${conflict.line} (${conflict.layer})`);
  say(`  Id:        ${id} (${status})`);
}

/** Carries a decision out, and gives the lines that tell what happened. */
export async function decide(project: Project, action: Decision, id: string, rule?: string) {
  if (action !== "accept") {
    project[action](id);
    return [
      action === "dismiss" ? `Dismissed. To undo: --undismiss ${id}` : "No longer dismissed.",
    ];
  }
  const { diff } = await project.previewAccept(id, { rule });
  await project.accept(id, { rule });
  const file = relative(".", project.memoryFile);
  if (diff.length === 0) return [`${file} holds that line already.`];
  return [`Saved to ${file}:`, ...diff.map(({ kind, text }) => `  ${SIGNS[kind]} ${text}`)];
}

/** Asks the person about one hint. The end of input, like a bare Enter, means later. */
export async function askAbout(project: Project, { id }: HintRecord): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const lines = terminal[Symbol.asyncIterator]();
  async function ask(question: string): Promise<string> {
    terminal.setPrompt(question);
    terminal.prompt();
    const { value } = (await lines.next()) as { value?: string };
    if (!process.stdin.isTTY || value === undefined) say();
    return value?.trim() ?? "";
  }

  try {
    for (;;) {
      // An input method may still be in full-width mode.
      const answer = (await ask("[a]ccept, [e]dit, [d]ismiss or [l]ater? ")).normalize("NFKC");
      const means = (word: string) => word.startsWith(answer.toLowerCase());
      if (means("later")) return say(`Kept for later: shouldertap hint --accept ${id}`);
      if (means("dismiss")) return (await decide(project, "dismiss", id)).forEach((it) => say(it));
      const rule = means("edit") ? await ask("Rule: ") : undefined;
      if (means("accept") || rule) {
        return (await decide(project, "accept", id, rule)).forEach((it) => say(it));
      }
    }
  } finally {
    terminal.close();
  }
}
