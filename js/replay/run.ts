/**
 * One conversation, told to a tap in each mode for the timeline, and to a sticky tap of each
 * timing version that reminds only where the agent would let it.
 */

import type { Entry, TranscriptFormat, Listener } from "../history/reader.js";
import type { ReminderEvent, Task } from "../types.js";
import { Gaps } from "./gaps.js";
import { ModeRun, type RunOptions } from "./mode-run.js";
import { byVersion, hitsOf, isAfterCompaction } from "./report.js";
import type { Mode, Moment, ReplayReport, RuleVersion } from "./report.js";

const isOpen = (task: Task) => task.status === "pending" || task.status === "in_progress";

/** A shorter id may be a mere counter, which other conversations have too. */
const CALL_ID = /"(?:id|call_id|toolCallId)":"([^"\\]{16,200})"/;

/** Bounds the messages kept of one step, so that a file without replies does not fill memory. */
const MAX_LATEST = 200;

export class Run implements Listener {
  readonly counts = { requests: 0, taskWrites: 0, compactions: 0 };
  readonly #gaps = new Gaps();
  readonly #timing: RuleVersion;
  readonly #versions: Record<RuleVersion, ModeRun>;
  /** The timeline follows these two runs. */
  readonly #sticky: ModeRun;
  readonly #ephemeral: ModeRun;
  /** Every run but `#sticky`, which is also the one that reports task writes. */
  readonly #others: ModeRun[];
  /** Moments wait for the first request, as a file without one is refused. */
  readonly #early: Moment[] = [];
  #lastWrite = 0;
  #latest: Entry[] = [];
  #isAfterCompaction = false;
  #wasRewound = false;
  /** A rewind waits for the next request, which shows the task writes of the reply before it. */
  readonly #rewinds: [kept: number, requests: number][] = [];
  /** The transcript's format says which reminders its agent gets. It is set at the first record. */
  format: Pick<TranscriptFormat, "getsReminder"> = {};

  constructor(
    options: RunOptions,
    private readonly onMoment: (moment: Moment) => void,
  ) {
    // This run is made first, since it gets the options as they were given, and may refuse them.
    this.#ephemeral = new ModeRun("ephemeral", options);
    this.#versions = byVersion(
      (version) =>
        new ModeRun("sticky", { ...options, reminders: { ...options.reminders, version } }),
    );
    this.#timing = options.reminders?.version ?? 1;
    this.#sticky = new ModeRun("sticky", {
      ...options,
      reminders: { ...options.reminders, version: this.#timing },
    });
    this.#others = [...Object.values(this.#versions), this.#ephemeral];
  }

  message: Listener["message"] = (entry) => {
    if (entry.kind === "reply" && this.#latest.at(-1)?.kind !== "reply") this.#latest = [];
    if (this.#latest.push(entry) > MAX_LATEST) this.#latest.shift();
    for (const run of [this.#sticky, ...this.#others]) run.push(entry);
  };

  request(model: string | undefined): void {
    const request = this.counts.requests + 1;
    const events = this.#sticky.request(request, model);
    this.#tellWrites(events);
    this.#tellRewinds();
    this.counts.requests = request;
    for (const moment of this.#early.splice(0)) this.#tell(moment);
    this.#tellReminders("sticky", events);
    this.#tellReminders("ephemeral", this.#ephemeral.request(request, model));

    const idle = request - this.#lastWrite;
    const moment = { latest: this.#latest, idle, isAfterCompaction: this.#isAfterCompaction };
    // The taps still see a list that was written in a rewound branch.
    const isTakenBack = this.#wasRewound && !this.#gaps.hasOpenTask;
    const hold = isTakenBack || this.format.getsReminder?.(moment) === false;
    for (const run of Object.values(this.#versions)) run.request(request, model, hold);
    [this.#latest, this.#isAfterCompaction] = [[], false];
  }

  rewind(requests: number): void {
    const now = this.counts.requests;
    this.#rewinds.push([now - requests, now]);
    this.#wasRewound = true;
  }

  compaction(): void {
    this.#close();
    [this.#latest, this.#isAfterCompaction] = [[], true];
    this.counts.compactions++;
    this.#tell({ request: this.counts.requests + 1, type: "compaction" });
  }

  /** A conversation that is under way has not abandoned its list. */
  finish(isUnderWay: boolean): Omit<ReplayReport, "source" | "skippedLines"> {
    this.#close();
    const openTasks = this.#openTasks();
    this.#gaps.end(this.counts.requests, !isUnderWay);
    const gaps = this.#gaps.all;
    return {
      ...this.counts,
      openTasks,
      rules: this.#timing,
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
    this.#tellRewinds();
    for (const run of this.#others) run.close();
  }

  #tellRewinds(): void {
    for (const [kept, requests] of this.#rewinds.splice(0)) this.#gaps.rewound(kept, requests);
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
    const reply = this.#latest.filter(({ kind }) => kind === "reply").map((it) => it.message);
    this.#gaps.wrote(request, open, CALL_ID.exec(JSON.stringify(reply))?.[1]);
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
