/** Runs a recorded conversation through real taps, in both modes. Needs nothing of Node. */

import type { ReminderEvent, ReminderOptions, TapOptions, Task } from "../types.js";
import { ModeRun, type Mode, type ModeCost } from "./mode-run.js";
import {
  type Bytes,
  NoConversation,
  type ReadOptions,
  readTranscript,
} from "../transcripts/read.js";
import type { Listener, SourceName } from "../transcripts/host.js";

export type { Mode, ModeCost } from "./mode-run.js";
export type { Bytes, Warning } from "../transcripts/read.js";
export type { SourceName } from "../transcripts/host.js";

/** `request` counts from 1. A write belongs to the request whose reply made it. */
export type Moment = { request: number } & (
  | { type: "task-write"; tools: string[]; open: number }
  | { type: "reminder"; mode: Mode; reason: string; idle: number; open: number; chars: number }
  | { type: "compaction" }
);

export interface ReplayOptions extends ReadOptions {
  /** Thresholds for both modes. What is left out takes each mode's default. */
  reminders?: Pick<ReminderOptions, "after" | "cooldown" | "backoff" | "limit"> | undefined;
  dialects?: TapOptions["dialects"];
  /** Told the timeline in order. Nothing of it is kept. */
  onMoment?: ((moment: Moment) => void) | undefined;
}

export interface ReplayReport {
  source: SourceName;
  requests: number;
  taskWrites: number;
  compactions: number;
  skippedLines: number;
  openTasks: Task[];
  modes: Record<Mode, ModeCost>;
}

const isOpen = (task: Task) => task.status === "pending" || task.status === "in_progress";

class Run implements Listener {
  readonly counts = { requests: 0, taskWrites: 0, compactions: 0 };
  #lastWrite = 0;

  constructor(
    private readonly sticky: ModeRun,
    private readonly ephemeral: ModeRun,
    private readonly tell: (moment: Moment) => void,
  ) {}

  message: Listener["message"] = (entry) => {
    this.sticky.push(entry);
    this.ephemeral.push(entry);
  };

  request(model: string | undefined): void {
    const events = this.sticky.request(model);
    this.#tellWrites(events);
    this.counts.requests++;
    this.#tellReminders("sticky", events);
    this.#tellReminders("ephemeral", this.ephemeral.request(model));
  }

  compaction(): void {
    this.close();
    this.counts.compactions++;
    this.tell({ request: this.counts.requests + 1, type: "compaction" });
  }

  close(): void {
    this.#tellWrites(this.sticky.close());
    this.ephemeral.close();
  }

  openTasks(): Task[] {
    return this.sticky.tap.tasks().filter(isOpen);
  }

  #tellWrites(events: ReminderEvent[]): void {
    const tools = events.filter(({ type }) => type === "task-write").map(({ tool }) => tool ?? "");
    if (tools.length === 0) return;
    this.counts.taskWrites += tools.length;
    const request = (this.#lastWrite = this.counts.requests);
    this.tell({ request, type: "task-write", tools, open: this.openTasks().length });
  }

  #tellReminders(mode: Mode, events: ReminderEvent[]): void {
    const request = this.counts.requests;
    const idle = request - this.#lastWrite;
    for (const { type, reason = "idle", open = 0, chars = 0 } of events) {
      if (type === "reminder") this.tell({ request, type, mode, reason, idle, open, chars });
    }
  }
}

/**
 * Replays a host's transcript, or plain JSON messages.
 * Rejects with `INVALID_INPUT` when it holds no reply of a main agent.
 */
export async function replay(bytes: Bytes, options: ReplayOptions = {}): Promise<ReplayReport> {
  const sticky = new ModeRun("sticky", options);
  const ephemeral = new ModeRun("ephemeral", options);
  try {
    const run = new Run(sticky, ephemeral, (moment) => options.onMoment?.(moment));
    const { source, skippedLines, sawSubAgent } = await readTranscript(
      bytes,
      (host) => host.history(run),
      options,
    );
    run.close();
    if (run.counts.requests === 0) {
      const cause = sawSubAgent ? "those of sub-agents are left out" : "it ends before the first";
      throw new NoConversation(`no model replies found: ${cause}`);
    }
    const modes = { sticky: sticky.cost, ephemeral: ephemeral.cost };
    return { source, ...run.counts, skippedLines, openTasks: run.openTasks(), modes };
  } finally {
    sticky.tap.dispose();
    ephemeral.tap.dispose();
  }
}
