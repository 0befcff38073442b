// The JS side of `host.rs`. The core reads the host's values through numbered slots, so a history
// is never copied, and a getter that throws is caught here instead of unwinding through Rust.

/** In the order of `KINDS` in `host.rs`. */
const [ABSENT, TEXT, LIST, RECORD, NUMBER, TRUE, FALSE, FUNCTION, OTHER] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
];
const KIND_BITS = 4;
/** The length given for anything longer: past every limit, and within an `i32`. */
const MAX_LENGTH = 2 ** 30;

/** @type {any[]} */
const slots = [];
/** @type {Map<string, number>} */
const wordNumbers = new Map();
let newest = "";
/** @type {Map<number, string>} */
const literals = new Map();
/** @type {WebAssembly.Memory} */
let memory;

/**
 * A string literal of the core's. Decoding it for every field would cost more than all the rest.
 * @param {number} place its address, and its length in the low byte
 */
function literal(place) {
  let text = literals.get(place);
  if (text === undefined) {
    text = new TextDecoder().decode(new Uint8Array(memory.buffer, place >> 8, place & 0xff));
    literals.set(place, text);
  }
  return text;
}

/** @param {unknown} value */
function kindOf(value) {
  if (typeof value === "string") return TEXT;
  if (typeof value === "object") return Array.isArray(value) ? LIST : RECORD;
  if (typeof value === "number") return NUMBER;
  if (typeof value === "boolean") return value ? TRUE : FALSE;
  return typeof value === "function" ? FUNCTION : OTHER;
}

/** Gives the value's slot, with its kind in the low bits. @param {unknown} value */
export function hold(value) {
  if (value === undefined || value === null) return ABSENT;
  try {
    return kindOf(value) | ((slots.push(value) - 1) << KIND_BITS);
  } catch {
    // A revoked proxy.
    return ABSENT;
  }
}

/** Starts a call, and gives the number of slots in use. @param {WebAssembly.Memory} wasmMemory */
export function enter(wasmMemory) {
  memory = wasmMemory;
  return slots.length;
}

/** Lets go of the host's values, so that no history outlives its call. @param {number} count */
export function leave(count) {
  slots.length = count;
}

/** @param {number} slot @param {number} key */
export function field(slot, key) {
  try {
    return hold(slots[slot][literal(key)]);
  } catch {
    return ABSENT;
  }
}

/** @param {number} slot @param {number} index */
export function item(slot, index) {
  try {
    return hold(slots[slot][index]);
  } catch {
    return ABSENT;
  }
}

/** @param {number} slot */
export function entries(slot) {
  try {
    return hold(Object.entries(slots[slot]));
  } catch {
    return ABSENT;
  }
}

/** @param {number} slot */
export function length(slot) {
  try {
    return Math.min(slots[slot].length, MAX_LENGTH) | 0;
  } catch {
    return 0;
  }
}

/** @param {number} slot @returns {number} */
export function number(slot) {
  return slots[slot];
}

/** @param {number} slot @param {number} start @param {number} end @returns {string} */
export function slice(slot, start, end) {
  const text = slots[slot];
  const splitsPair = end < text.length && text.codePointAt(end - 1) > 0xffff;
  return text.slice(start, splitsPair ? end - 1 : end);
}

/**
 * Numbers the short text in a field, in the order of first sight. Gives -1 if there is no such text,
 * and -2 if there are too many.
 * @param {number} slot @param {number} key @param {number} maxLength @param {number} maxCount
 */
export function wordNumber(slot, key, maxLength, maxCount) {
  let text;
  try {
    text = slots[slot][literal(key)];
  } catch {
    return -1;
  }
  if (typeof text !== "string" || text.length > maxLength) return -1;
  const known = wordNumbers.get(text);
  if (known !== undefined || wordNumbers.size >= maxCount) return known ?? -2;
  newest = text;
  return wordNumbers.set(text, wordNumbers.size).size - 1;
}

export function newestWord() {
  return newest;
}

/** @param {number} slot @param {number} needle @returns {boolean} */
export function contains(slot, needle) {
  return slots[slot].includes(literal(needle));
}

/** @param {number} slot @param {number} needle @param {number} end @returns {boolean} */
export function endsWith(slot, needle, end) {
  return slots[slot].endsWith(literal(needle), end);
}

/** @param {number} slot @param {number} needle @param {number} latest @returns {number} */
export function findLast(slot, needle, latest) {
  return slots[slot].lastIndexOf(literal(needle), latest);
}

/** @param {number} slot @param {number} end */
export function parse(slot, end) {
  try {
    return hold(JSON.parse(slots[slot].slice(0, end)));
  } catch {
    return ABSENT;
  }
}
