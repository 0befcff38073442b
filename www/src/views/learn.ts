/** The rules that the person keeps repeating, found in dropped transcripts. */

import type { Chat } from "../chat/chat.js";
import type { Picked } from "../files/picked.js";
import { Queue } from "../files/queue.js";
import { type Reading, refusalOf, refuse } from "../files/reading.js";
import { keptLearning, Learning } from "../learn/learning.js";
import { looksLikeMemory, readMemoryFile } from "../learn/memory-file.js";
import { t } from "../text/index.js";
import { changedMemoryView } from "./changed-memory.js";
import { consentView } from "./consent.js";
import { button, fill, h } from "./dom.js";
import { intakeView, picker } from "./intake.js";
import { announce, notify } from "./notices.js";
import { currentRoute, onRoute } from "./route.js";
import { suggestionsView } from "./suggestions.js";

export function learnView(chat: Chat): HTMLElement {
  const queue = new Queue();
  let learning: Learning | undefined;

  const [title, memoryName, kept] = [
    h("h3"),
    h("p", { class: "small" }),
    h("p", { class: "small" }),
  ];
  const consent = consentView(chat, queue, draw);
  const suggestions = h("div", { class: "stack" });
  const changed = h("div", { class: "changed", hidden: true });
  const heading = h("div", { class: "heading" }, title, button(t.learn.forget, forget, "plain"));
  const loaded = h(
    "div",
    { class: "loaded", hidden: true },
    h("div", {}, heading, h("p", { class: "small" }, t.learn.countedOnce), memoryName),
    consent.element,
    suggestions,
    kept,
    changed,
  );

  function drawDecisions(): void {
    // A prompt lists what was dismissed.
    consent.show(learning);
    if (!learning) return;
    kept.textContent = learning.isKept ? t.learn.kept : t.files.notKept;
    fill(changed, ...changedMemoryView(learning)).hidden = learning.added.size === 0;
  }

  function draw(): void {
    const conversations = learning?.listing.conversations ?? 0;
    loaded.hidden = conversations === 0 && !learning?.memoryFile;
    drawDecisions();
    if (!learning) return void fill(suggestions);
    title.textContent = t.learn.read(conversations);
    memoryName.textContent = t.learn.memory(learning.memoryFile?.name);
    const relist = () => queue.run(async () => learning?.refresh()).then(draw);
    fill(suggestions, ...suggestionsView(learning, { onDecision: drawDecisions, relist }));
  }

  /** Not before it is needed, as a large history takes a moment. */
  async function opened(): Promise<Learning> {
    return (learning ??= await Learning.restore().catch(() => {
      notify(t.files.damaged);
      return Learning.start();
    }));
  }

  async function take(transcripts: Picked[], [memory, ...others]: Picked[], reading: Reading) {
    const learning = await opened();
    // What the person agrees to must be what is there when it is sent.
    consent.show(undefined);
    for (const { path } of others) reading.onRefusal(refusalOf(path, refuse("second-memory")));
    try {
      if (memory) await learning.useMemoryFile(await readMemoryFile(memory.file));
    } catch (error) {
      reading.onRefusal(refusalOf(memory?.path ?? "", error));
    }
    await learning.read(transcripts, reading);
    draw();
    announce(t.learn.read(learning.listing.conversations));
  }

  async function followOtherTab(): Promise<void> {
    const before = learning;
    if (!before && currentRoute().view !== "learn") return;
    learning = await Learning.restore(before);
    draw();
    before?.dispose();
  }

  function forget(): void {
    keptLearning.tellOtherTabs("forgotten");
    clear();
  }

  function clear(): void {
    queue.stop();
    // At once, in case the page is closed, and again after a job that was still writing.
    void keptLearning.forget();
    void queue.run(async () => {
      learning?.dispose();
      learning = undefined;
      intake.clear();
      draw();
      await keptLearning.forget();
    });
  }

  const takeDropped = (files: Picked[], reading: Reading) => {
    const transcripts = files.filter((picked) => !looksLikeMemory(picked));
    return take(transcripts, files.filter(looksLikeMemory), reading);
  };
  const chooseMemory = picker(t.learn.chooseMemory, {}, (picked) =>
    intake.open(picked, (files, reading) => take([], files, reading)),
  );
  const intake = intakeView("learn", queue, takeDropped, chooseMemory);

  onRoute(({ view }) => view === "learn" && !learning && queue.run(() => opened().then(draw)));
  keptLearning.onElsewhere("written", () => queue.run(followOtherTab).catch(notify));
  keptLearning.onElsewhere("forgotten", clear);
  chat.addEventListener("reset", forget);
  return h(
    "section",
    { class: "learn", "aria-label": t.nav.learn },
    h("h2", {}, t.learn.title),
    intake.element,
    loaded,
  );
}
