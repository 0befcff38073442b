/** Where transcripts come in: the drop zone, its pickers, the progress, and what was left out. */

import { chosen, dropped, isFromFolder, type Picked, withoutMemory } from "../files/picked.js";
import type { Queue } from "../files/queue.js";
import { type Reading, type Refusal, refusalOf } from "../files/reading.js";
import { t } from "../text/index.js";
import { button, type Child, fill, h } from "./dom.js";
import { notify } from "./notices.js";
import { currentRoute } from "./route.js";

const NAMED_REFUSALS = 3;

type Take = (files: Picked[], reading: Reading) => Promise<void>;

export function picker(
  label: string,
  attributes: Record<string, boolean>,
  onPick: (files: Picked[]) => void,
): HTMLElement {
  const input = h("input", { type: "file", class: "unseen", ...attributes });
  input.onchange = () => {
    onPick(chosen(input.files ?? []));
    // Or choosing the same file again would do nothing.
    input.value = "";
  };
  return h("label", { class: attributes.webkitdirectory ? "primary" : "button" }, label, input);
}

const refusalText = ({ path, cause, message }: Refusal) =>
  t.files.refused(path, cause ? t.files.causes[cause] : message);

/** A file that the person named is a problem. A stray one in a folder is not. */
function refusalsView(refusals: Refusal[], files: number): Child[] {
  const isWorthNaming = (it: Refusal) => !isFromFolder(it) || refusals.length >= files;
  const named = refusals.filter(isWorthNaming).slice(0, NAMED_REFUSALS);
  const others = refusals.filter((refusal) => !named.includes(refusal));
  return [
    files + refusals.length === 0 && h("p", { class: "failed" }, t.files.noneFound),
    ...named.map((refusal) => h("p", { class: "failed" }, refusalText(refusal))),
    others.length > 0 &&
      h(
        "details",
        { class: "small" },
        h("summary", {}, t.files.leftOut(others.length)),
        h("ul", {}, ...others.map((refusal) => h("li", {}, refusalText(refusal)))),
      ),
  ];
}

/** A drop anywhere on the page goes to Learn while that is shown, and otherwise to Replay. */
function onDrop(view: "replay" | "learn", listener: (transfer: DataTransfer) => void): void {
  const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files");
  // Without the first, a drop is lost if the element under the pointer has only just changed.
  for (const type of ["dragenter", "dragover"] as const) {
    addEventListener(type, (event) => hasFiles(event) && event.preventDefault());
  }
  addEventListener("drop", (event) => {
    const isMine = (currentRoute().view === "learn") === (view === "learn");
    if (!event.dataTransfer || !hasFiles(event) || !isMine) return;
    event.preventDefault();
    location.hash = `/${view}`;
    listener(event.dataTransfer);
  });
}

export function intakeView(view: "replay" | "learn", queue: Queue, usual: Take, extra: Child) {
  const bar = h("progress", { "aria-label": t.files.reading });
  const count = h("span", { class: "small" });
  const stop = button(t.files.stop, () => queue.stop());
  const progress = h("div", { class: "progress", hidden: true }, bar, count, stop);
  const problems = h("div", { class: "problems", role: "alert" });

  function onProgress(done: number, all: number): void {
    Object.assign(bar, { max: all, value: done });
    count.textContent = t.files.progress(Math.floor(done) + 1, all);
  }

  function showWaiting(): void {
    bar.removeAttribute("value");
    count.textContent = t.files.reading;
    progress.hidden = false;
    fill(problems);
  }

  function open(
    picked: Picked[] | Promise<Picked[]>,
    take = usual,
    refusals: Refusal[] = [],
  ): void {
    showWaiting();
    const job = async (signal: AbortSignal) => {
      showWaiting();
      const onRefusal = (refusal: Refusal) => refusals.push(refusal);
      try {
        const files = view === "learn" ? await picked : withoutMemory(await picked);
        await take(files, { signal, onProgress, onRefusal });
        const stopped = signal.aborted && h("p", { class: "small" }, t.files.stopped);
        fill(problems, ...refusalsView(refusals, files.length), stopped);
        // A drop is taken wherever the view is scrolled to.
        problems.querySelector(".failed")?.scrollIntoView({ block: "nearest" });
      } catch (error) {
        notify(error);
      }
      progress.hidden = true;
    };
    void queue.run(job);
  }
  onDrop(view, (transfer) => {
    const refusals: Refusal[] = [];
    const files = dropped(transfer, (path, error) => refusals.push(refusalOf(path, error)));
    open(files, usual, refusals);
  });

  const actions = h(
    "div",
    { class: "actions" },
    picker(t.files.chooseFolder, { webkitdirectory: true }, open),
    picker(t.files.chooseFiles, { multiple: true }, open),
    extra,
  );
  const places = t.files.places.map(([host, path]) => h("li", {}, `${host} `, h("code", {}, path)));
  const zone = h(
    "div",
    { class: "drop" },
    h("p", {}, t[view].about),
    actions,
    h("ul", { class: "places small", "aria-label": t.files.where }, ...places),
  );
  const element = h("div", { class: "intake" }, zone, progress, problems);
  return { element, open, clear: () => void fill(problems) };
}
