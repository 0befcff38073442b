// What the journal keeps of a tool call: only a task tool's, and only what reminders are made from.
import { type Call, type Payload, unique } from "./protocol.js";

/** The hosts' own task tools. */
const OWN_TOOLS =
  /^(TodoWrite|Task(Create|Update|List)|update_plan|write_todos|todo_write|tracker_(create_task|update_task|add_dependency))$/;
/** Wider than the names that the core knows. It only spares asking the core about other tools. */
const ABOUT_TASKS = /todo|task|plan|tracker/i;
const ABOUT_SUB_AGENTS = /agent$|^task$/i;

/** No reminder shows these. Gemini's `write_todos` has its subjects under `description`. */
const UNREAD = ["explanation", "metadata", "activeForm", "oldTodos", "newTodos"];
/** The core reads no more of a task's text, or of a result that is not the list. */
const [MAX_TEXT, MAX_RESULT] = [4_000, 200];
const MAX_DEPTH = 6;
const MAX_JSON = 128 * 1024;

export function callsIn(payload: Payload, output: unknown, isError = false): Call[] | undefined {
  const { tool_name: name = "", tool_input: input, tool_use_id: id = unique() } = payload;
  // A sub-agent's brief and report are not read, and so are not stored.
  if (ABOUT_SUB_AGENTS.test(name)) return [{ name, id }];
  return ABOUT_TASKS.test(name) ? [{ name, input, output, id, isError }] : undefined;
}

export async function toStore(calls: readonly Call[] | undefined): Promise<Call[] | undefined> {
  const kept = [];
  for (const { name, input, output, ...rest } of calls ?? []) {
    const call = {
      ...rest,
      name,
      input: essenceOf(input, MAX_TEXT),
      output: essenceOf(output, name.endsWith("TaskList") ? MAX_JSON : MAX_RESULT),
    };
    const isKnown = OWN_TOOLS.test(name) || ABOUT_SUB_AGENTS.test(name);
    if (isKnown || (await import("./decide.js")).writesTasks(call)) kept.push(call);
  }
  return kept.length > 0 ? kept : undefined;
}

function essenceOf(value: unknown, maxText: number): unknown {
  const essence = pruned(value, maxText, MAX_DEPTH);
  return JSON.stringify(essence ?? null).length > MAX_JSON ? "" : essence;
}

function pruned(value: unknown, maxText: number, depth: number): unknown {
  if (depth === 0) return undefined;
  const inner = (item: unknown) => pruned(item, maxText, depth - 1);
  if (typeof value === "string") {
    const data = parsed(value);
    // JSON that is cut short could not be read.
    return data ? JSON.stringify(inner(data)) : value.slice(0, maxText);
  }
  if (Array.isArray(value)) return value.map(inner);
  if (typeof value !== "object" || value === null) return value;
  const hasSubject = ["subject", "title", "taskId"].some((key) => key in value);
  const unread = hasSubject ? [...UNREAD, "description"] : UNREAD;
  const fields = Object.entries(value).filter(([key]) => !unread.includes(key));
  return Object.fromEntries(fields.map(([key, item]) => [key, inner(item)]));
}

function parsed(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
