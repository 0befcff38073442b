// The JS side of `text.rs`: what the core asks about a string, answered where the string is.
import { holdResult, values, wordAt } from "./host.js";

const ID_SAMPLES = 128;
const OPEN = "<system-reminder>";
const CLOSE = "</system-reminder>";

const encoder = new TextEncoder();

/** @type {{ memory: WebAssembly.Memory, address: number, length: number, bytes: Uint8Array }} */
let piece;

/** @param {WebAssembly.Memory} memory @param {number} address @param {number} length */
export function sharePiece(memory, address, length) {
  piece = { memory, address, length, bytes: new Uint8Array(memory.buffer, address, length) };
}

/**
 * Writes as much of a range as fits in the piece. The low half of the answer is the bytes written.
 * The high half is the units read, or 0 if that was all.
 * @param {number} slot @param {number} from @param {number} to
 */
export function copyText(slot, from, to) {
  const text = values[slot];
  const splitsPair = to < text.length && text.codePointAt(to - 1) > 0xffff;
  const rest = text.slice(from, splitsPair ? to - 1 : to);
  // A view is emptied when the memory grows.
  if (piece.bytes.length === 0) sharePiece(piece.memory, piece.address, piece.length);
  const { read, written } = encoder.encodeInto(rest, piece.bytes);
  return read < rest.length ? (read << 16) | written : written;
}

/** @param {number} slot @param {number} word @returns {boolean} */
export function includesWord(slot, word) {
  return values[slot].includes(wordAt(word));
}

/** Mirrors `tag::without_blocks`. @param {string} text */
function lengthBeforeBlocks(text) {
  let end = text.length;
  while (end > 0 && text.charCodeAt(end - 1) === 62 && text.endsWith(CLOSE, end)) {
    const start = text.lastIndexOf(OPEN, end - CLOSE.length);
    if (start < 0) break;
    end = text.endsWith("\n\n", start) ? start - 2 : start;
  }
  return end;
}

/** @param {number} slot */
export function ownLength(slot) {
  return lengthBeforeBlocks(values[slot]);
}

/** Mirrors `digest::sampled`. @param {string} text @param {number} length @param {number} samples */
function sampled(text, length, samples) {
  if (length === 0) return 0;
  const edge = samples >> 2;
  let digest = Math.imul(0x811c9dc5 ^ length, 0x01000193);
  let index = 0;
  if (length > samples) {
    const stride = Math.ceil((length - 2 * edge) / (2 * edge));
    for (; index < length - edge; index += index < edge ? 1 : stride) {
      digest = Math.imul(digest ^ text.charCodeAt(index), 0x01000193);
    }
    index = length - edge;
  }
  for (; index < length; index++) digest = Math.imul(digest ^ text.charCodeAt(index), 0x01000193);
  return digest || 1;
}

/** @param {string} text @param {number} samples */
export function textDigest(text, samples) {
  return sampled(text, lengthBeforeBlocks(text), samples);
}

/** The first message is digested closely at every request, and is nearly always the same. */
let lastClose = { text: "", samples: 0, digest: 0 };

/** @param {number} slot @param {number} samples */
export function digestOf(slot, samples) {
  const text = values[slot];
  if (samples < 1024 || text.length > samples) return textDigest(text, samples);
  if (text !== lastClose.text || samples !== lastClose.samples) {
    lastClose = { text, samples, digest: textDigest(text, samples) };
  }
  return lastClose.digest;
}

/** A result mostly has the id of the call just before it. */
const lastId = { text: "", digest: 0 };

/** 0 if it is empty or no string. @param {unknown} id */
export function idDigest(id) {
  if (typeof id !== "string") return 0;
  if (id.length > ID_SAMPLES) return sampled(id, id.length, ID_SAMPLES);
  if (id !== lastId.text) {
    lastId.text = id;
    lastId.digest = sampled(id, id.length, ID_SAMPLES);
  }
  return lastId.digest;
}

/** @param {number} slot @param {number} word */
export function digestIn(slot, word) {
  try {
    return idDigest(values[slot][wordAt(word)]);
  } catch {
    return 0;
  }
}

/** @param {number} slot */
export function parseJson(slot) {
  return holdResult(() => JSON.parse(values[slot].slice(0, ownLength(slot))));
}
