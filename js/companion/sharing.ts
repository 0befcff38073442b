// Not public: how `openProject` and the adapters make a tap one of a project's. The symbols are
// registered, as either may be bundled apart from the tap.
import type { Core } from "../wasm/shouldertap.js";
import type { Companion, CompanionEvent, HintMessage } from "./types.js";

/** An option of `createTap`. The core never sees a symbol. */
export const SHARED = Symbol.for("shouldertap.shared");
/** Two members of a tap. */
export const SHARING = Symbol.for("shouldertap.sharing");
export const ADOPT = Symbol.for("shouldertap.adoptConversation");

/** Gives the tap the stored project, and stores what the tap has changed in it. */
export type Sync = () => void | Promise<void>;

export interface SharedOption {
  /** `sync` runs before each step that may ask the model, and after each that changed something. */
  [SHARED]?: { id?: string; sync?: Sync };
}

export interface Sharing {
  /** Whether requests leave the person's messages with the tap. */
  listens: boolean;
  call: <Result>(work: (core: Core) => Result) => Result;
  emit: (event: CompanionEvent) => void;
  /** The memory side of the tap. */
  members: () => Companion;
  /** Asks about the project's quotes if that is due, going by the last sync. */
  lookForHint: () => Promise<HintMessage[]>;
}

export interface WithSharing {
  [SHARING]: Sharing;
  /** Takes over the summary and the usage in another tap's snapshot. */
  [ADOPT]: (snapshot: unknown) => void;
}

export const sharingOf = (tap: Companion): Sharing => (tap as Companion & WithSharing)[SHARING];
