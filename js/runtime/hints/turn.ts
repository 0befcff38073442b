// The moments at which an agent's hook or plugin calls on hints.
import type { AgentName } from "../../agents/agent.js";
import { checksNotice, type Line, type Notice, noteShown, takeNotice } from "../notices.js";
import { noteWorkTree, pastOf, projectAt } from "../projects.js";
import type { Settings } from "../settings.js";
import { hear, takeRepeats } from "./repeats.js";

/** The conversation in which a turn takes place. */
export interface Turn {
  host: AgentName;
  /** The agent's id for the conversation, or any other part of its transcript's name. */
  session: string;
  folder: string;
  settings: Settings;
  /**
   * False in a scripted run, which neither counts as the person's word nor uses up a hint. It is
   * read only when there is something to show, so it may be a slow getter.
   */
  readonly hasScreen: boolean;
  /** The Node program for work in the background, where the agent itself does not run on Node. */
  node?: string | undefined;
}

/** Call it with each message that the person typed. The message is not stored. */
export async function personSpoke(turn: Turn, message: string): Promise<void> {
  const project = projectOf(turn);
  if (project) await hear(project, turn.session, message, () => turn.hasScreen);
}

/** Call it when the agent hands back to the person, and show them the result. */
export async function turnEnded(turn: Turn): Promise<Line | undefined> {
  return (await hintAfter(turn)) ?? checksNotice(turn);
}

async function hintAfter(turn: Turn): Promise<Notice | undefined> {
  const project = projectOf(turn);
  if (!project) return undefined;
  const repeats = takeRepeats(project.main, turn.session);
  if (repeats.length > 0 && turn.hasScreen && (await mayHint(project.main))) {
    const { hintNotice } = await import("./raise.js");
    const hint = await hintNotice(turn.host, project, repeats);
    if (hint) noteShown(turn.host, project.main, hint);
    if (hint) return hint;
  }
  return takeNotice(turn, project);
}

/** Call it as a conversation opens, so that the known rules are ready for its first message. */
export async function conversationOpened(turn: Turn): Promise<Line | undefined> {
  const project = projectOf(turn);
  return (project && (await takeNotice(turn, project))) ?? checksNotice(turn);
}

/** Whether the pace, which all agents share, allows a hint in the repository now. */
export async function mayHint(main: string): Promise<boolean> {
  const { whatIsDue } = await import("../../learn/pace.js");
  const calendar = { past: pastOf(main), now: Date.now() };
  return whatIsDue({ ...calendar, newConversations: 0, lastLearnt: 0, mayLearn: false }).hint;
}

/** The project to give hints in. Its work tree is recorded also when hints are off. */
function projectOf({ folder, settings }: Turn) {
  const project = projectAt(folder);
  if (project) noteWorkTree(project);
  return settings.hints ? project : undefined;
}
