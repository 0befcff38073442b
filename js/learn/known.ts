import { load } from "../load.js";
import { saidAgain as match } from "../wasm/shouldertap.js";

/** A rule that a model found and that the person has not decided on. The core reads more of it. */
export interface Known {
  /** Only a live hint has an id. */
  id?: string;
  rule: string;
  conversations: number;
  isHeld: boolean;
  isPersonal: boolean;
}

/**
 * The rules that `message` says again, the most said first. `heard` pairs a rule's place with a
 * conversation that said it after the notes were written.
 */
export function saidAgain(
  known: Known[],
  message: string,
  conversation: string,
  heard: [number, string][] = [],
) {
  load();
  return match(message, { known, conversation, heard }) as {
    place: number;
    conversations: number;
  }[];
}
