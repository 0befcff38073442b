import { relative } from "node:path";
import { createInterface } from "node:readline";
import type { HintRecord } from "../companion/types.js";
import type { MemoryNote, Project } from "../node/index.js";
import type { Decision } from "./hint-arguments.js";
import { command } from "../hosts/hints/wording.js";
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

/** Is shown the notes before anything is written, and says whether to go on. */
type Review = (notes: MemoryNote[]) => boolean | Promise<boolean>;

export function showNotes(notes: MemoryNote[]): true {
  for (const { message } of notes) say(`Note: ${message}.`);
  return true;
}

/** Carries a decision out, and gives the lines that tell what happened. */
export async function decide(
  project: Project,
  { action, id, rule }: { action: Decision; id: string; rule?: string | undefined },
  review: Review = showNotes,
) {
  if (action !== "accept") {
    project[action](id);
    return [
      action === "dismiss" ? `Dismissed. To undo: --undismiss ${id}` : "No longer dismissed.",
    ];
  }
  const { diff, file: path, notes } = await project.previewAccept(id, { rule });
  // A refusal is told by the error of `accept`.
  if (!(await review(notes.filter((note) => !note.refuses)))) return [keptForLater(id)];
  await project.accept(id, { rule });
  const file = relative(".", path);
  if (diff.length === 0) return [`${file} holds that line already.`];
  return [`Saved to ${file}:`, ...diff.map(({ kind, text }) => `  ${SIGNS[kind]} ${text}`)];
}

const keptForLater = (id: string) => `Kept for later: ${command("hint", "--accept", id)}`;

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

  async function confirm(notes: MemoryNote[]): Promise<boolean> {
    showNotes(notes);
    if (!notes.some(({ kind }) => kind === "codex-limit")) return true;
    return /^y(es)?$/i.test((await ask("Save it anyway? [y/N] ")).normalize("NFKC"));
  }
  async function carryOut(action: Decision, rule?: string): Promise<void> {
    (await decide(project, { action, id, rule }, confirm)).forEach((line) => say(line));
  }

  try {
    for (;;) {
      // An input method may still be in full-width mode.
      const answer = (await ask("[a]ccept, [e]dit, [d]ismiss or [l]ater? ")).normalize("NFKC");
      const means = (word: string) => word.startsWith(answer.toLowerCase());
      if (means("later")) return say(keptForLater(id));
      if (means("dismiss")) return await carryOut("dismiss");
      const rule = means("edit") ? await ask("Rule: ") : undefined;
      if (means("accept") || rule) return await carryOut("accept", rule);
    }
  } finally {
    terminal.close();
  }
}
