/** Everything that outlives a reload. It is plain JSON, and has no place for a key. */

import type { DiffLine, HintMessage, HintRecord, Snapshot } from "shouldertap";
import type { Message } from "../models/model.js";
import type { Server } from "../models/server.js";

export interface State extends Conversation {
  foundation: string;
  memory: string;
  summary: string;
  server: Server | null;
  /** What the person decided in earlier conversations, so that a no stays a no. */
  decisions: HintRecord[];
  draft: string;
}

export interface Conversation {
  /** The clean history. No reminder and no hint is ever in it. */
  history: Message[];
  notes: Note[];
  tokens: { calls: number; inputTokens: number; outputTokens: number };
  snapshot: Snapshot | null;
}

/** Shown to the person after the first `at` messages. The model never sees it. */
export type Note = ReminderNote | HintNote | RemarkNote;

export interface ReminderNote {
  kind: "reminder";
  at: number;
  request: number;
  chars: number;
}

export interface HintNote extends Pick<HintMessage, "content" | "hint"> {
  kind: "hint";
  at: number;
  status: "open" | "later" | "never" | "saved";
  /** The person's wording, while they edit it. */
  editing?: string | undefined;
  diff?: DiffLine[];
}

export interface RemarkNote extends Pick<HintMessage, "content" | "hint"> {
  kind: "remark";
  at: number;
}

export const emptyConversation = (): Conversation => ({
  history: [],
  notes: [],
  tokens: { calls: 0, inputTokens: 0, outputTokens: 0 },
  snapshot: null,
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
