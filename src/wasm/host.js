// The JS side of `host.rs`. The core reads the host's values through numbered slots, so a history
// is never copied, and a getter that throws is caught here instead of unwinding through Rust.

const ABSENT = 0;
const TEXT = 1;
const LIST = 2;
const RECORD = 3;
const NUMBER = 4;
const TRUE = 5;
const FALSE = 6;
const FUNCTION = 7;
const OTHER = 8;
const KIND_BITS = 4;
const KIND_MASK = 15;

/** Past every limit, and within an `i32`. */
const MAX_LENGTH = 2 ** 30;
const MAX_WORD_LENGTH = 256;
/** One huge history should not leave its slots allocated for good. */
const MAX_IDLE_SLOTS = 200_000;

/** @type {any[]} */
export const values = [];
/** For each slot, the slot that it was read from. @type {number[]} */
export const parents = [];
/** And under which key. @type {(string | number)[]} */
export const keys = [];
let used = 0;

/** Keys, roles, types and templates, which cross once and go by number from then on. */
const words = [""];
const wordNumbers = new Map([["", 0]]);
/** For a skim, which names a tool by its digest. @type {Map<unknown, number>} */
export const wordDigests = new Map();

/** @param {unknown} value @param {number} parent @param {string | number} key */
function hold(value, parent, key) {
  let kind;
  if (typeof value === "string") kind = TEXT;
  else if (value === undefined || value === null) return ABSENT;
  else if (typeof value === "object") kind = Array.isArray(value) ? LIST : RECORD;
  else if (typeof value === "number") kind = NUMBER;
  else if (typeof value === "boolean") return value ? TRUE : FALSE;
  else return typeof value === "function" ? FUNCTION : OTHER;
  values[used] = value;
  parents[used] = parent;
  keys[used] = key;
  return (used++ << KIND_BITS) | kind;
}

/** @param {() => unknown} read */
export function holdResult(read) {
  try {
    return hold(read(), -1, "");
  } catch {
    return ABSENT;
  }
}

/** @param {unknown} value */
export function lend(value) {
  return holdResult(() => value);
}

export function slotsInUse() {
  return used;
}

/** Lets go of the host's values, so that no history outlives its call. @param {number} mark */
export function release(mark) {
  if (mark === 0 && used > MAX_IDLE_SLOTS) values.length = parents.length = keys.length = used = 0;
  while (used > mark) values[--used] = undefined;
}

/** @param {string} word @param {number} digest */
export function defineWord(word, digest) {
  wordDigests.set(word, digest);
  wordNumbers.set(word, words.length);
  return words.push(word) - 1;
}

/** @param {number} number */
export function wordAt(number) {
  return /** @type {string} */ (words[number]);
}

/** @param {number} slot @param {number} word */
export function field(slot, word) {
  const key = wordAt(word);
  try {
    return hold(values[slot][key], slot, key);
  } catch {
    return ABSENT;
  }
}

/** @param {number} slot @param {number} index */
export function item(slot, index) {
  try {
    return hold(values[slot][index], slot, index);
  } catch {
    return ABSENT;
  }
}

/** A word's number, or the complement of its slot if it has none yet. @param {unknown} text */
function numberOf(text) {
  if (typeof text !== "string" || text.length > MAX_WORD_LENGTH) return 0;
  return wordNumbers.get(text) ?? ~(hold(text, -1, "") >> KIND_BITS);
}

/** @param {number} slot @param {number} word */
export function wordIn(slot, word) {
  try {
    return numberOf(values[slot][wordAt(word)]);
  } catch {
    return 0;
  }
}

/** @type {{ memory: WebAssembly.Memory, address: number, cells: Int32Array }} */
let shared;

/** @param {WebAssembly.Memory} memory @param {number} address */
export function shareOutline(memory, address) {
  shared = { memory, address, cells: new Int32Array(memory.buffer, address, 8) };
}

/** Reads in one crossing what `Outline` holds. @param {number} slot @param {number} index */
export function outline(slot, index) {
  let message = ABSENT,
    role = 0,
    type = 0,
    hasHint = 0,
    content = ABSENT,
    parts = 0,
    partType = 0,
    part = ABSENT;
  try {
    const value = values[slot][index];
    message = hold(value, slot, index);
    if ((message & KIND_MASK) === RECORD) {
      const list = value.content;
      content = hold(list, message >> KIND_BITS, "content");
      if ((content & KIND_MASK) === LIST) {
        const first = list[0];
        parts = Math.min(list.length, MAX_LENGTH);
        part = hold(first, content >> KIND_BITS, 0);
        partType = numberOf(first?.type);
      }
      hasHint = value.hint ? 1 : 0;
      type = numberOf(value.type);
      role = numberOf(value.role);
    }
  } catch {
    // Without a role it is an odd message, which passes through.
  }
  // A view is emptied when the memory grows. It is written last, as a getter may use another tap.
  if (shared.cells.length === 0) shareOutline(shared.memory, shared.address);
  const { cells } = shared;
  cells[0] = message;
  cells[1] = role;
  cells[2] = type;
  cells[3] = hasHint;
  cells[4] = content;
  cells[5] = parts;
  cells[6] = partType;
  cells[7] = part;
}

/** @param {number} slot @param {string} text @returns {boolean} */
export function includesText(slot, text) {
  try {
    return Array.prototype.includes.call(values[slot], text);
  } catch {
    return false;
  }
}

/** @param {number} slot */
export function lengthOf(slot) {
  try {
    return Math.min(values[slot].length, MAX_LENGTH) | 0;
  } catch {
    return 0;
  }
}

/** @param {number} slot */
export function keysOf(slot) {
  return holdResult(() => Object.keys(values[slot]));
}

/** @param {number} slot */
export function valuesOf(slot) {
  return holdResult(() => Object.values(values[slot]));
}

/** @param {number} slot @returns {number} */
export function numberAt(slot) {
  return values[slot];
}
