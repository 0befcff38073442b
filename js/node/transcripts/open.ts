import { createReadStream } from "node:fs";
import { readlink } from "node:fs/promises";
import { tapError } from "../../errors.js";
import { unpacked } from "../../history/unpack.js";
import { DATABASE, SESSION, sessionLines } from "../../agents/opencode/database.js";

/** Streams a transcript that `findTranscripts` or `transcriptsIn` named. Reading opens it. */
export async function* openTranscript(name: string): AsyncIterable<Uint8Array> {
  const [, database, session] = SESSION.exec(name) ?? [];
  try {
    if (database || DATABASE.test(name)) yield* sessionLines(database ?? name, session);
    else yield* unpacked(createReadStream(name));
  } catch (error) {
    // "No such file" would puzzle someone who can see the link.
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const target = isMissing && (await readlink(name).catch(() => undefined));
    throw target ? tapError("INVALID_INPUT", `a link to ${target}, which does not exist`) : error;
  }
}
