/** Control characters, line separators and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/**
 * Text from a file or a model as one line that a terminal shows and does not obey.
 * The escapes are JSON's, so compact JSON keeps its meaning.
 */
export const printable = (text: string) =>
  text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
