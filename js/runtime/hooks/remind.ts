// From a hook's input to the text for the model, if there is any.
import { log } from "../log.js";
import type { Settings } from "../settings.js";
import { toStore } from "./calls.js";
import {
  type Checkpoint,
  fingerprinted,
  forgetOldConversations,
  Journal,
  START,
} from "./journal.js";
import type { Happening, Payload, Protocol } from "./protocol.js";
import { lastCallOf } from "./transcript.js";

/** Lines that may wait for the tap. Every hook reads them all. */
const MAX_WAITING = 200;
/** The stop guard reads the start of a prompt and the end of a reply. */
const MAX_WORDS = 2_000;

export async function remind(
  host: string,
  protocol: Protocol,
  payload: Payload,
  { reminders, stopGuard }: Settings,
): Promise<string | undefined> {
  if (!reminders) return void log(host, "nothing");
  const journal = new Journal(host, protocol.conversation?.(payload) ?? payload.session_id);
  const seen = protocol.read(payload, journal.readFrom());
  // Some hosts would go on for ever, so the guard never acts twice in a turn.
  const mayStop = !stopGuard || payload.stop_hook_active;
  if (!seen || (seen.stop !== undefined && mayStop)) return void log(host, "nothing");
  const happening: Happening = {
    ...fingerprinted(seen),
    calls: await toStore(seen.calls),
    prompt: (await masked(seen.prompt?.slice(0, stopGuard ? 2 * MAX_WORDS : 0)))?.slice(
      0,
      MAX_WORDS,
    ),
    stop: (await masked(seen.stop?.slice(-2 * MAX_WORDS)))?.slice(-MAX_WORDS),
  };
  if (journal.isNew) forgetOldConversations();
  if (journal.isNew && !happening.calls && !seen.tasks) {
    // The conversation may be a fork, or older than our install.
    happening.calls = await toStore(lastCallOf(protocol.listTool, payload.transcript_path));
  }

  const { since, length } = journal.add(happening);
  if (!needsTap(journal.start, since)) {
    return void log(host, happening.calls?.length && !happening.request ? "task-write" : "nothing");
  }
  const { block, events } = await askTap(host, journal, since, length);

  const event = (type: string) => events.find((it) => it.type === type);
  if (event("task-write")) log(host, "task-write");
  if (!block) return void log(host, "nothing", event("reminder-held")?.reason);
  log(host, "reminder", event("reminder")?.reason);
  return protocol.escapesTags ? block.replace(/^<.*>\n|\n<.*>$/g, "") : block;
}

/** It is given more than is kept, so that a secret is not cut before it can be recognised. */
const masked = async (words: string | undefined) =>
  words && (await import("./decide.js")).maskSecrets(words);

async function askTap(host: string, journal: Journal, since: Happening[], length: number) {
  const { decide, isFromLaterRelease } = await import("./decide.js");
  if (isFromLaterRelease(journal.start.snapshot)) {
    // The checkpoint stays for the release that wrote it. The journal alone gives the same state.
    const all = journal.upTo(length);
    if (!all.some(({ isLaterTold }) => isLaterTold)) {
      journal.add({ isLaterTold: true });
      log(host, "error", "a conversation's snapshot is from a later release, and is left as it is");
    }
    return decide(START, all);
  }
  try {
    const decision = decide(journal.start, since);
    journal.save({ ...decision.state, length });
    return decision;
  } catch (error) {
    // The next hook starts from the journal alone, in case the checkpoint was the cause.
    journal.save();
    throw error;
  }
}

/** Starting the core takes longer than starting Node, so it waits until it may have an answer. */
function needsTap(start: Checkpoint, since: readonly Happening[]): boolean {
  const last = since.at(-1);
  if (last?.stop !== undefined || since.length > MAX_WAITING) return true;
  if (last?.request === undefined || last.held) return false;
  if (since.some(({ compaction = start.compaction }) => compaction !== start.compaction))
    return true;
  if (since.some(({ calls, tasks }) => calls?.length || tasks)) return true;
  if (start.dueIn === null) return false;
  if (last.prompt !== undefined) return true;
  const requests = [start, ...since].flatMap(({ request }) => request ?? []);
  const added = requests.filter((it, at) => it !== (at > 0 ? requests[at - 1] : start.request));
  return added.length >= start.dueIn;
}
