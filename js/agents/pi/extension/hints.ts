// Hints in pi's dialog: those that wait, and with the person's consent new ones from pi's own
// model. They are looked for after a turn, and nothing waits for them.
import type { HintMessage, HintRecord, Llm } from "../../../companion/types.js";
import { openProject, type Project } from "../../../node/index.js";
import type { Repository } from "../../../node/repository.js";
import type { TapEvent } from "../../../types.js";
import { Consent } from "../../../runtime/consent.js";
import { guarded } from "../../../runtime/in-process/guard.js";
import { FORMAT } from "../../../runtime/in-process/session.js";
import { log, logError } from "../../../runtime/log.js";
import { LOOK_EVERY_MS, noteShown } from "../../../runtime/notices.js";
import { mark, projectAt, projectChangedAt } from "../../../runtime/projects.js";
import type { Pi, PiContext } from "./api.js";
import { askAbout } from "./dialog.js";

class Hints {
  readonly #consent = new Consent("pi");
  /** Stores quotes and asks the model, so it is open only while the person agrees to that. */
  #listener: Project | undefined;
  #lookedAt = 0;
  #dialog = new AbortController();
  #isClosed = false;
  #lastFault: string | undefined;

  constructor(private readonly repository: Repository) {}

  hear(messages: readonly unknown[], context: PiContext): void {
    this.#listen(context)?.onPreLlmRequest(messages, { format: FORMAT });
  }

  async look(context: PiContext, ask: (project: Project) => Promise<HintMessage[]>): Promise<void> {
    const listener = this.#listen(context);
    if (listener && (await ask(listener)).length > 0) this.#lookedAt = 0;
    const { main } = this.repository;
    const mayShow = () => !this.#isClosed && context.isIdle() && this.#consent.mayHint;
    const isDue = Date.now() - this.#lookedAt >= LOOK_EVERY_MS && projectChangedAt(main) > 0;
    if (!isDue || !mayShow()) return;
    this.#lookedAt = Date.now();
    // Loaded only now, because it brings all of `learn` with it.
    const { dueHint } = await import("../../../runtime/hints/next-notice.js");
    const hint = await dueHint(this.repository);
    if (!hint) return;
    if (!mayShow()) return void (this.#lookedAt = 0);
    noteShown("pi", main, { kind: "hint", id: hint.id });
    await this.#ask([hint], context);
  }

  async showPending(context: PiContext): Promise<void> {
    const { judgedHints } = await import("../../../runtime/hints/pending.js");
    const pending = await judgedHints(this.repository.workTree);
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
    // It has no model, so the person's global memory may be read.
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
