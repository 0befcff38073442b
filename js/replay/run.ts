/** One conversation, told to a sticky tap of each version and to an ephemeral one. */

import type { Listener } from "../history/reader.js";
import type { ReminderEvent, Task } from "../types.js";
import { Gaps } from "./gaps.js";
import { type Mode, ModeRun, type RunOptions } from "./mode-run.js";
import type { Moment, ReplayReport } from "./report.js";
import { byVersion, hitsOf, isAfterCompaction, type RuleVersion } from "./versions.js";

const isOpen = (task: Task) => task.status === "pending" || task.status === "in_progress";

export class Run implements Listener {
  readonly counts = { requests: 0, taskWrites: 0, compactions: 0 };
  readonly #gaps = new Gaps();
  readonly #rules: RuleVersion;
  readonly #versions: Record<RuleVersion, ModeRun>;
  /** The two that the timeline follows. */
  readonly #sticky: ModeRun;
  readonly #ephemeral: ModeRun;
  /** Every one but `#sticky`, which also tells the writes. */
  readonly #others: ModeRun[];
  /** Moments wait for the first request, as a file without one is refused. */
  readonly #early: Moment[] = [];
  #lastWrite = 0;

  constructor(
    options: RunOptions,
    private readonly onMoment: (moment: Moment) => void,
  ) {
    // This one comes first, since it has the options as they were given, and may refuse them.
    this.#ephemeral = new ModeRun("ephemeral", options);
    this.#versions = byVersion(
      (version) =>
        new ModeRun("sticky", { ...options, reminders: { ...options.reminders, version } }),
    );
    this.#rules = options.reminders?.version ?? 1;
    this.#sticky = this.#versions[this.#rules];
    const all = [...Object.values(this.#versions), this.#ephemeral];
    this.#others = all.filter((run) => run !== this.#sticky);
  }

  message: Listener["message"] = (entry) => {
    for (const run of [this.#sticky, ...this.#others]) run.push(entry);
  };

  request(model: string | undefined): void {
    const request = this.counts.requests + 1;
    const events = this.#sticky.request(request, model);
    this.#tellWrites(events);
    this.counts.requests = request;
    for (const moment of this.#early.splice(0)) this.#tell(moment);
    this.#tellReminders("sticky", events);
    for (const run of this.#others) {
      const events = run.request(request, model);
      if (run === this.#ephemeral) this.#tellReminders("ephemeral", events);
    }
  }

  compaction(): void {
    this.#close();
    this.counts.compactions++;
    this.#tell({ request: this.counts.requests + 1, type: "compaction" });
  }

  /** Ends the conversation. */
  finish(): Omit<ReplayReport, "source" | "skippedLines"> {
    this.#close();
    const openTasks = this.#openTasks();
    this.#gaps.end(this.counts.requests, openTasks);
    const gaps = this.#gaps.all;
    return {
      ...this.counts,
      openTasks,
      rules: this.#rules,
      modes: { sticky: this.#sticky.cost, ephemeral: this.#ephemeral.cost },
      gaps,
      listsLost: this.#sticky.sent.reminders.filter(isAfterCompaction).length,
      versions: byVersion((version) => {
        const { sent } = this.#versions[version];
        return { ...sent, ...hitsOf(sent.reminders, gaps) };
      }),
    };
  }

  dispose(): void {
    for (const run of [this.#sticky, ...this.#others]) run.tap.dispose();
  }

  #close(): void {
    this.#tellWrites(this.#sticky.close());
    for (const run of this.#others) run.close();
  }

  #openTasks(): Task[] {
    return this.#sticky.tap.tasks().filter(isOpen);
  }

  #tell(moment: Moment): void {
    if (this.counts.requests === 0) this.#early.push(moment);
    else this.onMoment(moment);
  }

  #tellWrites(events: ReminderEvent[]): void {
    const tools = events.filter(({ type }) => type === "task-write").map(({ tool }) => tool ?? "");
    if (tools.length === 0) return;
    this.counts.taskWrites += tools.length;
    const request = (this.#lastWrite = this.counts.requests);
    const open = this.#openTasks();
    this.#gaps.wrote(request, open);
    this.#tell({ request, type: "task-write", tools, open: open.length });
  }

  #tellReminders(mode: Mode, events: ReminderEvent[]): void {
    const request = this.counts.requests;
    const idle = request - this.#lastWrite;
    for (const { type, reason = "idle", open = 0, chars = 0 } of events) {
      if (type === "reminder") this.#tell({ request, type, mode, reason, idle, open, chars });
    }
  }
}
