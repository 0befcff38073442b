import { onSummaryRefreshed } from "../wasm/shouldertap.js";
import { copyOf, latest } from "./arguments.js";
import type { Sharing } from "./internals.js";
import { Sources } from "./sources.js";
import {
  type Change,
  LayerFailure,
  type Link,
  type Step,
  type StepResult,
  Steps,
} from "./steps.js";
import type {
  AcceptOptions,
  Companion,
  CompanionEvent,
  CompanionOptions,
  HintMessage,
  HintRecord,
  Layers,
  MemoryChange,
  SummaryStatus,
  Usage,
} from "./types.js";

/** The core reads no more messages than this for a summary. */
const RECENT_MESSAGES = 2_000;

/** A tap's methods for hints and summaries. The core decides, and these await the host for it. */
export function createCompanion(link: Link, options: CompanionOptions, sharing?: Sharing) {
  const steps = new Steps(link, options.llm, sharing);
  const sources = new Sources(options);

  /** Checks the arguments of `accept`, and has the model word the rule if there is none yet. */
  async function prepare(id: string, given: Partial<AcceptOptions>) {
    const layers = sources.forFollowUp({ memory: given.memory });
    await steps.run(layers, (core, texts) => core.wordRule(id, given, texts));
  }

  /** Runs `change` on the memory as it is now. A string is read in the same tick as it is used. */
  async function withMemory<T>(given: string | undefined, change: (memory?: string) => T) {
    const { memory } = sources.forFollowUp({ memory: given });
    if (typeof memory !== "function") return change(memory ?? undefined);
    return change((await steps.read({ memory })).memory as string);
  }

  function preview(id: string, given: Partial<AcceptOptions>, memory?: string): MemoryChange {
    const change = steps.get<Change>((core) => core.preview(id, given, memory));
    return { id, memory: applied(change, memory), diff: change.diff };
  }

  /** Takes a step, and remembers the caller's `overrides` once the core has found them valid. */
  function run(overrides: Layers | undefined, step: Step, { fallsBack = true } = {}) {
    const given = copyOf(overrides);
    const layers = fallsBack ? sources.forFollowUp(given) : sources.forCall(given);
    return steps.run(layers, (core, texts) => {
      const result = step(core, texts);
      sources.remember(given);
      return result;
    });
  }

  const members: Companion = {
    onSummaryRefreshed: (summary, overrides) =>
      toShow(() => {
        const last = latest(summary, 1);
        const step: Step = (core, texts) => onSummaryRefreshed(core, last, texts);
        return run(overrides, step, { fallsBack: false });
      }),

    refreshHint: (overrides) =>
      toShow(() => run(overrides, (core, texts) => core.refreshHint(texts))),

    checkConsistency: (text, overrides) =>
      toShow(() => run(overrides, (core, texts) => core.checkConsistency(text, texts))),

    async refreshSummary(messages, overrides) {
      const recent = latest(messages, RECENT_MESSAGES);
      let read: Layers = {};
      const { summary } = await run(overrides, (core, texts) =>
        core.refreshSummary(recent, (read = texts)),
      );
      if (summary == null) {
        const { text } = steps.get<SummaryStatus>((core) => core.summary());
        return { summary: text, refreshed: false, hints: [] };
      }
      const hints = await toShow(() =>
        steps.run(read, (core) => core.onSummaryWritten(summary, read)),
      );
      return { summary, refreshed: true, hints };
    },

    async proposeMemory(overrides) {
      let read: Layers = {};
      const { shown } = await run(overrides, (core, texts) => core.proposeMemory((read = texts)));
      return shown ? preview(shown.id, {}, read.memory as string | undefined) : null;
    },

    async previewAccept(id, acceptOptions) {
      const given = copyOf(acceptOptions, "options");
      await prepare(id, given);
      return withMemory(given.memory, (memory) => preview(id, given, memory));
    },

    async accept(id, acceptOptions) {
      const given = copyOf(acceptOptions, "options");
      await prepare(id, given);
      return withMemory(given.memory, (memory) => {
        const [change, event] = steps.get<[Change, CompanionEvent]>((core) =>
          core.accept(id, given, memory),
        );
        const next = applied(change, memory);
        sources.accepted(next);
        link.emit(event);
        return next;
      });
    },

    async background(overrides) {
      const given = copyOf(overrides);
      const texts = await steps.read(sources.forFollowUp(given));
      const block = steps.get<string>((core) => core.background(texts));
      sources.remember(given);
      return block;
    },

    dismiss: (id) => void steps.take((core) => core.dismiss(id)),
    undismiss: (id) => void steps.take((core) => core.undismiss(id)),
    pendingHints: () => steps.get<HintRecord[]>((core) => core.pendingHints()),
    decisions: () => steps.get<HintRecord[]>((core) => core.decisions()),
    summary: () => steps.get<SummaryStatus>((core) => core.summary()),
    usage: () => steps.get<Usage>((core) => core.usage()),
  };
  return {
    members,
    layers: () => steps.read(sources.forFollowUp()),
    async lookForHint() {
      if (!link.call((core) => core.isReviewDue())) return [];
      return toShow(() =>
        steps.run(sources.forFollowUp(), (core, texts) => core.reviewQuotes(texts)),
      );
    },
    close: () => steps.close(),
  };
}

/** The hint or objection that a step gives. If a layer cannot be read, there is none. */
async function toShow(run: () => Promise<StepResult>): Promise<HintMessage[]> {
  let shown;
  try {
    ({ shown } = await run());
  } catch (error) {
    if (!(error instanceof LayerFailure)) throw error;
  }
  if (!shown) return [];
  const { id, content, rule, evidence, conflict } = shown;
  const hint = {
    id,
    ...(rule && { rule }),
    ...(evidence && { evidence }),
    ...(conflict && { conflict }),
  };
  return [{ role: "assistant", content, hint }];
}

function applied({ splices }: Change, memory = ""): string {
  return splices.reduceRight(
    (text, splice) => text.slice(0, splice.start) + splice.text + text.slice(splice.end),
    memory,
  );
}
