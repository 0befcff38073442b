/** Everything that outlives a reload. It is plain JSON, and has no place for a key. */

import type { DiffLine, HintMessage, HintRecord, ReminderOptions, Snapshot } from "shouldertap";
import type { Cut, Message } from "../models/model.js";
import type { Server } from "../models/server.js";

export interface State extends Conversation {
  foundation: string;
  memory: string;
  summary: string;
  server: Server | null;
  /** The hints of earlier conversations, so that a no stays a no and a "not now" can be found. */
  decisions: Decision[];
  draft: string;
}

export interface Decision extends Omit<HintRecord, "status"> {
  /** `"removed"` is a rule that was saved, and whose line has since left memory. */
  status: HintRecord["status"] | "removed";
}

export interface Conversation {
  /** The clean history. No reminder and no hint is ever in it. */
  history: Message[];
  notes: Note[];
  tokens: { calls: number; inputTokens: number; outputTokens: number };
  snapshot: Snapshot | null;
  /** A chat keeps the timing that it began with, as another would change its past requests. */
  timing: NonNullable<ReminderOptions["version"]>;
  /** How many messages of the history have had their consistency check. */
  checked: number;
  /** Where the requests went, from the one that held `at` messages onwards. */
  destinations: { at: number; baseUrl: string | undefined }[];
}

/** Shown to the person after the first `at` messages. The model never sees it. */
export type Note = ReminderNote | PauseNote | LimitNote | CutNote | HintNote | RemarkNote;

export interface ReminderNote {
  kind: "reminder";
  at: number;
  request: number;
  chars: number;
  /** As the tap's event gives it. Release 0.1 stored none. */
  reason?: string;
}

/** A call of the preceding reply did not run, because it would have broken these rules. */
export interface PauseNote {
  kind: "pause";
  at: number;
  rules: string[];
}

/** The turn was paused, because the model was still calling tools after so many requests. */
export interface LimitNote {
  kind: "limit";
  at: number;
  requests: number;
}

/** The preceding reply is not whole. */
export interface CutNote {
  kind: "cut";
  at: number;
  cause: "stopped" | "failed" | Cut;
}

export interface HintNote extends Pick<HintMessage, "content" | "hint"> {
  kind: "hint";
  at: number;
  /** `"moved"` means that a later note shows the same hint. */
  status: "open" | "later" | "never" | "saved" | "moved";
  /** The person's wording, while they edit it. */
  editing?: string | undefined;
  diff?: DiffLine[];
}

export interface RemarkNote extends Pick<HintMessage, "content" | "hint"> {
  kind: "remark";
  at: number;
  /** The place in the history of the message that the remark is about. Older chats stored none. */
  about?: number;
}

export const emptyConversation = (): Conversation => ({
  history: [],
  notes: [],
  tokens: { calls: 0, inputTokens: 0, outputTokens: 0 },
  snapshot: null,
  timing: 2,
  checked: 0,
  destinations: [],
});

export const initialState = ({
  foundation,
  memory,
}: Pick<State, "foundation" | "memory">): State => ({
  ...emptyConversation(),
  foundation,
  memory,
  summary: "",
  server: null,
  decisions: [],
  draft: "",
});
