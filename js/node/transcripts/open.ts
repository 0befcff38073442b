import { createReadStream } from "node:fs";
import { readlink } from "node:fs/promises";
import { Decompress } from "fzstd";
import { tapError } from "../../errors.js";
import { DATABASE, SESSION, sessionLines } from "./opencode-database.js";

async function* unpacked(path: string): AsyncIterable<Uint8Array> {
  const blocks: Uint8Array[] = [];
  const zstd = new Decompress((block) => blocks.push(block));
  function push(chunk: Uint8Array, isLast: boolean) {
    try {
      zstd.push(chunk, isLast);
    } catch (error) {
      throw tapError("INVALID_INPUT", `damaged Zstandard data: ${(error as Error).message}`);
    }
    return blocks.splice(0);
  }
  // Small reads, as each is unpacked whole.
  for await (const chunk of createReadStream(path, { highWaterMark: 4096 })) {
    yield* push(chunk, false);
  }
  yield* push(new Uint8Array(), true);
}

/** Streams a transcript that `findTranscripts` or `transcriptsIn` named. Reading opens it. */
export async function* openTranscript(name: string): AsyncIterable<Uint8Array> {
  const [, database, session] = SESSION.exec(name) ?? [];
  try {
    if (database || DATABASE.test(name)) yield* sessionLines(database ?? name, session);
    else yield* name.endsWith(".zst") ? unpacked(name) : createReadStream(name);
  } catch (error) {
    // "No such file" would puzzle someone who can see the link.
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const target = isMissing && (await readlink(name).catch(() => undefined));
    throw target ? tapError("INVALID_INPUT", `a link to ${target}, which does not exist`) : error;
  }
}
