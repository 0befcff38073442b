/** Bytes in, a conversation out. */

import { isObject, MalformedRecord } from "./host.js";
import type { Host, Json, Reader, SourceName } from "./host.js";
import { HOSTS } from "./hosts.js";
import { MAX_RECORD_CHARS, splitRecords } from "./records.js";

/** Enough of a record to hold its type. */
const HEAD_CHARS = 600;

/** A Node stream, a web `ReadableStream` that can be iterated, or an array of chunks. */
export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Warning {
  /** From 1. */
  line: number;
  reason: string;
}

export interface ReadOptions {
  /** Told of each malformed line, which is skipped. */
  onWarning?: ((warning: Warning) => void) | undefined;
  /** Told the bytes read so far, after each chunk. */
  onProgress?: ((bytes: number) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export const invalidInput = (message: string) =>
  Object.assign(new Error(message), { code: "INVALID_INPUT" });

function parse(text: string | null): Json {
  if (text === null) throw new MalformedRecord(`longer than ${MAX_RECORD_CHARS} characters`);
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {
    throw new MalformedRecord("not valid JSON");
  }
  if (!isObject(record)) throw new MalformedRecord("not a JSON object");
  return record;
}

/** Finds the host that wrote the bytes, and gives their records to the reader made by `open`. */
export async function readTranscript(
  bytes: Bytes,
  open: (host: Host) => Reader,
  options: ReadOptions,
) {
  let name: SourceName | undefined;
  let reader: Reader | undefined;
  let skippedLines = 0;

  const records = splitRecords((text, line) => {
    try {
      if (text && reader?.skips?.(text.slice(0, HEAD_CHARS))) return;
      const record = parse(text);
      if (!reader) {
        // Bookkeeping may come first, and tells nothing.
        const host = HOSTS.find((host) => host.recognises(record));
        [name, reader] = [host?.name, host && open(host)];
      }
      reader?.read(record);
    } catch (error) {
      if (!(error instanceof MalformedRecord)) throw error;
      skippedLines++;
      options.onWarning?.({ line, reason: error.message });
    }
  });

  const decoder = new TextDecoder();
  let read = 0;
  for await (const chunk of bytes) {
    options.signal?.throwIfAborted();
    if (read === 0 && chunk.subarray(0, 8).includes(0)) {
      throw invalidInput("not UTF-8 text: save it as UTF-8, or unpack it first");
    }
    records.push(decoder.decode(chunk, { stream: true }));
    read += chunk.length;
    options.onProgress?.(read);
  }
  records.push(decoder.decode());
  records.end();
  reader?.end?.();

  if (!name) {
    throw invalidInput(
      "no messages found: expected a Claude Code or Codex transcript, or a JSON array of messages",
    );
  }
  return { source: name, skippedLines };
}
