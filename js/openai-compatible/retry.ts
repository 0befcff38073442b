import { type Completion, errorIn } from "./completion.js";

/** The statuses of failures that often pass. 529 is Anthropic's "overloaded". */
const PASSING = [429, 500, 503, 529];

/** Milliseconds to wait before asking again, or `undefined` if waiting would not help. */
export function retryDelay(
  { status, headers }: Pick<Response, "status" | "headers">,
  completion: Completion | undefined,
  retriesMade: number,
): number | undefined {
  const { code } = Object(errorIn(completion));
  const isBusy = PASSING.includes(status === 200 ? code : status);
  // OpenAI also answers 429 when the account has no credit left.
  if (!isBusy || code === "insufficient_quota") return undefined;

  const asked = headers.get("retry-after") ?? "";
  if (/^\d+(\.\d+)?$/.test(asked)) return Number(asked) * 1000;
  // A date is by the server's clock, which may differ from ours.
  const untilDate = Date.parse(asked) - (Date.parse(headers.get("date") ?? "") || Date.now());
  if (!Number.isNaN(untilDate)) return Math.max(untilDate, 0);
  return 500 * 2 ** retriesMade * (1 - Math.random() / 4);
}

/** Rejects as soon as `signal` aborts. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(resolve, milliseconds);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}
