/**
 * Codex packs its older transcripts with Zstandard. Whoever opens a file unpacks it, so that
 * `shouldertap/replay` and `shouldertap/learn` need no other package. Its checksum is not checked.
 */

import { Decompress } from "fzstd";
import { UnreadableFile } from "./faults.js";

/** Small, as each piece is unpacked whole. */
const PIECE_BYTES = 4096;

/** Whether they start with a frame of data, or with one of the frames that a reader skips. */
function isPacked({ buffer, byteOffset, length }: Uint8Array): boolean {
  const magic = length >= 4 ? new DataView(buffer, byteOffset).getUint32(0, true) : 0;
  return magic === 0xfd2fb528 || magic >>> 4 === 0x184d2a5;
}

function unpacker() {
  const blocks: Uint8Array[] = [];
  const zstd = new Decompress((block) => blocks.push(block));
  return (piece: Uint8Array, isLast: boolean) => {
    try {
      zstd.push(piece, isLast);
    } catch (error) {
      const message = `damaged Zstandard data: ${(error as Error).message}`;
      throw new UnreadableFile(message, "broken-archive");
    }
    return blocks.splice(0);
  };
}

/** Bytes that are not packed pass through. */
export async function* unpacked(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let unpack;
  let isFirst = true;
  for await (const chunk of bytes) {
    if (isFirst && isPacked(chunk)) unpack = unpacker();
    isFirst = false;
    if (!unpack) yield chunk;
    else {
      for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
        yield* unpack(chunk.subarray(at, at + PIECE_BYTES), false);
      }
    }
  }
  if (unpack) yield* unpack(new Uint8Array(), true);
}
