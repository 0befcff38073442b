/** The added lines, and the changed memory text to copy or download. The page writes to no file. */

import type { HintRecord } from "shouldertap";
import type { Learning } from "../learn/learning.js";
import { t } from "../text/index.js";
import { button, type Child, h } from "./dom.js";
import { announce, notify } from "./notices.js";

export function changedMemoryView(learning: Learning, onUndo: () => unknown): Child[] {
  const { memory, memoryFile } = learning;
  const added = learning.added();

  function download(): void {
    // Of a text type, a browser would add ".txt" to a name such as .cursorrules.
    const href = URL.createObjectURL(new Blob([memory], { type: "application/octet-stream" }));
    h("a", { href, download: memoryFile?.name ?? "new-rules.md" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async function copy(): Promise<void> {
    // An editor writes its own byte order mark.
    await navigator.clipboard.writeText(memory.replace(/^\uFEFF/, ""));
    announce((copier.textContent = t.learn.copied));
  }
  const copier = button(t.learn.copy, () => copy().catch(() => notify(t.learn.cannotCopy)));

  function lineView(line: HintRecord): HTMLElement {
    const undo = () => learning.takeBack(line).then(onUndo, notify);
    return h("li", {}, h("span", {}, line.rule), " ", button(t.learn.undo, undo, "link"));
  }

  return [
    h("p", {}, t.learn.changed(added.length, memoryFile?.name)),
    h("div", { class: "actions" }, button(t.learn.download, download, "primary"), copier),
    h("ul", {}, ...added.map(lineView)),
  ];
}
