import { load } from "../load.js";
import { whatIsDue as due } from "../wasm/shouldertap.js";

/** What a coding agent knows of a project. Times are milliseconds since 1970. */
export interface Calendar {
  past: { kind: string; time: number }[];
  now: number;
  newConversations: number;
  lastLearnt: number;
  mayLearn: boolean;
}

/** What may happen now: a run of `learn`, a hint, or else a line about new conversations. */
export function whatIsDue(calendar: Calendar) {
  load();
  return due(calendar) as { learn: boolean; hint: boolean; newConversations: boolean };
}
