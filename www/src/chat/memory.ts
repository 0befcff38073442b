/** The memory side: summaries, hints and remarks, and the person's decisions on them. */

import type { HintMessage } from "shouldertap";
import type { Chat } from "./chat.js";
import type { HintNote } from "./state.js";

const TURNS_PER_SUMMARY = 2;

function addHints(chat: Chat, hints: HintMessage[]): void {
  const { notes, history } = chat.state;
  for (const { content, hint } of hints) {
    notes.push({ kind: "hint", at: history.length, content, hint, status: "open" });
  }
  chat.changed();
}

/** One whole turn. The check runs beside the reply, not before it. */
export async function converse(chat: Chat, text: string): Promise<void> {
  await Promise.all([chat.send(text), checkConsistency(chat, text)]);
  const isDue = chat.tap.summary().turns >= TURNS_PER_SUMMARY;
  if (isDue && !chat.unanswered && !chat.summarising) await refreshSummary(chat);
}

async function checkConsistency(chat: Chat, text: string): Promise<void> {
  for (const { content, hint } of await chat.tap.checkConsistency(text)) {
    // Weak models reply with any sentence. A remark is worth showing when it points at a line.
    if (!hint.conflict) continue;
    chat.state.notes.push({ kind: "remark", at: chat.state.history.length, content, hint });
  }
  chat.changed();
}

/** Gives whether the model wrote a new summary. */
export async function refreshSummary(chat: Chat): Promise<boolean> {
  const { state, tap } = chat;
  const before = state.summary;
  chat.llmError = undefined;
  chat.summarising = true;
  chat.changed();
  try {
    const { summary, refreshed, hints } = await tap.refreshSummary(state.history);
    // An edit that the person made in the meantime wins.
    if (refreshed && state.summary === before) state.summary = summary;
    addHints(chat, hints);
    return refreshed;
  } finally {
    chat.summarising = false;
    chat.changed();
  }
}

/** Tells the tap of a summary that the person wrote. */
export async function submitSummary(chat: Chat): Promise<void> {
  addHints(chat, await chat.tap.onSummaryRefreshed(chat.state.summary));
}

/** The only place where a hint changes memory. */
export async function save(chat: Chat, note: HintNote): Promise<void> {
  const wording = { rule: note.editing };
  const { diff } = await chat.tap.previewAccept(note.hint.id, wording);
  chat.state.memory = await chat.tap.accept(note.hint.id, wording);
  Object.assign(note, { status: "saved", editing: undefined, diff });
  chat.changed();
}

/** "Not now" is nothing to the tap. "Never" is a dismissal, which can be taken back. */
export function decide(chat: Chat, note: HintNote, status: "open" | "later" | "never"): void {
  if (status === "never") chat.tap.dismiss(note.hint.id);
  else if (note.status === "never") return undismiss(chat, note.hint.id);
  note.status = status;
  chat.changed();
}

export function undismiss(chat: Chat, id: string): void {
  chat.tap.undismiss(id);
  for (const note of chat.state.notes) {
    if (note.kind === "hint" && note.hint.id === id) note.status = "open";
  }
  chat.changed();
}
