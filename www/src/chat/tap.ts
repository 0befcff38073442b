/** Makes the tap of a stored chat, or of a new chat in the same project. */

import { createTap, type HintRecord, type Tap, type TapOptions } from "shouldertap";
import type { Decision, State } from "./state.js";

const isOpen = ({ status }: Decision) => status === "pending" || status === "removed";

export function openTap(state: State, given: TapOptions): Tap {
  const { summary, snapshot, decisions, timing } = state;
  // The cooldown would leave the messages after a remark unchecked. `memory.ts` spaces out hints.
  const options = { ...given, reminders: { version: timing }, hints: { cooldown: 0 }, summary };
  if (snapshot) return createTap({ ...options, snapshot });

  // A new tap takes only decided hints. An open one comes in as a Never that is then taken back.
  const decided = decisions.map((decision): HintRecord => ({
    ...decision,
    status: decision.status === "accepted" ? "accepted" : "dismissed",
  }));
  const tap = createTap({ ...options, decisions: decided });
  for (const { id } of decisions.filter(isOpen)) tap.undismiss(id);
  return tap;
}
