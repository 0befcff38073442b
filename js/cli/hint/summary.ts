/** The summary that `hint` was given, which may be inside a transcript. */

import { existsSync, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { decode, readText } from "../../node/files.js";
import { openTranscript } from "../../node/transcripts/open.js";
import type { Bytes } from "../../history/read.js";
import { readWords } from "../../history/words.js";

const TRANSCRIPT_NAME = /\.(jsonl|ndjson|zst)$/i;
/** A JSON object, or an array of them, at the start of a line. */
const RECORD = /^\ufeff?(?:\[\s{0,99})?\{\s{0,99}"/m;
/** What transcripts of every agent have, whether or not we can read this one. */
const TURN = /"(?:role|type)": ?"(?:user|assistant|human|response_item)"/;

/** A transcript is never sent: it holds tool output, and whatever was in the files that were read. */
export async function readSummary(file: string): Promise<string> {
  if (file !== "-" && !existsSync(file)) throw new Error(`${file} does not exist`);
  if (TRANSCRIPT_NAME.test(file) && statSync(file).isFile()) {
    return lastSummary(openTranscript(file), file);
  }
  const name = file === "-" ? "the input" : file;
  const text = file === "-" ? decode(await buffer(process.stdin), name) : (readText(file) ?? "");
  return isTranscript(text) ? lastSummary([Buffer.from(text)], name) : text;
}

/** Records from the first line on, or from the second: `tail` may have cut the first. */
function isTranscript(text: string): boolean {
  const start = text.trimStart().split("\n", 3);
  const at = RECORD.exec(start.join("\n"))?.index ?? Infinity;
  const [first = ""] = start;
  const isCut = first.trimEnd().endsWith("}") && at === first.length + 1;
  return (at === 0 || isCut) && TURN.test(text);
}

async function lastSummary(bytes: Bytes, name: string): Promise<string> {
  const advice = "to look for rules in whole conversations, run shouldertap learn";
  const { said } = await readWords(bytes).catch((cause: Error) => {
    throw new Error(`${name} could not be read as a transcript (${cause.message}); ${advice}`);
  });
  const summary = said.findLast(({ kind }) => kind === "summary");
  if (!summary) throw new Error(`${name} is a transcript with no summary; ${advice}`);
  return summary.text;
}
