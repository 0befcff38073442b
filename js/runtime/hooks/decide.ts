// Tells the tap what happened. Hosts store what a hook adds, so each request is given to it as
// one whose history a server holds.
import { readFileSync } from "node:fs";
import type { ReminderEvent, ReminderStatus, Snapshot } from "../../types.js";
import { Core, initSync, onPreLlmRequest, onStop, onToolCall } from "../../wasm/shouldertap.js";
import { REMINDER_OPTIONS } from "../settings.js";
import type { Checkpoint } from "./journal.js";
import type { Call, Happening } from "./protocol.js";

// Not `createTap`, whose module as text takes three times as long to start.
initSync({ module: readFileSync(new URL("../../wasm/shouldertap_bg.wasm", import.meta.url)) });

export { maskSecrets } from "../../wasm/shouldertap.js";

export interface Decision {
  /** The block for the model, if the last happening calls for one. */
  block: string | undefined;
  /** The tap's events on the last happening. */
  events: ReminderEvent[];
  state: Omit<Checkpoint, "length">;
}

export function decide(start: Checkpoint, happenings: readonly Happening[]): Decision {
  const core = new Core({ reminders: REMINDER_OPTIONS, snapshot: start.snapshot, onEvent() {} });
  let { request, compaction, readFrom } = start;
  let block: string | undefined;
  let events: ReminderEvent[] = [];
  for (const it of happenings) {
    block = undefined;
    if (it.idle !== undefined && it.request !== request) countUnseen(core, it);
    if (it.tasks) unlessRefused(() => core.setTasks(it.tasks));
    if (it.compaction !== undefined && it.compaction !== compaction) core.compacted();
    for (const call of it.calls ?? []) unlessRefused(() => onToolCall(core, call, undefined));
    if (it.request !== undefined && it.request !== request) block = onRequest(core, it);
    if (it.stop !== undefined) block = onStopping(core, it.stop, request);
    request = it.request ?? request;
    compaction = it.compaction ?? compaction;
    readFrom = it.readFrom ?? readFrom;
    events = (core.takeEvents() as ReminderEvent[] | undefined) ?? [];
  }
  const { dueIn } = core.status() as ReminderStatus;
  const snapshot = core.snapshot() as Snapshot;
  return { block, events, state: { snapshot, dueIn, request, compaction, readFrom } };
}

function ofNewTap<Result>(read: (core: Core) => Result): Result {
  const core = new Core({ reminders: REMINDER_OPTIONS, onEvent() {} });
  try {
    return read(core);
  } finally {
    core.free();
  }
}

/** Whether the core takes the call for a write to the task list, by its name and its shape. */
export const writesTasks = (call: Call) =>
  ofNewTap((core) => {
    unlessRefused(() => onToolCall(core, { ...call, output: "", isError: false }, undefined));
    const events = (core.takeEvents() as ReminderEvent[] | undefined) ?? [];
    return events.some(({ type }) => type === "task-write");
  });

export const isFromLaterRelease = (snapshot: Snapshot | undefined) =>
  Number(snapshot?.version) > ofNewTap((core) => (core.snapshot() as Snapshot).version);

/** The line stays in the journal, so an error here would come again at every later step. */
function unlessRefused(tell: () => void): void {
  try {
    tell();
  } catch (error) {
    if (!["INVALID_INPUT", "TOO_LARGE"].includes(Object(error).code)) throw error;
  }
}

function countUnseen(core: Core, { request, idle = 0 }: Happening): void {
  const seen = (core.status() as ReminderStatus).idle;
  for (let unseen = seen + 1; unseen < idle; unseen++) {
    onRequest(core, { request: `${unseen} before ${request}`, held: true });
  }
}

function onRequest(core: Core, { request, held, prompt }: Happening): string | undefined {
  const words = prompt || "…";
  const message =
    prompt === undefined
      ? { role: "tool", tool_call_id: request, content: words }
      : { role: "user", content: words };
  const context = { serverHistory: request, hold: held, format: "openai-chat" };
  const sent = onPreLlmRequest(core, [message], context) as { content: string }[];
  const text = sent.map(({ content }) => content).join("");
  return text.slice(words.length).trim() || undefined;
}

function onStopping(core: Core, words: string, request = ""): string | undefined {
  const reply = { role: "assistant", content: words || "…" };
  const context = { serverHistory: `stop after ${request}`, format: "openai-chat" };
  const sent = onStop(core, [reply], context) as { content: string }[] | null;
  return sent?.at(-1)?.content;
}
