// Hints in pi's dialog: known rules that the person has just said again, and with their consent
// new ones from pi's own model. They are looked for after a turn, and nothing waits for them.
import type { HintMessage, HintRecord, Llm } from "../../../companion/types.js";
import { openProject, type Project } from "../../../node/index.js";
import type { Repository } from "../../../node/repository.js";
import type { TapEvent } from "../../../types.js";
import { Consent } from "../../../runtime/consent.js";
import { hear, indexFile, takeRepeats } from "../../../runtime/hints/repeats.js";
import { mayHint } from "../../../runtime/hints/turn.js";
import { guarded } from "../../../runtime/in-process/guard.js";
import { FORMAT } from "../../../runtime/in-process/session.js";
import { log, logError } from "../../../runtime/log.js";
import { LOOK_EVERY_MS, noteShown } from "../../../runtime/notices.js";
import { mark, projectAt, projectChangedAt } from "../../../runtime/projects.js";
import { changedAt } from "../../../runtime/state-files.js";
import type { Pi, PiContext } from "./api.js";
import { askAbout } from "./dialog.js";

class Hints {
  readonly #consent = new Consent("pi");
  /** Stores quotes and asks the model, so it is open only while the person agrees to that. */
  #listener: Project | undefined;
  /** What the person typed, and what the model made of it, since the last turn ended. */
  #typed: string[] = [];
  #made: string[] = [];
  #dialog = new AbortController();
  #isIndexStale = true;
  #isClosed = false;
  #lastFault: string | undefined;

  constructor(private readonly repository: Repository) {}

  hear(messages: readonly unknown[], context: PiContext): void {
    this.#listen(context)?.onPreLlmRequest(messages, { format: FORMAT });
  }

  personSpoke(message: string): void {
    this.#typed.push(message);
  }

  async look(context: PiContext, ask: (project: Project) => Promise<HintMessage[]>): Promise<void> {
    const listener = this.#listen(context);
    if (listener) this.#made.push(...(await ask(listener)).map(({ hint }) => hint.id));
    const { main, workTree } = this.repository;
    const mayShow = () => !this.#isClosed && context.isIdle() && this.#consent.mayHint;
    if (!mayShow()) return;
    const made = this.#made.splice(0);
    const repeats = await this.#repeats(context);
    this.#isIndexStale ||= made.length > 0;
    if (made.length + repeats.length === 0 || !(await mayHint(main))) return;
    const { openFor, raise } = await import("../../../runtime/hints/raise.js");
    const { howOften } = await import("../../../runtime/hints/wording.js");
    const project = openFor("pi", workTree);
    const raised = await raise(project, repeats).finally(() => project.dispose());
    // A hint that the model has just made is about what the person has just said.
    const hint = raised
      ? { ...raised.hint, content: raised.known.id ? raised.hint.content : howOften(raised) }
      : (await this.#waiting()).find(({ id }) => made.includes(id));
    if (!hint) return;
    if (!mayShow()) return void this.#made.push(hint.id);
    noteShown("pi", main, { kind: "hint", id: hint.id });
    await this.#ask([hint], context);
  }

  /** pi has no process in the background, so the index is brought up to date between turns. */
  async #repeats({ sessionManager }: PiContext) {
    const [{ main }, typed] = [this.repository, this.#typed.splice(0)];
    const [changed, indexed] = [projectChangedAt(main), changedAt(indexFile(main))];
    if (typed.length === 0 || changed === 0) return [];
    // The model's listener changes the state at every turn, and the notes are slow to read.
    const { lastLearnt } = await import("../../../runtime/hints/learning.js");
    const latest = this.#listener ? lastLearnt(main) : changed;
    if (this.#isIndexStale || latest > indexed || Date.now() - indexed >= LOOK_EVERY_MS) {
      const { indexKnownRules } = await import("../../../runtime/hints/pending.js");
      mark(main, "known");
      await indexKnownRules(this.repository, () => this.#consent.mayHint);
      this.#isIndexStale = false;
    }
    const session = sessionManager.getSessionId();
    for (const message of typed) await hear(this.repository, session, message, () => true);
    return takeRepeats(main, session);
  }

  async #waiting(): Promise<HintRecord[]> {
    // This module is loaded only now, because it brings all of `learn` with it.
    const { judgedHints } = await import("../../../runtime/hints/pending.js");
    return judgedHints(this.repository.workTree);
  }

  async showPending(context: PiContext): Promise<void> {
    const pending = await this.#waiting();
    if (pending.length === 0) context.ui.notify("No hint waits for a decision.", "info");
    else await this.#ask(pending, context);
  }

  /** State that cannot be opened, as a later release's, would fail the same way at each step. */
  tell(error: unknown): void {
    if (String(error) !== this.#lastFault) logError("pi", error);
    this.#lastFault = String(error);
  }

  closeDialog(): void {
    this.#dialog.abort();
  }

  dispose(): void {
    this.#isClosed = true;
    this.closeDialog();
    this.#stopListening();
  }

  async #ask(hints: HintRecord[], { ui }: PiContext): Promise<void> {
    this.closeDialog();
    const { signal } = (this.#dialog = new AbortController());
    mark(this.repository.main, "known");
    // This project gets no model, so the person's global memory may be read.
    const options = { host: "pi", reminders: false, personal: true } as const;
    const project = openProject(this.repository.workTree, options);
    try {
      for (const hint of hints) {
        if (signal.aborted || !(await askAbout(project, hint, ui, signal))) return;
      }
    } finally {
      project.dispose();
    }
  }

  #listen(context: PiContext): Project | undefined {
    if (this.#isClosed || !this.#consent.maySend) return void this.#stopListening();
    if (this.#listener) return this.#listener;
    mark(this.repository.main, "known");
    const llm = llmOf(context, this.#consent);
    const options = { host: "pi", reminders: false, llm, onEvent } as const;
    return (this.#listener = openProject(this.repository.workTree, options));
  }

  #stopListening(): void {
    this.#listener?.dispose();
    this.#listener = undefined;
  }
}

export function addHints(pi: Pi, { cwd, hasUI }: PiContext): void {
  // Without a dialog nobody would see a hint.
  const repository = hasUI ? projectAt(cwd) : undefined;
  if (!repository) return;
  const hints = new Hints(repository);
  const look: Hints["look"] = (...args) => hints.look(...args).catch((error) => hints.tell(error));
  pi.on("context_with_system", ({ messages }, context) => {
    try {
      hints.hear(messages, context);
    } catch (error) {
      hints.tell(error);
    }
  });
  pi.on("input", ({ text, source }) => {
    if (source !== "extension") hints.personSpoke(text);
  });
  pi.on("agent_settled", ({ aborted }, context) => {
    if (!aborted) void look(context, (project) => project.lookForHint());
  });
  pi.on("session_compact", ({ compactionEntry }, context) => {
    void look(context, (project) => project.onSummaryRefreshed(compactionEntry.summary));
  });
  pi.on("agent_start", () => hints.closeDialog());
  pi.on(
    "session_shutdown",
    guarded("pi", () => hints.dispose()),
  );
  pi.registerCommand("shouldertap", {
    description: "Decide on the hints that were left for later",
    handler: guarded("pi", (_, context) => hints.showPending(context)),
  });
}

function onEvent(event: TapEvent): void {
  if (event.type.endsWith("-error") && "message" in event) log("pi", "error", event.message);
}

/** The model that the person has chosen at the time of the call, with pi's own credentials. */
function llmOf(context: PiContext, consent: Consent): Llm {
  return async ({ messages: [system, user], signal }) => {
    if (!consent.maySend) throw new Error("the consent to send was taken back");
    if (!context.model) throw new Error("pi has no model");
    const request = {
      systemPrompt: system?.content,
      messages: [{ role: "user", content: user?.content, timestamp: Date.now() }],
    };
    const options = { signal, cacheRetention: "none" };
    const reply = await context.modelRegistry
      .streamSimple(context.model, request, options)
      .result();
    if (reply.errorMessage) throw new Error(reply.errorMessage);
    return reply.content.map(({ text }) => text ?? "").join("");
  };
}
