/** One tap in one mode, and what its requests cost. */

import { createTap } from "../index.js";
import type { ReminderEvent, ReminderOptions, Tap, TapOptions } from "../types.js";
import type { Entry } from "../history/reader.js";
import type { Mode, ModeCost, VersionReport } from "./report.js";
import { type Placed, Window } from "./window.js";

export interface RunOptions extends Pick<TapOptions, "dialects"> {
  reminders?: ReminderOptions | undefined;
}

/** Estimates the last reminder's tokens by its bytes, as `learn` does, which suits Japanese. */
function tokensOfLastBlock(message: unknown, chars: number): number {
  const text = JSON.stringify(message);
  const block = text.slice(
    text.lastIndexOf("<system-reminder>"),
    text.lastIndexOf("</system-reminder>"),
  );
  const bytes = chars + new TextEncoder().encode(block).length - block.length;
  return Math.ceil((bytes * 2) / 7);
}

/** Deep equality. It is quick, since a tap's copy of a message shares all that is unchanged. */
function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const fields = Object.entries(a);
  return (
    fields.length === Object.keys(b).length &&
    fields.every(([key, value]) => same(value, Reflect.get(b, key)))
  );
}

export class ModeRun {
  readonly cost: ModeCost = { reminders: 0, charsAdded: 0, charsResent: 0, prefixLost: 0 };
  /** The reminders that were sent, and their tokens. It is filled in sticky mode only. */
  readonly sent: Omit<VersionReport, "staleCaught" | "onTarget"> = {
    reminders: [],
    tokensAdded: 0,
    tokensResent: 0,
  };
  readonly tap: Tap;
  #events: ReminderEvent[] = [];
  #window: Window;
  /** The latest request: its messages in the window, its length, and those sent changed. */
  #last = { messages: 0, end: 0, changed: new Map<Placed, unknown>() };
  #model: string | undefined;
  #carried = { chars: 0, tokens: 0 };
  /** The latest request had no prompt and no reply, as when a file starts with a reply. */
  #wasEmpty = false;

  constructor(
    readonly mode: Mode,
    { reminders, dialects }: RunOptions,
  ) {
    this.#window = new Window(mode === "ephemeral");
    this.tap = createTap({
      reminders: { ...reminders, mode },
      dialects,
      onEvent: (event) => {
        if (event.type === "reminder" || event.type === "task-write") this.#events.push(event);
      },
    });
  }

  push(entry: Entry): void {
    this.#window.push(entry);
  }

  /** Makes one request, and gives the writes that it showed and the reminder that it got. */
  request(request: number, model: string | undefined, hold = false): ReminderEvent[] {
    const window = this.#window;
    window.slide(this.#last.messages);
    const history = window.entries.map((entry) => entry.message);
    // A tap takes its first history for the past, and would not report the writes in it.
    if (this.#wasEmpty) this.tap.onToolCall(history);
    this.#wasEmpty = window.entries.every(({ kind }) => kind === "other");
    const sent = this.tap.onPreLlmRequest(history, { model, hold });

    const changed = new Map<Placed, unknown>();
    let reusable = this.#last.end;
    window.entries.forEach((entry, at) => {
      if (sent[at] !== entry.message) changed.set(entry, sent[at]);
      const before = this.#last.changed.get(entry) ?? entry.message;
      if (entry.start < reusable && !same(before, sent[at])) reusable = entry.start;
    });
    // Another model has no cache to lose.
    if (model === this.#model) this.cost.prefixLost += this.#last.end - reusable;
    this.#model = model;
    this.cost.charsResent += this.#carried.chars;
    this.sent.tokensResent += this.#carried.tokens;
    this.#last = { messages: history.length, end: window.end, changed };

    const events = this.#events.splice(0);
    for (const { type, reason = "idle", chars = 0 } of events) {
      if (type !== "reminder") continue;
      this.cost.reminders++;
      this.cost.charsAdded += chars;
      if (this.mode !== "sticky") continue;
      const tokens = tokensOfLastBlock(sent.at(-1), chars);
      this.sent.reminders.push({ request, reason });
      this.sent.tokensAdded += tokens;
      this.#carried.chars += chars;
      this.#carried.tokens += tokens;
    }
    return events;
  }

  /** Ends this history, and gives the writes in its last reply, which no request showed. */
  close(): ReminderEvent[] {
    const unseen = this.#window.entries.slice(this.#last.messages);
    this.tap.onToolCall(unseen.map((entry) => entry.message));
    this.#window = new Window(this.mode === "ephemeral");
    this.#last = { messages: 0, end: 0, changed: new Map() };
    this.#carried = { chars: 0, tokens: 0 };
    return this.#events.splice(0);
  }
}
