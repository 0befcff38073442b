/** Bytes in, a conversation out. */

import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { messages } from "./messages.js";
import { MAX_RECORD_CHARS, splitRecords } from "./records.js";
import { isObject, MalformedRecord } from "./source.js";
import type { Json, Listener, Source, SourceName } from "./source.js";

const KINDS = [claudeCode, codex, messages];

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

export async function readTranscript(bytes: Bytes, listener: Listener, options: ReadOptions) {
  let name: SourceName | undefined;
  let source: Source | undefined;
  let skippedLines = 0;

  const records = splitRecords((text, line) => {
    try {
      const record = parse(text);
      if (!source) {
        // Bookkeeping may come first, and tells nothing.
        const kind = KINDS.find((kind) => kind.recognises(record));
        [name, source] = [kind?.name, kind?.open(listener)];
      }
      source?.read(record);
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
  source?.end?.();

  if (!name) {
    throw invalidInput(
      "no messages found: expected a Claude Code or Codex transcript, or a JSON array of messages",
    );
  }
  return { source: name, skippedLines };
}
