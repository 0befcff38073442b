/** The memory side of a turn: the consistency check, the summary, and the hint that it may bring. */

import type { Tap } from "shouldertap";
import { isPrompt } from "../models/model.js";
import type { Chat } from "./chat.js";
import { present } from "./decisions.js";

const TURNS_PER_SUMMARY = 2;
/** A hint that comes sooner than this after another is only listed under Decisions. */
const TURNS_BETWEEN_HINTS = 6;

/** One whole turn. */
export async function converse(chat: Chat, text: string): Promise<void> {
  await chat.send(text);
  await afterReply(chat);
}

/** The rest of a turn that did not finish. */
export async function resume(chat: Chat): Promise<void> {
  await chat.resume();
  await afterReply(chat);
}

/** Checks wait for the reply: a local server takes one request at a time, and the reply would wait. */
async function afterReply(chat: Chat): Promise<void> {
  if (chat.running || chat.unanswered) return;
  const { tap, state } = chat;
  const end = state.history.length;
  // The tap makes one check at a time, and would pass over a message that came meanwhile.
  const check = () => checkMessages(chat, tap, end);
  chat.checking = chat.checking.then(check, check);
  await Promise.all([chat.checking, isSummaryDue(chat) && refreshSummary(chat)]);
}

/** Checks each of the person's messages before `end`, unless another chat replaces `tap`'s. */
async function checkMessages(chat: Chat, tap: Tap, end: number): Promise<void> {
  while (chat.tap === tap && chat.state.checked < end) {
    try {
      await checkMessage(chat, chat.state.checked);
    } finally {
      // Counted only afterwards, so that a check which a reload interrupts is made again.
      if (chat.tap === tap) chat.state.checked++;
    }
  }
  chat.changed();
}

async function checkMessage({ tap, state }: Chat, about: number): Promise<void> {
  const message = state.history[about];
  if (!message || !isPrompt(message)) return;
  for (const { content, hint } of await tap.checkConsistency(message.content)) {
    // Weak models reply with any sentence. A remark is worth showing when it points at a line.
    if (!hint.conflict) continue;
    state.notes.push({ kind: "remark", at: state.history.length, about, content, hint });
  }
}

function isSummaryDue({ state, tap, summarising }: Chat): boolean {
  // The tap takes each Continue for a turn of its own.
  const said = state.history.filter(({ role }) => role === "user");
  const turns = said.reverse().slice(0, tap.summary().turns).filter(isPrompt);
  return turns.length >= TURNS_PER_SUMMARY && !summarising;
}

function hasRecentHint({ state: { notes, history } }: Chat): boolean {
  const last = notes.findLast(({ kind }) => kind === "hint");
  return last !== undefined && history.slice(last.at).filter(isPrompt).length < TURNS_BETWEEN_HINTS;
}

/** Gives whether the model wrote a new summary. */
export async function refreshSummary(chat: Chat): Promise<boolean> {
  const { state, tap } = chat;
  const before = state.summary;
  chat.summarising = true;
  chat.changed();
  try {
    const { summary, refreshed, hints } = await tap.refreshSummary(state.history);
    // An edit that the person made in the meantime wins.
    if (refreshed && state.summary === before) state.summary = summary;
    if (!hasRecentHint(chat)) for (const hint of hints) present(chat, hint);
    return refreshed;
  } finally {
    chat.summarising = false;
    chat.changed();
  }
}

/** Tells the tap of a summary that the person wrote. */
export async function submitSummary(chat: Chat): Promise<void> {
  for (const hint of await chat.tap.onSummaryRefreshed(chat.state.summary)) present(chat, hint);
  chat.changed();
}
