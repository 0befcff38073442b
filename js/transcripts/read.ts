/** Bytes in, a host's records out. */

import { tapError } from "../errors.js";
import { isObject, MalformedRecord } from "./host.js";
import type { Host, Json, Reader } from "./host.js";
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

/** The file is sound, but holds no conversation. Most folders of transcripts have some of these. */
export class NoConversation extends Error {
  readonly code = "INVALID_INPUT";
}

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

/** UTF-16, images and archives all have a control character among this many first bytes. */
const SNIFFED_BYTES = 16;

function refuseBinary(start: Uint8Array): void {
  if (!start.some((byte) => byte < 9)) return;
  const cause =
    start[0] === 0xff && start[1] === 0xfe
      ? "but UTF-16: save it as UTF-8"
      : "but binary data, such as an image, a database or an archive that is still packed";
  throw tapError("INVALID_INPUT", `not UTF-8 text ${cause}`);
}

function whyUnread(records: number, firstFault: Warning | undefined): Error {
  if (firstFault && records === 0) {
    const { line, reason } = firstFault;
    return tapError("INVALID_INPUT", `no messages found: line ${line} is ${reason}`);
  }
  const titles = HOSTS.slice(0, -1).map(({ title }) => title);
  const cause =
    records === 0
      ? "the file is empty"
      : `it is JSON, but neither a list of messages nor a transcript of ${titles.join(", ")}`;
  return new NoConversation(`no messages found: ${cause}`);
}

/** Finds the host that wrote the bytes, and gives their records to the reader made by `open`. */
export async function readTranscript(
  bytes: Bytes,
  open: (host: Host) => Reader,
  options: ReadOptions,
) {
  let host: Host | undefined;
  let reader: Reader | undefined;
  let [parsed, skippedLines] = [0, 0];
  let firstFault: Warning | undefined;

  const records = splitRecords((text, line) => {
    if (text && reader?.skips?.(text.slice(0, HEAD_CHARS))) return;
    try {
      const record = parse(text);
      parsed++;
      // Bookkeeping may come first, and tells nothing.
      host ??= HOSTS.find((host) => host.recognises(record));
      reader ??= host && open(host);
      reader?.read(record);
    } catch (error) {
      if (!(error instanceof MalformedRecord)) throw error;
      const warning = { line, reason: error.message };
      skippedLines++;
      firstFault ??= warning;
      options.onWarning?.(warning);
    }
  });

  const decoder = new TextDecoder();
  let read = 0;
  for await (const chunk of bytes) {
    options.signal?.throwIfAborted();
    if (read < SNIFFED_BYTES) refuseBinary(chunk.subarray(0, SNIFFED_BYTES - read));
    records.push(decoder.decode(chunk, { stream: true }));
    read += chunk.length;
    options.onProgress?.(read);
  }
  records.push(decoder.decode());
  records.end();
  reader?.end?.();

  if (!host) throw whyUnread(parsed, firstFault);
  return { source: host.name, skippedLines, sawSubAgent: reader?.sawSubAgent ?? false };
}
