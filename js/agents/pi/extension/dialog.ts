// One hint in pi's own dialog, in the language of the hint.
import { basename } from "node:path";
import { printable } from "../../../cli/printable.js";
import { shownDiff } from "../../../cli/shown-diff.js";
import type { HintRecord } from "../../../companion/types.js";
import type { Project } from "../../../node/index.js";
import type { FileEdit } from "../../../node/memory/index.js";
import { isJapanese } from "../../../runtime/hints/language.js";
import type { Ui } from "./api.js";

const ENGLISH = {
  later: "Later",
  save: "Save",
  edit: "Edit",
  never: "Never",
  editor: "The rule, on one line",
  rule: (file: string, rule: string) => `Rule for ${file}: ${rule}`,
  evidence: (quote: string) => `Evidence: “${quote}”`,
  against: (line: string, layer: string) => `Against: ${line} (${layer})`,
  note: (message: string) => `Note: ${message}.`,
  saved: (file: string) => `Saved to ${file}`,
  alreadyThere: (file: string) => `${file} holds that already`,
  failed: (cause: string) => `Nothing was saved: ${cause}`,
};

const JAPANESE: typeof ENGLISH = {
  later: "あとで",
  save: "保存する",
  edit: "編集する",
  never: "今後は表示しない",
  editor: "ルール（一行で）",
  rule: (file, rule) => `${file} に加えるルール: ${rule}`,
  evidence: (quote) => `根拠:「${quote}」`,
  against: (line, layer) => `矛盾する行: ${line} (${layer})`,
  note: (message) => `注意: ${message}`,
  saved: (file) => `${file} に保存しました`,
  alreadyThere: (file) => `${file} にはすでに書かれています`,
  failed: (cause) => `保存しませんでした: ${cause}`,
};

const linesOf = (...lines: (string | undefined)[]) =>
  lines.flatMap((line) => (line ? printable(line) : [])).join("\n");

const changedLines = (change: FileEdit) => [
  `${change.file}:`,
  ...shownDiff(change).flatMap(({ kind, text }) =>
    kind === "context" ? [] : `  ${kind === "added" ? "+" : "-"} ${text}`,
  ),
];

/** Carries the person's choice out. `false` if they closed the dialog. */
export async function askAbout(project: Project, hint: HintRecord, ui: Ui, signal: AbortSignal) {
  const { id, content, rule, evidence, conflict } = hint;
  const words = isJapanese(content) ? JAPANESE : ENGLISH;
  const shownFile = hint.rule && project.memoryFile;

  async function save(rule: string): Promise<void> {
    const { file, notes, changes } = await project.previewAccept(id, { rule });
    // A refusal is told by the error of `accept`.
    const isRefused = notes.some(({ refuses }) => refuses);
    const isAsShown = notes.length === 0 && changes.every((it) => it.file === shownFile);
    if (!isRefused && !isAsShown && changes.length > 0) {
      const lines = [
        ...changes.flatMap(changedLines),
        ...notes.map((it) => words.note(it.message)),
      ];
      const choice = await ui.select(linesOf(...lines), [words.later, words.save], { signal });
      if (choice !== words.save) return;
    }
    await project.accept(id, { rule });
    const files = changes.map((it) => it.file).join(", ");
    ui.notify(linesOf(files ? words.saved(files) : words.alreadyThere(file)), "info");
  }

  const title = linesOf(
    content,
    rule && words.rule(basename(project.memoryFile), rule),
    evidence && words.evidence(evidence),
    conflict && words.against(conflict.line, conflict.layer),
  );
  // The dialog may open while the person types, so a stray Enter must decide nothing.
  const choices = [words.later, words.save, words.edit, words.never];
  const choice = await ui.select(title, choices, { signal });
  try {
    if (choice === words.never) project.dismiss(id);
    // Only words that the person has seen are saved.
    else if (choice === words.save && rule) await save(rule);
    else if (choice === words.save || choice === words.edit) {
      const edited = (await ui.editor(words.editor, rule ?? ""))?.trim();
      if (edited) await save(edited);
    }
  } catch (error) {
    ui.notify(linesOf(words.failed((error as Error).message)), "warning");
  }
  return choice !== undefined;
}
