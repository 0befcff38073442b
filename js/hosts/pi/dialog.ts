// One hint in pi's own dialog.
import { basename } from "node:path";
import { printable } from "../../cli/printable.js";
import type { HintRecord } from "../../companion/types.js";
import type { Project } from "../../node/index.js";
import type { Ui } from "./api.js";

// The dialog may open while the person types, so a stray Enter must decide nothing.
const CHOICES = ["Later", "Save", "Edit", "Never"];

const linesOf = (...lines: (string | undefined)[]) =>
  lines.flatMap((line) => (line ? printable(line) : [])).join("\n");

/** Carries the person's choice out. `false` if they closed the dialog. */
export async function askAbout(project: Project, hint: HintRecord, ui: Ui, signal: AbortSignal) {
  const { id, content, rule, evidence, conflict } = hint;
  const title = linesOf(
    content,
    rule && `Rule for ${basename(project.memoryFile)}: ${rule}`,
    evidence && `Evidence: “${evidence}”`,
    conflict && `Against: ${conflict.line} (${conflict.layer})`,
  );
  const choice = await ui.select(title, CHOICES, { signal });
  try {
    if (choice === "Never") project.dismiss(id);
    // Only words that the person has seen are saved.
    else if (choice === "Save" && rule) await save(project, { id, rule }, ui, signal);
    else if (choice === "Save" || choice === "Edit") {
      const edited = (await ui.editor("The rule, on one line", rule ?? ""))?.trim();
      if (edited) await save(project, { id, rule: edited }, ui, signal);
    }
  } catch (error) {
    ui.notify(linesOf(`Nothing was saved: ${(error as Error).message}`), "warning");
  }
  return choice !== undefined;
}

async function save(
  project: Project,
  { id, rule }: { id: string; rule: string },
  ui: Ui,
  signal: AbortSignal,
): Promise<void> {
  const { file, notes, diff } = await project.previewAccept(id, { rule });
  // A refusal is told by the error of `accept`.
  const warnings = notes
    .filter(({ refuses }) => !refuses)
    .map(({ message }) => `Note: ${message}.`);
  if (warnings.length > 0) {
    const choice = await ui.select(linesOf(...warnings), ["Later", "Save"], { signal });
    if (choice !== "Save") return;
  }
  await project.accept(id, { rule });
  ui.notify(linesOf(diff.length > 0 ? `Saved to ${file}` : `${file} holds that already`), "info");
}
