import { readStored, writeStored } from "../storage.js";
import { en } from "./en/index.js";
import { ja } from "./ja/index.js";

const chosen = new URLSearchParams(location.search).get("lang");
const asked = chosen ?? readStored("language") ?? navigator.language;

export const language = asked.startsWith("ja") ? "ja" : "en";

try {
  if (chosen) writeStored("language", language);
} catch {
  // The address still holds the choice.
}

/** The words of the page. */
export const t = { en, ja }[language];

export const figure = (number: number) => number.toLocaleString(language);
