import { createTap } from "shouldertap";

export const SUMMARY = "Built refunds. The user again asked for integer cents.";
export const SENTENCE = "Amounts in cents keep coming up; worth keeping?";
export const RULE = "Store amounts as integer cents.";
export const HINT = `HINT: ${SENTENCE}\nRULE: ${RULE}\nQUOTE: again asked for integer cents`;
export const OTHER_SENTENCE = "Dates in UTC keep coming up; worth keeping?";

/**
 * A tap with a scripted model that gives `replies` in order, then the last one for good. A reply
 * that is a function is called with the request.
 */
export function scripted(replies, options = {}) {
  const calls = [];
  const events = [];
  const llm = (request) => {
    const reply = replies[Math.min(calls.length, replies.length - 1)];
    calls.push(request);
    return typeof reply === "function" ? reply(request) : reply;
  };
  const tap = createTap({ llm, onEvent: (event) => events.push(event), ...options });
  const prompt = () => calls.at(-1).messages.at(-1).content;
  return { tap, calls, events, prompt, reason: () => events.at(-1).reason };
}

/** The same, after its first hint. */
export async function hinted(replies = [HINT], options = {}) {
  const session = scripted(replies, options);
  const [message] = await session.tap.onSummaryRefreshed(SUMMARY);
  return { ...session, message, id: message.hint.id };
}

/** A function that takes a chat with `tap` some turns further. */
export function chatWith(tap) {
  const history = [];
  return (turns) => {
    for (let turn = 0; turn < turns; turn++) {
      history.push({ role: "user", content: `Question ${history.length}` });
      tap.onPreLlmRequest(history);
      history.push({ role: "assistant", content: "Answer" });
    }
  };
}

/** A reply that arrives when `give` is called. */
export function delayed() {
  let give;
  const promise = new Promise((resolve) => (give = resolve));
  return { reply: () => promise, give };
}

export const never = () => new Promise(() => {});
export const failing = () => {
  throw new Error("overloaded");
};
export const stored = (tap) => JSON.parse(JSON.stringify(tap.snapshot()));
