/** Finding the conversations that `learn` and `audit` read. */

import { conversationsIn, findConversations } from "../node/transcripts.js";
import type { FindOptions } from "../node/transcripts/find.js";
import { count } from "./figures.js";
import type { LearnArguments } from "./learn/arguments.js";
import type { Terminal } from "./terminal.js";

/** Further removed folders are asked about in the next run. */
const MAX_QUESTIONS = 5;
/** More warnings, as for a folder of files that are no transcripts, would fill the screen. */
export const MAX_WARNINGS = 5;

/** The transcripts that the person named, or else the project's. */
export function conversationsFor(given: LearnArguments, terminal: Terminal) {
  terminal.progress("Looking for transcripts");
  if (given.paths.length > 0) return conversationsIn(given.paths, given.folder);
  // Answers that come through a pipe are meant for the other questions.
  const mayAsk = terminal.isInteractive && !given.json && !given.yes && !given.dryRun;
  return findConversations(given.folder, {
    onWarning: (reason) => terminal.tell(`Skipped ${reason}`),
    ask: mayAsk ? askAboutFolders(terminal) : undefined,
  });
}

export const noneFound = ({ paths }: LearnArguments) =>
  paths.length > 0
    ? "No conversations were found there."
    : "No conversations were found for this project. If they are elsewhere, name their folder.";

/** Asks whether a removed folder was a worktree. Esc leaves it and the rest for the next run. */
export function askAboutFolders(terminal: Pick<Terminal, "choose">): FindOptions["ask"] {
  let hasLeft = false;
  let asked = 0;
  return async ({ folder, conversations, branches }) => {
    if (hasLeft || ++asked > MAX_QUESTIONS) return undefined;
    const on = branches.length > 0 ? ` on ${branches.slice(0, 3).join(", ")}` : "";
    const facts = `${folder} is gone, and had ${count(conversations, "conversation")}${on}.`;
    const question = `${facts} Was it this repository? [y/N, Esc for later] `;
    const answer = await terminal.choose(question, ["yes", "no"], "no");
    hasLeft = answer === undefined;
    return hasLeft ? undefined : answer === "yes";
  };
}
