/** A dropped transcript, replayed in this tab by the reader that the command line uses. */

import { type Moment, replay, type Warning } from "shouldertap/replay";
import type { Chat } from "../chat/chat.js";
import { keepFile, keptFile } from "../kept-files.js";
import { readStored, writeStored } from "../storage.js";
import { t } from "../text/index.js";
import { button, fill, h, watch } from "./dom.js";
import { notify } from "./notices.js";
import { reportView } from "./report.js";

const CHUNK_BYTES = 500_000;
const SHOWN_WARNINGS = 5;

/** The page can draw between two chunks. */
async function* chunksOf(file: File): AsyncIterable<Uint8Array> {
  for (let at = 0; at < file.size; at += CHUNK_BYTES) {
    yield new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer());
  }
}

function slider(name: "after" | "cooldown", onChange: () => void) {
  const input = h("input", { type: "range", min: 1, max: 40, value: readStored(name) ?? 8 });
  const shown = h("b", { "aria-hidden": "true" }, input.value);
  input.oninput = () => {
    onChange();
    writeStored(name, (shown.textContent = input.value));
  };
  return { input, label: h("label", {}, h("span", {}, t.replay[name], shown), input) };
}

export function replayView(chat: Chat): HTMLElement {
  const after = slider("after", run);
  const cooldown = slider("cooldown", run);
  const title = h("h3");
  const progress = h("progress", { "aria-label": t.replay.reading });
  const result = h("div", { class: "result" });
  const forget = button(t.replay.forget, () => open(undefined), "plain");
  const loaded = h(
    "div",
    { class: "loaded", hidden: true },
    h("div", { class: "heading" }, title, progress, forget),
    h("div", { class: "sliders" }, after.label, cooldown.label),
    result,
  );
  let file: File | undefined;
  let running: AbortController | undefined;

  async function run(): Promise<void> {
    running?.abort();
    loaded.hidden = !file;
    if (!file) return;
    const { signal } = (running = new AbortController());
    const reminders = { after: after.input.valueAsNumber, cooldown: cooldown.input.valueAsNumber };
    const timeline: Moment[] = [];
    const warnings: Warning[] = [];
    title.textContent = file.name;
    Object.assign(progress, { max: file.size, value: 0, hidden: false });
    const view = await replay(chunksOf(file), {
      reminders,
      signal,
      onMoment: (moment) => timeline.push(moment),
      onWarning: (warning) => warnings.length < SHOWN_WARNINGS && warnings.push(warning),
      onProgress: (bytes) => (progress.value = bytes),
    }).then(
      (report) => reportView({ ...report, timeline, warnings, after: reminders.after }),
      (error: Error) => [
        h("p", { class: "failed", role: "alert" }, t.replay.failed(error.message)),
      ],
    );
    if (signal.aborted) return;
    fill(result, ...view);
    progress.hidden = true;
  }

  function open(chosen: File | undefined): void {
    file = chosen;
    fill(result);
    keepFile(file).catch(() => notify(t.errors.storage));
    void run();
  }

  const picker = h("input", { type: "file", class: "unseen" });
  picker.onchange = () => {
    if (picker.files?.[0]) open(picker.files[0]);
    picker.value = "";
  };
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const dropped = event.dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    location.hash = "/replay";
    open(dropped);
  });
  const useChat = button(t.replay.useChat, () =>
    open(new File([JSON.stringify(chat.state.history)], t.replay.thisChat)),
  );
  watch(chat, () => (useChat.disabled = chat.state.history.length === 0));
  keptFile().then(
    (kept) => (file ??= kept) && run(),
    // Where files cannot be kept, the person hears of it on opening one.
    () => {},
  );

  return h(
    "section",
    { class: "replay", "aria-label": t.nav.replay },
    h("h2", {}, t.replay.title),
    h(
      "div",
      { class: "drop" },
      h("p", {}, t.replay.about),
      h(
        "div",
        { class: "actions" },
        h("label", { class: "primary" }, t.replay.choose, picker),
        useChat,
      ),
    ),
    loaded,
  );
}
