/** Some servers, such as Ollama, silently cut a prompt that is too long. Needs nothing of Node. */

/** No model has a smaller context, so a smaller count is a server's placeholder. */
const LEAST_CONTEXT = 500;
/** No tokenizer makes less than one token of each: a word, a number, or three of CJK. */
const PIECES = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,3}|\p{N}+|[\p{L}\p{M}]{1,12}/gu;
/** The share of a server's context that a prompt may take. The rest is for the answer. */
const CONTEXT_SHARE = 0.7;

/** A smaller prompt would leave no room for excerpts beside its instructions. */
export const LEAST_PROMPT_TOKENS = 2_000;

/** A server read only a part of the prompt, so its answer says nothing about the rest. */
export class CutPrompt extends Error {
  constructor(readonly tokens: number) {
    super(`the server read only ${tokens} tokens of the prompt; give its model a larger context`);
  }

  /** The prompt size to try after `size` was too large. */
  smallerThan(size: number): number {
    return Math.max(Math.floor(Math.min(this.tokens, size) * CONTEXT_SHARE), LEAST_PROMPT_TOKENS);
  }
}

/** Whether the `tokens` that a server says it read are too few for the whole prompt. */
export function showsCut(prompt: string, tokens: number): boolean {
  if (!(tokens >= LEAST_CONTEXT)) return false;
  // A prompt that was only a little too long shows by its count, which is the context's size.
  const fillsContext = Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 4;
  const wasLonger = tokens >= 2000 && new TextEncoder().encode(prompt).length / 4 > tokens;
  return (fillsContext && wasLonger) || tokens < (prompt.match(PIECES)?.length ?? 0);
}
