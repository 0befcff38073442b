// Hints from pi's own model. They are looked for after a turn, and nothing waits for them.
import { homedir } from "node:os";
import { dirname } from "node:path";
import type { HintMessage, Llm } from "../../companion/types.js";
import { openProject, type Project } from "../../node/index.js";
import type { TapEvent } from "../../types.js";
import { guarded } from "../in-process/guard.js";
import { FORMAT } from "../in-process/session.js";
import { log } from "../log.js";
import { projectOf } from "../notices.js";
import type { Pi, PiContext } from "./api.js";
import { askAbout } from "./dialog.js";

class Hints {
  #project: Project | undefined;
  /** Found, and not yet shown because the agent was at work. */
  #waiting: string | undefined;
  #dialog = new AbortController();
  #isClosed = false;

  hear(messages: readonly unknown[], context: PiContext): void {
    this.#open(context).onPreLlmRequest(messages, { format: FORMAT });
  }

  async look(context: PiContext, ask: (project: Project) => Promise<HintMessage[]>) {
    const [found] = await ask(this.#open(context));
    this.#waiting = found?.hint.id ?? this.#waiting;
    if (this.#isClosed || !this.#waiting || !context.isIdle()) return;
    const pending = this.#open(context)
      .pendingHints()
      .find(({ id }) => id === this.#waiting);
    this.#waiting = undefined;
    if (!pending) return;
    log("pi", "hint");
    await askAbout(this.#open(context), pending, context.ui, this.#newDialog());
  }

  async showPending(context: PiContext): Promise<void> {
    // Loaded only now, because it brings all of `learn` with it.
    const { judgedHints } = await import("../hints/pending.js");
    const pending = await judgedHints(projectOf(context.cwd));
    if (pending.length === 0) context.ui.notify("No hint waits for a decision.", "info");
    const signal = this.#newDialog();
    for (const hint of pending) {
      if (signal.aborted || !(await askAbout(this.#open(context), hint, context.ui, signal)))
        return;
    }
  }

  closeDialog(): void {
    this.#dialog.abort();
  }

  dispose(): void {
    this.#isClosed = true;
    this.closeDialog();
    this.#project?.dispose();
  }

  #newDialog(): AbortSignal {
    this.closeDialog();
    this.#dialog = new AbortController();
    return this.#dialog.signal;
  }

  #open(context: PiContext): Project {
    const options = { host: "pi", reminders: false, llm: llmOf(context), onEvent } as const;
    return (this.#project ??= openProject(projectOf(context.cwd), options));
  }
}

export function addHints(pi: Pi, { cwd, hasUI }: PiContext): void {
  // Without a dialog nobody would see a hint, and the home folder is no project.
  if (!hasUI || [homedir(), dirname(cwd)].includes(cwd)) return;
  const hints = new Hints();
  const look = guarded("pi", hints.look.bind(hints));
  pi.on(
    "context_with_system",
    guarded("pi", ({ messages }, context) => hints.hear(messages, context)),
  );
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
function llmOf(context: PiContext): Llm {
  return async ({ messages: [system, user], signal }) => {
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
