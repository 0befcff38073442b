/** Kanji alone could be Chinese, and a Japanese sentence always has some kana. */
export const isJapanese = (text: string) => /[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text);
