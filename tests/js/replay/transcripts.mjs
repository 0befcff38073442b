// Writes one made-up conversation in each kind of transcript. A script is an iterable of steps.

import { replay } from "shouldertap/replay";

export const say = (text) => ({ say: text });
export const answer = (text) => ({ answer: text });
export const plan = (...tasks) => ({ plan: tasks });
export const work = (times, output = "ok") => Array.from({ length: times }, () => ({ output }));
export const compact = (summary) => ({ summary });

/** 21 requests: a list of two open tasks, 19 tool calls and an answer. */
export const forgetful = [
  say("Add CSV export"),
  plan(["Write the exporter", "in_progress"], ["テストを書く", "pending"]),
  ...work(19),
  answer("Done."),
];

const todos = (tasks) => ({ todos: tasks.map(([content, status]) => ({ content, status })) });

export function* claudeCode(script) {
  const user = (content, rest) => ({ type: "user", message: { role: "user", content }, ...rest });
  let n = 0;
  yield { type: "file-history-snapshot", snapshot: {} };
  for (const step of script) {
    const id = `toolu_${++n}`;
    const reply = (block) => ({
      type: "assistant",
      message: { id: `msg_${n}`, role: "assistant", model: "claude-opus-4-5", content: [block] },
    });
    if (step.say) yield user(step.say);
    else if (step.answer) yield reply({ type: "text", text: step.answer });
    else if (step.summary) {
      yield { type: "system", subtype: "compact_boundary" };
      yield user(step.summary, { isCompactSummary: true });
    } else {
      const [name, input] = step.plan ? ["TodoWrite", todos(step.plan)] : ["Read", { path: "a" }];
      yield reply({ type: "thinking", thinking: "Next step.", signature: "c2ln" });
      yield reply({ type: "tool_use", id, name, input });
      yield user([{ type: "tool_result", tool_use_id: id, content: step.output ?? "Saved" }]);
    }
  }
}

export function* codex(script) {
  const item = (payload) => ({ type: "response_item", payload });
  const text = (role, type, text) => item({ type: "message", role, content: [{ type, text }] });
  let n = 0;
  yield { type: "session_meta", payload: { id: "session" } };
  yield { type: "turn_context", payload: { model: "gpt-5-codex" } };
  for (const step of script) {
    const call_id = `call_${++n}`;
    if (step.say) yield text("user", "input_text", step.say);
    else if (step.answer) yield text("assistant", "output_text", step.answer);
    else if (step.summary) yield { type: "compacted", payload: { message: step.summary } };
    else {
      const plan = step.plan?.map(([step, status]) => ({ step, status }));
      const name = plan ? "update_plan" : "shell";
      yield item({ type: "reasoning", summary: [] });
      yield item({ type: "function_call", call_id, name, arguments: JSON.stringify({ plan }) });
      yield item({ type: "function_call_output", call_id, output: step.output ?? "Plan updated" });
    }
  }
}

export function* chat(script, taskTool = "TodoWrite") {
  let n = 0;
  for (const step of script) {
    const id = `call_${++n}`;
    if (step.say) yield { role: "user", content: step.say };
    else if (step.answer) yield { role: "assistant", content: step.answer };
    else {
      const [name, input] = step.plan ? [taskTool, todos(step.plan)] : ["read", {}];
      const call = { id, type: "function", function: { name, arguments: JSON.stringify(input) } };
      yield { role: "assistant", content: null, tool_calls: [call] };
      yield { role: "tool", tool_call_id: id, content: step.output ?? "Saved" };
    }
  }
}

export const jsonLines = (records) => [...records].map((r) => `${JSON.stringify(r)}\n`).join("");

/** Replays a text or bytes in chunks of `size`, and gives the report with all that was told. */
export async function replayText(text, { size = 65_536, ...options } = {}) {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
  const timeline = [];
  const warnings = [];
  const report = await replay(chunks, {
    ...options,
    onMoment: (moment) => timeline.push(moment),
    onWarning: (warning) => warnings.push(warning),
  });
  return { ...report, timeline, warnings };
}

export const remindersOf = ({ timeline }, mode) =>
  timeline.filter((moment) => moment.mode === mode).map((moment) => moment.request);
