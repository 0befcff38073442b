/** The rules that the person keeps repeating, found in dropped transcripts. */

import type { Chat } from "../chat/chat.js";
import { hasMemoryName, isFromFolder, type Picked } from "../files/picked.js";
import { Queue } from "../files/queue.js";
import type { Reading } from "../files/reading.js";
import { KeptProjects } from "../learn/kept-projects.js";
import type { Learning } from "../learn/learning.js";
import { mayBeMemory, type MemoryFile, readMemoryFiles } from "../learn/memory-file.js";
import { Projects } from "../learn/projects.js";
import { t } from "../text/index.js";
import { changedMemoryView } from "./changed-memory.js";
import { consentView } from "./consent.js";
import { button, type Child, fill, h } from "./dom.js";
import { intakeView, picker } from "./intake.js";
import { announce, notify } from "./notices.js";
import { nameOf, projectsView } from "./projects.js";
import { currentRoute, onRoute } from "./route.js";
import { suggestionsView } from "./suggestions.js";

export function learnView(chat: Chat): HTMLElement {
  const queue = new Queue();
  const keptProjects = new KeptProjects(() => notify(t.files.damaged));
  const projects = new Projects(keptProjects);
  /** Files that become the shown project's memory file only if the person says so. */
  let offered: MemoryFile[] = [];

  const act = (job: () => Promise<unknown>) => queue.run(() => job().then(draw)).catch(notify);
  const heading = projectsView({
    choose: (id) => act(() => projects.choose(id)),
    join: (id) => act(() => projects.join(id)),
    forget(project) {
      queue.stop();
      void act(() => projects.forget(project));
    },
    forgetAll,
  });
  const [counts, memoryName, kept] = [
    h("p", { class: "small" }),
    h("p", { class: "small" }),
    h("p", { class: "small" }),
  ];
  const offer = h("div", { class: "offer", hidden: true });
  const consent = consentView(chat, queue, draw);
  const suggestions = suggestionsView({
    onDecision: drawDecisions,
    relist: () => act(async () => (await projects.show()).refresh()),
  });
  const changed = h("div", { class: "changed", hidden: true });
  const loaded = h(
    "div",
    { class: "loaded", hidden: true },
    h("div", {}, heading.element, counts, memoryName),
    offer,
    consent.element,
    suggestions.element,
    kept,
    changed,
  );

  function offerView(learning: Learning): Child[] {
    function answer(file?: MemoryFile): void {
      offered = [];
      if (file) void act(() => learning.useMemoryFile(file));
      draw();
    }
    const { project, memoryFile } = learning;
    const lines = learning.added().length;
    const choices = offered.map((file) => button(t.learn.use(file.path), () => answer(file)));
    return [
      h("h3", {}, t.learn.isMemory(offered.length, project.id && nameOf(project))),
      memoryFile && h("p", {}, t.learn.replaces(memoryFile.name)),
      lines > 0 && h("p", {}, t.learn.takesLines(lines)),
      h(
        "div",
        { class: "actions" },
        ...choices,
        button(t.learn.notMemory, () => answer(), "plain"),
      ),
    ];
  }

  function drawDecisions(): void {
    const learning = projects.shown;
    // A prompt lists what was dismissed.
    consent.show(learning);
    if (!learning) return;
    kept.textContent = learning.isKept ? t.learn.kept : t.files.notKept;
    fill(offer, ...offerView(learning)).hidden = offered.length === 0;
    fill(changed, ...changedMemoryView(learning, onUndo)).hidden = learning.added().length === 0;
  }

  function onUndo(): void {
    // The line leaves the download at once, though the queue may be waiting for a model.
    drawDecisions();
    void act(() => projects.show());
  }

  function draw(): void {
    const learning = projects.shown;
    loaded.hidden = !learning?.project.id && !learning?.memoryFile && offered.length === 0;
    drawDecisions();
    suggestions.show(learning);
    if (!learning) return;
    heading.show(learning.project, keptProjects.all, consent.isSending());
    counts.textContent = t.learn.counts(learning.listing.conversations);
    memoryName.textContent = t.learn.memory(learning.memoryFile?.name);
  }

  /** `isMeant` says whether the person must have meant a file as the shown project's memory. */
  async function take(
    transcripts: Picked[],
    memories: Picked[],
    isMeant: (file: MemoryFile) => boolean,
    reading: Reading,
  ): Promise<void> {
    const before = await projects.show();
    // What the person agrees to must be what is there when it is sent.
    consent.show(undefined);
    const projectsRead = await projects.read(transcripts, reading);
    const learning = await projects.show();
    const files = await readMemoryFiles(memories, reading);
    // A memory file that came before any transcript has been waiting for its project.
    const waiting = !before.project.id && learning !== before ? before.memoryFile : undefined;
    const candidates = files.length === 0 && waiting ? [waiting] : files;
    const [file, ...others] = candidates;

    if (file) {
      const isSure =
        (file === waiting || isMeant(file)) && others.length === 0 && projectsRead <= 1;
      offered = isSure && learning.isFreeFor(file) ? [] : candidates;
      if (offered.length === 0) await learning.useMemoryFile(file);
    }
    draw();
    announce(t.learn.counts(learning.listing.conversations));
    if (!file || offered.length === 0) return;
    announce(offer.querySelector("h3")?.textContent ?? "");
    offer.scrollIntoView({ block: "nearest" });
  }

  function forgetAll(): void {
    keptProjects.files.tellOtherTabs("forgotten");
    clear();
  }

  function clear(): void {
    queue.stop();
    // At once, in case the page is closed, and again after a job that was still writing.
    void keptProjects.files.forget();
    void act(async () => {
      offered = [];
      intake.clear();
      await projects.forgetAll();
    });
  }

  function takeDropped(files: Picked[], reading: Reading): Promise<void> {
    const transcripts = files.filter((picked) => !mayBeMemory(picked));
    const isMeant = (file: MemoryFile) =>
      !isFromFolder(file) &&
      hasMemoryName(file.name) &&
      (transcripts.length > 0 || keptProjects.all.length <= 1);
    return take(transcripts, files.filter(mayBeMemory), isMeant, reading);
  }
  const chooseMemory = picker(t.learn.chooseMemory, {}, (picked) =>
    intake.open(picked, (files, reading) => take([], files, () => true, reading)),
  );
  const intake = intakeView("learn", queue, takeDropped, chooseMemory);

  /** Nothing is opened before the view is, as a large history takes a moment. */
  function follow(): void {
    if (projects.shown || currentRoute().view === "learn") void act(() => projects.show());
  }
  onRoute(({ view }) => view === "learn" && follow());
  keptProjects.files.onElsewhere("written", follow);
  keptProjects.files.onElsewhere("forgotten", clear);
  chat.addEventListener("reset", forgetAll);
  return h(
    "section",
    { class: "learn", "aria-label": t.nav.learn },
    h("h2", {}, t.learn.title),
    intake.element,
    loaded,
  );
}
