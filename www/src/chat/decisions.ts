/** What the person does with a hint, in this conversation or a later one. */

import type { HintRecord } from "shouldertap";
import type { Chat } from "./chat.js";
import type { Decision, HintNote } from "./state.js";

const hintNotes = (chat: Chat) => chat.state.notes.filter((note) => note.kind === "hint");

/** Puts a hint at the end of the conversation, and takes it from where it was before. */
export function present(chat: Chat, { content, hint }: Pick<HintNote, "content" | "hint">): void {
  const { notes, history } = chat.state;
  for (const note of hintNotes(chat)) if (note.content === content) note.status = "moved";
  notes.push({ kind: "hint", at: history.length, content, hint, status: "open" });
}

/** Has the model word the rule of a hint that came without one, for the person to read. */
async function draftRule({ tap }: Chat, note: HintNote): Promise<void> {
  await tap.previewAccept(note.hint.id);
  const rule = tap.pendingHints().find(({ id }) => id === note.hint.id)?.rule;
  if (rule !== undefined) note.hint.rule = rule;
  note.editing = rule ?? "";
}

/** The only place where a hint changes memory. It writes no line that the person has not seen. */
export async function save(chat: Chat, note: HintNote): Promise<void> {
  if (note.editing === undefined && note.hint.rule === undefined) {
    await draftRule(chat, note);
    return chat.changed();
  }
  const wording = { rule: note.editing };
  const { diff } = await chat.tap.previewAccept(note.hint.id, wording);
  chat.state.memory = await chat.tap.accept(note.hint.id, wording);
  Object.assign(note, { status: "saved", editing: undefined, diff });
  chat.changed();
}

/** "Not now" is nothing to the tap. "Never" is a dismissal, which can be taken back. */
export function decide(chat: Chat, note: HintNote, status: "open" | "later" | "never"): void {
  if (status === "never") chat.tap.dismiss(note.hint.id);
  else chat.tap.undismiss(note.hint.id);
  note.status = status;
  chat.changed();
}

/** Asks the person again, whatever they said before. */
export function offerAgain(chat: Chat, { content, ...hint }: Decision): void {
  // The tap can take back only a Never.
  chat.tap.dismiss(hint.id);
  chat.tap.undismiss(hint.id);
  present(chat, { content, hint });
  chat.changed();
}

/** Every hint of the project, as it stands with the memory of this moment. */
export function decisionsOf(chat: Chat): Promise<Decision[]> {
  const { tap, state } = chat;
  // The tap holds a rule that was removed in an earlier chat as pending, so that it can recur.
  const wasSaved = ({ id, status }: HintRecord) =>
    status === "accepted" ||
    (status === "pending" &&
      state.decisions.some((earlier) => earlier.id === id && earlier.status === "removed") &&
      !hintNotes(chat).some((note) => note.hint.id === id));

  async function standing(record: HintRecord): Promise<Decision> {
    if (!wasSaved(record)) return record;
    // Memory may be past the tap's limit, and then nothing is known to be missing.
    const change = await tap.previewAccept(record.id).catch(() => undefined);
    return { ...record, status: change?.diff.length ? "removed" : "accepted" };
  }
  return Promise.all([...tap.decisions(), ...tap.pendingHints()].map(standing));
}
