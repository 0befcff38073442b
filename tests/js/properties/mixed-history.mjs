// Histories whose messages are nearly right, and so lie on the borders between formats.
import { formats, rebuilt } from "../support/formats.mjs";

const todos = [{ content: "Write it", status: "pending" }];
const bash = (id) => ({ id, name: "Bash", input: { command: "ls" }, output: "ok" });
const turn = (format, calls) => [...format.ask(calls), ...format.answer(calls)];

const OPENING = [
  ...formats.anthropic.user("Go"),
  ...turn(formats.anthropic, [{ id: "write", name: "TodoWrite", input: { todos }, output: "ok" }]),
];

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const within = (value) =>
  typeof value === "object" && value !== null
    ? [value, ...Object.values(value).flatMap(within)]
    : [];

const RIDER = { task_progress: "- [ ] Ride along" };
const BLOCK = "<system-reminder>a</system-reminder>";
const MESSAGES = Object.values(formats).flatMap((format) => [
  ...format.user("Go on"),
  ...format.say("Done"),
  ...turn(format, [bash("a")]),
  ...turn(format, [bash("a"), bash("b")]),
]);
const [claudeCall] = formats.anthropic.ask([bash("a")]);
MESSAGES.push(
  { type: "function_call", call_id: "a", name: "Bash", input: RIDER },
  { ...formats.langchain.ask([bash("a")])[0], content: claudeCall.content },
  { ...formats.gemini.answer([bash("a")])[0], role: "tool", tool_call_id: "b" },
);
const RECORDS = [
  ...MESSAGES.flatMap(within).filter(isRecord),
  { type: "thinking", thinking: "Hm" },
  { type: "server_tool_use", id: "s" },
  { type: "web_search_tool_result" },
  { type: "image", cachePoint: {} },
  { caller: { type: "direct" }, providerExecuted: true, thought: true },
  { caller: { type: "code_execution" }, function_call: { name: "Bash", arguments: "{}" } },
  { name: "TodoWrite", custom: { name: "Bash", input: "ls" }, encrypted_content: "x" },
  { input: RIDER, args: RIDER, arguments: JSON.stringify(RIDER) },
];
const FIELDS = RECORDS.flatMap(Object.entries);
/** Each name as often as any other, so that the rare fields get their turn. */
const KEYS = [...new Set(FIELDS.map(([key]) => key))];
const ODD = [undefined, null, "", 7, true, [], {}, BLOCK, `Text\n\n${BLOCK}`];

function mutate(message, { pick, chance, below }) {
  const target = pick(within(message));
  if (Array.isArray(target)) {
    target.splice(below(target.length + 1), below(2), rebuilt(pick(chance(90) ? RECORDS : ODD)));
  } else if (chance(30)) {
    target[pick(Object.keys(target))] = rebuilt(pick(ODD));
  } else {
    const key = pick(KEYS);
    target[key] = rebuilt(pick(FIELDS.filter(([other]) => other === key))[1]);
  }
}

/** A task list is written, and then come `length` such messages. */
export function mixedHistory(random, length) {
  const mixed = Array.from({ length }, () => {
    const message = rebuilt(random.pick(MESSAGES));
    for (let edits = 1 + random.below(2); edits > 0; edits--) mutate(message, random);
    return message;
  });
  return [...OPENING, ...mixed];
}
