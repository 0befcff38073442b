/** The steps of `shouldertap learn`, without its files and its terminal. Needs nothing of Node. */

export { readWords } from "../history/words.js";
export { isSameRule, Learner, PROMPT_TOKENS } from "./learner.js";

export type { Bytes, ReadOptions, Unreadable } from "../history/read.js";
export type { Said, TranscriptWords } from "../history/words.js";
export type * from "./types.js";
