import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Learner } from "../learn/learner.js";
import { findTranscripts, openTranscript, transcriptsIn } from "../node/transcripts.js";
import { readWords } from "../transcripts/words.js";
import type { LearnArguments } from "./learn-arguments.js";
import { count } from "./figures.js";
import type { Terminal } from "./terminal.js";

/** A folder of other files would otherwise fill the screen. */
const MAX_WARNINGS = 5;

/** Reads the transcripts that are new or have grown, and tells whether there were any. */
export async function readTranscripts(
  learner: Learner,
  { paths, folder }: LearnArguments,
  terminal: Terminal,
): Promise<boolean> {
  terminal.progress("Looking for transcripts");
  const given = paths.map((path) => resolve(path));
  const names = await (given.length > 0 ? transcriptsIn(given) : findTranscripts(folder));
  let hasRead = false;
  let skipped = 0;

  for (const [place, name] of names.entries()) {
    // Taken first: a conversation may go on while it is being read.
    const stats = await stat(name).catch(() => undefined);
    const stamp = stats?.isFile() ? `${stats.size} ${stats.mtimeMs}` : "";
    if (learner.hasRead(name, stamp)) continue;
    terminal.progress(`Reading transcript ${place + 1} of ${names.length}`);
    const words = await readWords(openTranscript(name), { signal: terminal.signal }).catch(
      (error: NodeJS.ErrnoException) => {
        terminal.signal.throwIfAborted();
        const reason = `${name}: ${error.code === "ENOENT" ? "no such file" : error.message}`;
        // One bad file among several is no reason to learn nothing.
        const isFatal = given.includes(name) && (names.length === 1 || error.code === "ENOENT");
        if (isFatal) throw new Error(reason);
        if (++skipped <= MAX_WARNINGS) terminal.tell(`Skipped ${reason}`);
      },
    );
    if (!words) continue;
    learner.read(name, stamp, words);
    hasRead = true;
  }
  terminal.progress("");
  if (skipped > MAX_WARNINGS) terminal.tell(`Skipped ${count(skipped, "file")} in all.`);
  return hasRead;
}
