// The two moments at which an agent's hook or plugin calls on hints.
import { type Notice, takeNotice } from "../notices.js";
import { noteWorkTree, projectAt } from "../projects.js";
import type { Settings } from "../settings.js";

/** The conversation in which a turn takes place. */
export interface Turn {
  host: string;
  /** The agent's id for the conversation. */
  session: string;
  folder: string;
  settings: Settings;
  /** False in a scripted run, which neither counts as the person's word nor uses up a hint. */
  hasScreen: boolean;
  /** For an agent that is not run by Node itself. */
  node?: string | undefined;
}

/** Call it with each message that the person typed. The message is not stored. */
export async function personSpoke(turn: Turn, _message: string): Promise<void> {
  const project = projectAt(turn.folder);
  if (project) noteWorkTree(project);
}

/** Call it when the agent hands back to the person, and show them the result. */
export async function turnEnded(turn: Turn): Promise<Notice | undefined> {
  return turn.hasScreen ? takeNotice(turn.host, turn.folder, turn.settings, turn.node) : undefined;
}
