import { en } from "./en/index.js";
import { ja } from "./ja/index.js";

const asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;

export const language = asked.startsWith("ja") ? "ja" : "en";

/** The words of the page. */
export const t = { en, ja }[language];

export const figure = (number: number) => number.toLocaleString(language);
