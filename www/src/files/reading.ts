/** Reads many files in pieces, so the page can draw in between. A bad file costs only itself. */

import type { Unreadable } from "shouldertap/learn";
import { unpacked } from "../../../js/history/unpack.js";
import type { Picked } from "./picked.js";

const CHUNK_BYTES = 256 * 1024;

export type Cause = Unreadable | "changed" | "too-many" | "long-memory";

export interface Refusal {
  path: string;
  /** Missing if the fault is ours, and then `message` says it in English. */
  cause: Cause | undefined;
  message: string;
}

/** One batch of files that is being read. */
export interface Reading {
  signal: AbortSignal;
  onProgress(files: number, of: number): void;
  onRefusal(refusal: Refusal): void;
}

export const refuse = (reason: Cause) => Object.assign(new Error(reason), { reason });

export function refusalOf(path: string, error: unknown): Refusal {
  const { reason, code, message } = error as Error & { reason?: Cause; code?: unknown };
  // A browser lets go of a file as soon as it changes on disk.
  if (error instanceof DOMException) return { path, cause: "changed", message };
  return { path, cause: code === "TOO_LARGE" ? "too-many" : reason, message };
}

async function* chunksOf(blob: Blob): AsyncIterable<Uint8Array> {
  for (let at = 0; at < blob.size; at += CHUNK_BYTES) {
    yield new Uint8Array(await blob.slice(at, at + CHUNK_BYTES).arrayBuffer());
  }
}

export const bytesOf = (blob: Blob) => unpacked(chunksOf(blob));

/** Gives each file to `read`, until the person stops it. */
export async function readEach(
  files: Picked[],
  { signal, onProgress, onRefusal }: Reading,
  read: (picked: Picked, onBytes: (bytes: number) => void) => Promise<void>,
): Promise<void> {
  for (const [done, picked] of files.entries()) {
    if (signal.aborted) return;
    // Unpacked bytes outnumber the file's.
    const onBytes = (bytes: number) =>
      onProgress(done + Math.min(bytes / picked.file.size, 0.99), files.length);
    onProgress(done, files.length);
    await read(picked, onBytes).catch((error: unknown) => {
      if (!signal.aborted) onRefusal(refusalOf(picked.path, error));
    });
  }
}
