/** One transcript's report, with sliders that replay it again by other thresholds. */

import { hasList, reportOn, type Transcript } from "../replay/transcripts.js";
import { PREFIX, readStored, writeStored } from "../storage.js";
import { t } from "../text/index.js";
import { fill, h } from "./dom.js";
import { reportView } from "./report.js";

const DEFAULT = 8;

function slider(name: "after" | "cooldown", onChange: () => void) {
  const value = readStored(name) ?? DEFAULT;
  const input = h("input", { type: "range", min: 1, max: 40, value });
  const shown = h("b", { "aria-hidden": "true" }, input.value);
  function follow(): void {
    shown.textContent = input.value;
    onChange();
    try {
      if (input.valueAsNumber === DEFAULT) localStorage.removeItem(PREFIX + name);
      else writeStored(name, input.value);
    } catch {
      // The view already says when storage is full or turned off.
    }
  }
  input.oninput = follow;
  function reset(): void {
    input.valueAsNumber = DEFAULT;
    follow();
  }
  return { input, reset, label: h("label", {}, h("span", {}, t.replay[name], shown), input) };
}

export function transcriptView() {
  const [after, cooldown] = [slider("after", run), slider("cooldown", run)];
  const note = h("p", { class: "small", role: "status" });
  const sliders = h("div", { class: "sliders" }, after.label, cooldown.label, note);
  const [above, below] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const element = h("div", { class: "result stack" }, above, sliders, below);
  let shown: Transcript | undefined;
  let running: AbortController | undefined;

  function draw(report: Transcript["report"] | undefined, told: string): void {
    const view = report && reportView(report);
    fill(above, ...(view?.chart ?? []));
    fill(below, ...(view?.findings ?? []));
    note.textContent = told;
    element.ariaBusy = null;
  }

  async function run(): Promise<void> {
    running?.abort();
    const { signal } = (running = new AbortController());
    const reminders = { after: after.input.valueAsNumber, cooldown: cooldown.input.valueAsNumber };
    const isUsual = Object.values(reminders).every((value) => value === DEFAULT);
    if (!shown || !hasList(shown.report) || isUsual) return draw(shown?.report, t.replay.sliders);

    const { copy, file, report } = shown;
    element.ariaBusy = "true";
    const blob = copy ?? file;
    const other = await (blob && reportOn(blob, { reminders, signal }).catch(() => {}));
    if (!signal.aborted) draw(other ?? report, other ? t.replay.sliders : t.replay.dropAgain);
  }

  function show(transcript: Transcript | undefined): void {
    shown = transcript;
    sliders.hidden = !shown || !hasList(shown.report);
    void run();
  }
  return { element, show, resetSliders: () => [after, cooldown].forEach(({ reset }) => reset()) };
}
