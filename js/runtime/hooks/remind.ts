// From a hook's input to the text for the model, if there is any.
import type { AgentEvent } from "../../history/events.js";
import type { ReminderEvent, Snapshot } from "../../types.js";
import { log } from "../log.js";
import { REMINDER_OPTIONS, type Settings } from "../settings.js";
import { type Checkpoint, forgetOldConversations, Journal, START } from "./journal.js";
import type { Payload, Protocol } from "./protocol.js";
import { listWrites } from "./transcript.js";

interface Answer {
  reminder?: string;
  events: ReminderEvent[];
}

export async function remind(
  host: string,
  protocol: Protocol,
  payload: Payload,
  { reminders, stopGuard }: Settings,
): Promise<string | undefined> {
  if (!reminders) return void log(host, "nothing");
  const journal = new Journal(host, protocol.conversation?.(payload) ?? payload.session_id);
  const { events = [], readFrom } = protocol.read(payload, journal.readFrom()) ?? {};
  // Some agents would go on for ever, so the stop guard never acts twice in a turn.
  const mayStop = (!stopGuard || payload.stop_hook_active) && has(events, "stop");
  if (events.length === 0 || mayStop) return void log(host, "nothing");
  if (journal.isNew) forgetOldConversations();
  const all = [...unseenBefore(events, journal, protocol, payload), ...events];
  const { reminder, events: told } = await tell(host, journal, all, readFrom);

  const event = (type: string) => told.find((it) => it.type === type);
  if (event("task-write")) log(host, "task-write");
  if (reminder) log(host, "reminder", event("reminder")?.reason);
  else if (has(events, "step") || !event("task-write")) {
    log(host, "nothing", event("reminder-held")?.reason);
  }
  return protocol.escapesTags ? reminder?.replace(/^<.*>\n|\n<.*>$/g, "") : reminder;
}

const has = (events: AgentEvent[], ...types: AgentEvent["type"][]) =>
  events.some(({ type }) => types.includes(type));

/** Reads what no hook tells from the transcript: a rewind, or a list from before the first hook. */
function unseenBefore(
  events: AgentEvent[],
  { isNew }: Journal,
  protocol: Protocol,
  { transcript_path }: Payload,
): AgentEvent[] {
  if (has(events, "list") || !(isNew || has(events, "prompt", "compaction"))) return [];
  const { stands, undoneAt } = listWrites(protocol, transcript_path, isNew);
  if (undoneAt !== undefined) return [{ type: "rewind", id: String(undoneAt), stands }];
  return isNew && stands ? [{ type: "result", ...stands }] : [];
}

async function tell(host: string, journal: Journal, events: AgentEvent[], readFrom?: number) {
  const { Timeline } = await import("./core.js");
  const open = (start: Checkpoint) =>
    new Timeline({ reminders: REMINDER_OPTIONS, snapshot: start.snapshot, onEvent() {} }, start);
  const blank = open(START);
  const { since, length } = journal.add({ facts: blank.read(events), readFrom });
  const { version } = (blank.checkpoint() as { snapshot: Snapshot }).snapshot;
  if (Number(journal.start.snapshot?.version) > version) {
    // The checkpoint stays for the release that wrote it. The journal alone gives the same state.
    const all = journal.upTo(length);
    if (!all.some(({ isLaterTold }) => isLaterTold)) {
      journal.add({ isLaterTold: true });
      log(host, "error", "a later release saved this conversation's state, so it is left as it is");
    }
    return blank.take(all) as Answer;
  }
  try {
    const timeline = open(journal.start);
    const answer = timeline.take(since) as Answer;
    journal.save({ ...timeline.checkpoint(), readFrom: journal.readFrom(), length });
    return answer;
  } catch (error) {
    // The next hook starts from the journal alone, in case the checkpoint was the cause.
    journal.save();
    throw error;
  }
}
