// Hints in either version of opencode, which shows them as toasts.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  conversationOpened,
  personSpoke,
  type Turn,
  turnEnded,
} from "../../../runtime/hints/turn.js";
import { installedPackage } from "../../../runtime/places.js";
import { readSettings } from "../../../runtime/settings.js";
import { readIfThere } from "../../../runtime/state-files.js";
import { ownWords } from "../own-words.js";

export const HOST = "opencode";
const TOAST_MS = 20_000;

export interface Toast {
  message: string;
  variant: "info";
  duration: number;
}

type Place = Pick<Turn, "session" | "folder" | "hasScreen">;

/** opencode is not run by Node, so the search for hints takes the one that ran `install`. */
function nodeProgram(): string {
  const recorded = readIfThere(join(installedPackage(), "launcher", "node-path"))?.trim();
  return recorded && existsSync(recorded) ? recorded : "node";
}

const turnAt = (place: Place): Turn => ({
  ...place,
  host: HOST,
  settings: readSettings(),
  node: nodeProgram(),
});

/** Has the known rules ready for the first message. A toast this early might not be seen. */
export const prepareHints = (folder: string) =>
  conversationOpened(turnAt({ session: "", folder, hasScreen: false }));

export const hear = (place: Place, text: string) => personSpoke(turnAt(place), ownWords(text));

export async function toastAfterTurn(place: Place): Promise<Toast | undefined> {
  const notice = await turnEnded(turnAt(place));
  return notice && { message: notice.text, variant: "info", duration: TOAST_MS };
}
