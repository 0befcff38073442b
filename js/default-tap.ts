import { createTap } from "./tap.js";
import type { Tap, TapOptions } from "./types.js";

let tap: Tap | undefined;

const current = (): Tap => (tap ??= createTap());

/** Replaces the tap behind the three exported hooks, and gives it for its other members. */
export function configure(options?: TapOptions): Tap {
  const next = createTap(options);
  tap?.dispose();
  return (tap = next);
}

export const onPreLlmRequest: Tap["onPreLlmRequest"] = (messages, context) =>
  current().onPreLlmRequest(messages, context);

export const onToolCall: Tap["onToolCall"] = (seen, context) => current().onToolCall(seen, context);

export const onSummaryRefreshed: Tap["onSummaryRefreshed"] = (summary, layers) =>
  current().onSummaryRefreshed(summary, layers);
