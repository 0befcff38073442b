/** Runs a recorded conversation through real taps. Needs nothing of Node. */

import { type Bytes, NoConversation, type ReadOptions, readTranscript } from "../history/read.js";
import type { ReminderOptions, TapOptions } from "../types.js";
import type { Moment, ReplayReport } from "./report.js";
import { Run } from "./run.js";

export type { SourceName } from "../history/reader.js";
export type { Bytes, Unreadable, Warning, WarningKind } from "../history/read.js";
export type { Gap } from "./gaps.js";
export type { Mode, ModeCost, Moment, ReplayReport, RuleVersion, VersionReport } from "./report.js";
export { type Verdict, verdict } from "./verdict.js";

/** A conversation whose last record is this recent may well go on, so its list is not abandoned. */
const UNDER_WAY_MS = 24 * 3_600_000;

export interface ReplayOptions extends ReadOptions {
  /**
   * The reminder's thresholds, and the timing version that `modes` and the timeline follow. A
   * threshold that is left out takes each mode's default.
   */
  reminders?:
    Pick<ReminderOptions, "after" | "cooldown" | "backoff" | "limit" | "version"> | undefined;
  dialects?: TapOptions["dialects"];
  /** Counts every reminder in `versions`, as your own program gets them, whatever the agent. */
  everyReminder?: boolean | undefined;
  /** Told the timeline in order. Nothing of it is kept. */
  onMoment?: ((moment: Moment) => void) | undefined;
}

/**
 * Replays an agent's transcript, or plain JSON messages. Rejects with `INVALID_INPUT` when it holds
 * no reply of a main agent.
 *
 * The file is streamed. Only a conversation of pi, Gemini CLI or Qwen Code is held whole, because
 * its last line can change which branch counts. As in use, a tap is not told of a compaction and
 * has to notice it. The replayed history differs from what was sent in these ways:
 *
 * - What an agent adds or prunes for one request only is missing, as Claude Code's attachments are.
 * - In Claude Code and Codex, a rewound branch stays in the history, but none of its gaps is stale.
 * - A Codex fork that only points to its parent's file is replayed from the fork on, and `verdict`
 *   cannot match it with that parent.
 * - Copilot CLI and older versions of Codex record a summary without the text around it.
 */
export async function replay(bytes: Bytes, options: ReplayOptions = {}): Promise<ReplayReport> {
  const run = new Run(options, (moment) => options.onMoment?.(moment));
  try {
    const { sawSubAgent, lastTime, ...file } = await readTranscript(
      bytes,
      (format) => {
        if (!options.everyReminder) run.format = format;
        return format.history(run);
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
