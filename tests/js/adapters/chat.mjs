// A chat that goes through the fetch adapter, to a `fetch` that only records.
import { shouldertap } from "shouldertap/fetch";

export const URL = "http://127.0.0.1/v1/chat/completions";

function exchange(id, name, input) {
  const call = { id, type: "function", function: { name, arguments: JSON.stringify(input) } };
  return [
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: id, content: "Done." },
  ];
}

/** The history at request `number`, from 2. The plan is the first reply, so 9 gets a reminder. */
export const historyAt = (number, subject = "Write the parser") => [
  { role: "user", content: `Please: ${subject}` },
  ...exchange("plan", "write_todos", { todos: [{ content: subject, status: "pending" }] }),
  ...Array.from({ length: number - 2 }, (_, at) => exchange(`call_${at}`, "work", {})).flat(),
];

export const bodyOf = (messages) =>
  JSON.stringify({ model: "gpt-4.1", messages, tools: [{ function: { name: "write_todos" } }] });

export function open(options) {
  const events = [];
  const onEvent = (event) => events.push(event);
  const adapter = shouldertap({ fetch: async (_, init) => init, onEvent, ...options });
  /** Gives the messages as they went out. */
  async function send(key, messages) {
    const headers = key ? { "x-shouldertap-key": key } : {};
    const sent = await adapter(URL, { method: "POST", headers, body: bodyOf(messages) });
    return JSON.parse(sent.body).messages;
  }
  const faults = () => events.filter(({ type }) => type === "fault").map(({ reason }) => reason);
  return { adapter, send, events, faults };
}

/** The numbers of the requests whose last message carries a reminder. */
export const reminded = (messages) =>
  messages.flatMap(({ content }, at) => (content?.includes("<system-reminder>") ? at / 2 + 1 : []));
