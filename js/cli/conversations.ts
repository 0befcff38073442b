/** `learn`'s question about a removed folder that may have been a worktree. */

import type { FindOptions } from "../node/transcripts/find.js";
import { count } from "./figures.js";
import type { Terminal } from "./terminal.js";

/** The rest wait for the next run. */
const MAX_QUESTIONS = 5;

/** Esc leaves this folder and the rest for the next run. */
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
