/** Tells a transcript's format from its bytes, and hands its records to that format's reader. */

import { tapError } from "../errors.js";
import { MalformedRecord, NoConversation, UnreadableFile } from "./faults.js";
import type { Warning, WarningKind } from "./faults.js";
import { dateOf, isObject } from "./reader.js";
import type { TranscriptFormat, Reader } from "./reader.js";
import { HOSTS } from "./readers.js";
import { MAX_RECORD_CHARS, splitRecords } from "./records.js";

export { NoConversation, type Unreadable, type Warning, type WarningKind } from "./faults.js";

/** Enough of a record to hold its type. */
const HEAD_CHARS = 600;
/** A file that turns out to be no text should get that message alone, so its warnings wait. */
const MAX_HELD_WARNINGS = 1000;

/** A Node stream, a web `ReadableStream` that can be iterated, or an array of chunks. */
export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface ReadOptions {
  /** Told of each malformed line, which is skipped. */
  onWarning?: ((warning: Warning) => void) | undefined;
  /** Told the bytes read so far, after each chunk. */
  onProgress?: ((bytes: number) => void) | undefined;
  signal?: AbortSignal | undefined;
}

function parse(text: string | null): unknown {
  if (text === null) {
    throw new MalformedRecord(`longer than ${MAX_RECORD_CHARS} characters`, "too-long");
  }
  try {
    return JSON.parse(text);
  } catch {
    throw new MalformedRecord(
      "not valid JSON",
      /^\{\s*("|$)/.test(text) ? "broken-json" : "not-json",
    );
  }
}

const NOT_CHUNKS = "bytes must be Uint8Array chunks, such as [buffer] or a stream with no encoding";
const NOT_TEXT =
  "not UTF-8 text: it is binary data (an image, a PDF, an archive or the like) or UTF-16";

/** Why no format recognised anything, given the first line with each kind of fault. */
function whyUnread(faults: Partial<Record<WarningKind, number>>): Error {
  const { "too-long": long, "broken-json": broken, "not-json": other } = faults;
  const none = "no messages found:";
  if (long) {
    const cause = `what starts at line ${long} is longer than ${MAX_RECORD_CHARS} characters`;
    return new UnreadableFile(`${none} ${cause}`, "too-long");
  }
  if (broken) {
    const cause = `the JSON that starts at line ${broken} is damaged or cut off`;
    return new UnreadableFile(`${none} ${cause}`, "broken-json");
  }
  if (other) return new UnreadableFile(`${none} line ${other} is not valid JSON`, "not-json");
  const titles = HOSTS.slice(0, -1).map(({ title }) => title);
  const cause = `it is JSON, but neither messages nor a transcript of ${titles.join(", ")}`;
  return new NoConversation(`${none} ${cause}`, "unknown-format");
}

/** Finds the format of the bytes, and gives their records to the reader made by `open`. */
export async function readTranscript(
  bytes: Bytes,
  open: (format: TranscriptFormat) => Reader,
  options: ReadOptions,
) {
  let format: TranscriptFormat | undefined;
  let reader: Reader | undefined;
  let skippedLines = 0;
  let lastTime: unknown;
  const faults: Partial<Record<WarningKind, number>> = {};
  const held: Warning[] = [];
  const tellHeld = () => held.splice(0).forEach((warning) => options.onWarning?.(warning));

  const records = splitRecords((text, line) => {
    if (text && reader?.skips?.(text.slice(0, HEAD_CHARS))) return;
    if (!format && text?.includes("\0")) throw new UnreadableFile(NOT_TEXT, "not-text");
    try {
      const record = parse(text);
      if (!isObject(record)) throw new MalformedRecord("not a JSON object");
      // Bookkeeping may come first, and tells nothing.
      format ??= HOSTS.find((format) => format.recognises(record));
      reader ??= format && open(format);
      reader?.read(record);
      lastTime = format?.timeOf?.(record) ?? record.timestamp ?? lastTime;
    } catch (error) {
      if (!(error instanceof MalformedRecord)) throw error;
      skippedLines++;
      faults[error.kind] ??= line;
      held.push({ line, kind: error.kind, reason: error.message });
    }
    if (format || held.length >= MAX_HELD_WARNINGS) tellHeld();
  });

  const decoder = new TextDecoder();
  let read = 0;
  let isBlank = true;
  for await (const chunk of bytes) {
    options.signal?.throwIfAborted();
    if (typeof chunk !== "object") throw tapError("INVALID_INPUT", NOT_CHUNKS);
    const text = decoder.decode(chunk, { stream: true });
    isBlank &&= text.trim() === "";
    records.push(text);
    read += chunk.length;
    options.onProgress?.(read);
  }
  records.push(decoder.decode());
  records.end();
  reader?.end?.();
  tellHeld();

  if (isBlank) throw new NoConversation("no messages found: the file is empty", "empty");
  if (!format) throw whyUnread(faults);
  return {
    source: format.name,
    skippedLines,
    lastTime: dateOf(lastTime),
    sawSubAgent: reader?.sawSubAgent ?? false,
  };
}
