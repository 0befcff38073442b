import type { SourceName } from "../history/reader.js";
import type { Task } from "../types.js";
import type { Gap } from "./gaps.js";
import type { Mode, ModeCost } from "./mode-run.js";
import type { RuleVersion, VersionReport } from "./versions.js";

/** `request` counts from 1. A write belongs to the request whose reply made it. */
export type Moment = { request: number } & (
  | { type: "task-write"; tools: string[]; open: number }
  | { type: "reminder"; mode: Mode; reason: string; idle: number; open: number; chars: number }
  | { type: "compaction" }
);

export interface ReplayReport {
  source: SourceName;
  requests: number;
  taskWrites: number;
  compactions: number;
  skippedLines: number;
  openTasks: Task[];
  /** The version that `modes` and the timeline follow. */
  rules: RuleVersion;
  modes: Record<Mode, ModeCost>;
  gaps: Gap[];
  /** Compactions that took an open list out of the history. */
  listsLost: number;
  versions: Record<RuleVersion, VersionReport>;
}
