/** What Gemini CLI and its fork Qwen Code have in common. */

import { type Json, objectOf, objectsOf, textsOf } from "../../history/reader.js";
import { between, withoutCommand, withoutInjected } from "../../history/injected.js";

/** Content is a string, one part or a list of either. */
export const partsOf = (content: unknown): Json[] =>
  objectsOf([content].flat().map((it) => (it && typeof it === "string" ? { text: it } : it)));

/** The responses of the tool with that name. */
export const responsesOf = (name: string, parts: Json[]): Json[] =>
  parts
    .map((part) => objectOf(part.functionResponse))
    .filter((it) => it.name === name)
    .map((it) => objectOf(it.response));

/** The files named with `@` follow this line. */
const FILES = "--- Content from referenced files ---";
const NOTICE =
  /^((System: )?Please continue\.$|I ran the following shell command:|Background execution update:|Here is (a summary of changes in )?the user's editor context|This is the (Gemini CLI|Qwen Code)\. We are setting up)/;
const STEERING = /^User (steering update|hints):\n/;

export function typedIn(parts: Json[]): string[] {
  const texts = textsOf(parts);
  const steering = texts.filter((it) => STEERING.test(it)).map((it) => between(it, "user_input"));
  // Beside a tool's result, any other text is the tool's.
  if (parts.some((part) => "functionResponse" in part)) return steering;
  const [own = ""] = texts
    .filter((it) => !STEERING.test(it))
    .join("\n")
    .split(FILES, 1);
  const typed = withoutInjected(own);
  return [...steering, NOTICE.test(typed) ? "" : withoutCommand(typed)];
}
