/** Dropped transcripts, replayed in this tab by the readers that the command line uses. */

import type { Chat } from "../chat/chat.js";
import type { Picked } from "../files/picked.js";
import { Queue } from "../files/queue.js";
import type { Reading } from "../files/reading.js";
import { COPIED_MEGABYTES, hasList, isOutdated, keptReplay } from "../replay/transcripts.js";
import { type Transcript, Transcripts } from "../replay/transcripts.js";
import { t } from "../text/index.js";
import { button, fill, h, watch } from "./dom.js";
import { intakeView } from "./intake.js";
import { announce, notify } from "./notices.js";
import { transcriptView } from "./transcript.js";
import { verdictView } from "./verdict.js";

const staleIn = ({ report }: Transcript) => report.gaps.filter(({ stale }) => stale).length;

const onTargetIn = ({ report }: Transcript) => report.versions[2].onTarget;

/** The transcripts with the most to show come first. */
const ranked = (transcripts: Transcript[]) =>
  transcripts.toSorted(
    (a, b) =>
      Number(hasList(b.report)) - Number(hasList(a.report)) ||
      onTargetIn(b) - onTargetIn(a) ||
      staleIn(b) - staleIn(a),
  );

/** Conversations of one name are numbered. */
function optionsView(transcripts: Transcript[]): HTMLElement[] {
  const met = new Map<string, number>();
  return transcripts.map((transcript) => {
    const { id, path, report } = transcript;
    const name = path.split("/").slice(-2).join("/");
    const number = (met.get(name) ?? 0) + 1;
    met.set(name, number);
    const facts = hasList(report) ? t.replay.staleGaps(staleIn(transcript)) : t.replay.noListShort;
    return h("option", { value: id }, `${name}${number > 1 ? ` (${number})` : ""} · ${facts}`);
  });
}

export function replayView(chat: Chat): HTMLElement {
  const queue = new Queue();
  const transcripts = new Transcripts();
  const verdict = h("div", { class: "verdict" });
  const title = h("h3");
  const chooser = h("select", { "aria-label": t.replay.transcript });
  const one = transcriptView();
  const kept = h("p", { class: "small" });
  const loaded = h(
    "div",
    { class: "loaded", hidden: true },
    verdict,
    h("div", { class: "stack" }, h("div", { class: "heading" }, title, chooser), one.element),
    h("div", { class: "heading kept" }, kept, button(t.replay.forget, forget)),
  );

  function showChosen(): void {
    one.show(transcripts.all.find(({ id }) => id === chooser.value));
  }
  chooser.onchange = () => {
    keptReplay.chosen = chooser.value;
    showChosen();
  };

  function draw(chosen = chooser.value || keptReplay.chosen): void {
    const { all } = transcripts;
    loaded.hidden = all.length === 0;
    const outdated = all.filter((it) => isOutdated(it) && hasList(it.report) && !it.copy).length;
    fill(
      verdict,
      ...(loaded.hidden ? [] : verdictView(all.map(({ report }) => report))),
      outdated > 0 && h("p", { class: "failed" }, t.replay.outdated(outdated)),
    );
    title.textContent = all.length > 1 ? t.replay.transcript : (all[0]?.path ?? "");
    fill(chooser, ...optionsView(ranked(all))).hidden = all.length < 2;
    if (all.some(({ id }) => id === chosen)) chooser.value = chosen;
    const lists = all.filter(({ report }) => hasList(report)).length;
    kept.textContent = transcripts.kept
      ? t.replay.kept(transcripts.kept.copies, lists, COPIED_MEGABYTES)
      : t.files.notKept;
    showChosen();
  }

  async function restore(): Promise<void> {
    try {
      await transcripts.restore();
    } catch {
      await transcripts.forget();
      notify(t.files.damaged);
    }
    draw();
  }

  /** Opens what this browser has kept, and brings what an earlier release kept up to date. */
  async function start(): Promise<void> {
    await restore();
    const [old, outdated] = [await transcripts.oldFile(), transcripts.outdatedCopies()];
    if (old) intake.open([old]);
    if (outdated.length === 0) return;
    intake.open(outdated, (copies, reading) =>
      transcripts.recount(copies, reading).then(() => draw()),
    );
  }

  async function take(files: Picked[], reading: Reading): Promise<void> {
    const [best] = ranked(await transcripts.add(files, reading));
    if (!best) return;
    keptReplay.chosen = best.id;
    draw(best.id);
    announce(verdict.querySelector("h3")?.textContent ?? "");
  }

  function forget(): void {
    keptReplay.tellOtherTabs("forgotten");
    clear();
  }

  function clear(): void {
    queue.stop();
    one.resetSliders();
    // At once, in case the page is closed, and again after a job that was still writing.
    void transcripts.forget();
    void queue.run(async () => {
      await transcripts.forget();
      intake.clear();
      draw();
    });
  }

  const useChat = button(t.replay.useChat, () => {
    const file = new File([JSON.stringify(chat.state.history)], t.replay.thisChat);
    intake.open([{ file, path: file.name }]);
  });
  watch(chat, () => (useChat.disabled = chat.state.history.length === 0));
  const intake = intakeView("replay", queue, take, useChat);

  void queue.run(start);
  keptReplay.onElsewhere("written", () => queue.run(restore));
  keptReplay.onElsewhere("forgotten", clear);
  chat.addEventListener("reset", forget);
  return h(
    "section",
    { class: "replay", "aria-label": t.nav.replay },
    h("h2", {}, t.replay.title),
    intake.element,
    loaded,
  );
}
