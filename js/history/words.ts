/** What the person said in a transcript. Needs nothing of Node. */

import type { SourceName, Words } from "./reader.js";
import { type Bytes, type ReadOptions, readTranscript } from "./read.js";

export type { Said } from "./reader.js";

export interface TranscriptWords extends Words {
  source: SourceName;
  /** Where the conversation ran, from the top of its work tree. The caller may add it. */
  folder?: string;
}

/**
 * The person's own words and the compaction summaries, in order. Tool output, prompts for
 * sub-agents and text that the agent injected are left out.
 * Rejects with `INVALID_INPUT` when the bytes are no transcript.
 */
export async function readWords(bytes: Bytes, options: ReadOptions = {}): Promise<TranscriptWords> {
  const words: Words = { conversation: undefined, said: [] };
  const { source } = await readTranscript(bytes, (format) => format.words(words), options);
  const said = words.said.filter(({ text }) => text !== "");
  return { source, conversation: words.conversation, said };
}
