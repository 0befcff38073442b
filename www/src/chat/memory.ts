/** The memory side of a turn: the consistency check, the summary, and the hint that it may bring. */

import { isPrompt } from "../models/model.js";
import type { Chat } from "./chat.js";
import { present } from "./decisions.js";

const TURNS_PER_SUMMARY = 2;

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

/** Not beside the reply: a local server takes one request at a time, and the reply would wait. */
async function afterReply(chat: Chat): Promise<void> {
  if (chat.running || chat.unanswered) return;
  const prompt = chat.state.history.findLast(isPrompt)?.content ?? "";
  await Promise.all([checkConsistency(chat, prompt), isSummaryDue(chat) && refreshSummary(chat)]);
}

async function checkConsistency(chat: Chat, text: string): Promise<void> {
  for (const { content, hint } of await chat.tap.checkConsistency(text)) {
    // Weak models reply with any sentence. A remark is worth showing when it points at a line.
    if (!hint.conflict) continue;
    chat.state.notes.push({ kind: "remark", at: chat.state.history.length, content, hint });
  }
  chat.changed();
}

function isSummaryDue({ state, tap, summarising }: Chat): boolean {
  // The tap takes each Continue for a turn of its own.
  const said = state.history.filter(({ role }) => role === "user");
  const turns = said.reverse().slice(0, tap.summary().turns).filter(isPrompt);
  return turns.length >= TURNS_PER_SUMMARY && !summarising;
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
    for (const hint of hints) present(chat, hint);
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
