/** Runs a recorded conversation through real taps. Needs nothing of Node. */

import { type Bytes, NoConversation, type ReadOptions, readTranscript } from "../history/read.js";
import type { ReminderOptions, TapOptions } from "../types.js";
import type { Moment, ReplayReport } from "./report.js";
import { Run } from "./run.js";

export type { SourceName } from "../history/reader.js";
export type { Bytes, Unreadable, Warning, WarningKind } from "../history/read.js";
export type { Gap } from "./gaps.js";
export type { Mode, ModeCost } from "./mode-run.js";
export type { Moment, ReplayReport } from "./report.js";
export { type Verdict, verdict } from "./verdict.js";
export type { RuleVersion, VersionReport } from "./versions.js";

/** A conversation may well go on after a night. */
const UNDER_WAY_MS = 24 * 3_600_000;

export interface ReplayOptions extends ReadOptions {
  /**
   * Thresholds for every tap, where what is left out takes each mode's default, and the version
   * that `modes` and the timeline follow.
   */
  reminders?:
    Pick<ReminderOptions, "after" | "cooldown" | "backoff" | "limit" | "version"> | undefined;
  dialects?: TapOptions["dialects"];
  /** Counts every reminder in `versions`, as a program of your own gets them, whatever the host. */
  everyReminder?: boolean | undefined;
  /** Told the timeline in order. Nothing of it is kept. */
  onMoment?: ((moment: Moment) => void) | undefined;
}

/**
 * Replays a host's transcript, or plain JSON messages.
 * Rejects with `INVALID_INPUT` when it holds no reply of a main agent.
 */
export async function replay(bytes: Bytes, options: ReplayOptions = {}): Promise<ReplayReport> {
  const run = new Run(options, (moment) => options.onMoment?.(moment));
  try {
    const { sawSubAgent, lastTime, ...file } = await readTranscript(
      bytes,
      (host) => {
        if (!options.everyReminder) run.host = host;
        return host.history(run);
      },
      options,
    );
    const isUnderWay = Math.abs(Date.now() - lastTime.getTime()) < UNDER_WAY_MS;
    if (run.counts.requests > 0) return { ...file, ...run.finish(isUnderWay) };
    throw sawSubAgent
      ? new NoConversation(
          "no model replies found: those of sub-agents are left out",
          "sub-agents-only",
        )
      : new NoConversation("no model replies found: it ends before the first", "no-replies");
  } finally {
    run.dispose();
  }
}
