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

/** One request that is put in three ways, each after another task. */
export const REPEATED = {
  English: {
    tasks: ["Fix the cart total", "Add search", "Speed up the build"],
    said: [
      "Please open the PR as a draft.",
      "Don't ask for review yet, keep it a draft",
      "Make that a draft pull request",
    ],
    sentence: "Draft pull requests keep coming up; worth keeping?",
    rule: "Open pull requests as drafts.",
  },
  Japanese: {
    tasks: ["合計を修正", "検索を追加", "高速化して"],
    said: [
      "PRは下書きで作って",
      "レビューはまだ。ドラフトのままにして",
      "下書きのプルリクにしてください",
    ],
    sentence: "PRを下書きにする話が続いています。メモリに残しますか？",
    rule: "PRは下書きで作成する。",
  },
};

/** A scripted model that hints once its prompt shows all that was `said`, and cites it. */
export function noticing({ said, sentence, rule }) {
  const prompts = [];
  function llm({ messages }) {
    prompts.push(messages.map(({ content }) => content).join("\n"));
    if (!said.every((words) => prompts.at(-1).includes(words))) return "NONE";
    return [`HINT: ${sentence}`, `RULE: ${rule}`, ...said.map((it) => `QUOTE: ${it}`)].join("\n");
  }
  return { llm, prompts };
}

/** The history of each request in a conversation in which the person says these things. */
export const requestsOf = (...said) =>
  said.map((_, turn) =>
    said
      .slice(0, turn + 1)
      .flatMap((content) => [
        { role: "user", content },
        { role: "assistant", content: "Done." },
      ])
      .slice(0, -1),
  );
