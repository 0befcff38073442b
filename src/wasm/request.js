// The JS side of `request.rs`: the edits that the core asks for, made on copies.
import { keys, parents, values, wordAt } from "./host.js";

const MAX_PARTS = 4096;
/** Well below what one call can take. */
const MAX_ARGUMENTS = 10_000;

/** @type {((text: string) => any)[]} */
const templates = [];

/** @param {any} shape @returns {(text: string) => any} */
function compile(shape) {
  if (shape === "$") return (text) => text;
  const key = /** @type {string} */ (
    Object.keys(shape).find((key) => JSON.stringify(shape[key]).includes('"$"'))
  );
  const inner = compile(shape[key]);
  if (Array.isArray(shape)) return (text) => [inner(text)];
  return (text) => {
    const filled = { ...shape };
    filled[key] = inner(text);
    return filled;
  };
}

/** @param {number} template @param {string} text */
function fromTemplate(template, text) {
  return (templates[template] ??= compile(JSON.parse(wordAt(template))))(text);
}

/** @param {object} original @param {object} copy */
function withClassOf(original, copy) {
  const prototype = Object.getPrototypeOf(original);
  return prototype === Object.prototype ? copy : Object.setPrototypeOf(copy, prototype);
}

/**
 * Puts `value` where `slot` was, in copies of everything between it and the array of messages.
 * @param {unknown[]} request @param {number} slot @param {unknown} value
 */
function replace(request, slot, value) {
  let key = /** @type {string | number} */ (keys[slot]);
  let parent = /** @type {number} */ (parents[slot]);
  while (parents[parent] !== -1) {
    const original = values[parent];
    const copy = Array.isArray(original) ? original.slice() : { ...original };
    // Set before the class is, which may have an accessor of this name.
    copy[key] = value;
    value = Array.isArray(copy) ? copy : withClassOf(original, copy);
    key = /** @type {string | number} */ (keys[parent]);
    parent = /** @type {number} */ (parents[parent]);
  }
  request[/** @type {number} */ (key)] = value;
}

// A message that cannot be copied is an odd one, and passes through. Each edit says whether it
// was made.

/** @param {number} slot */
export function copyMessages(slot) {
  try {
    return values[slot].slice();
  } catch {
    return undefined;
  }
}

/** @param {unknown[]} request @param {number} slot @param {string} text */
export function appendText(request, slot, text) {
  try {
    if (values[slot].endsWith(text)) return false;
    replace(request, slot, `${values[slot]}\n\n${text}`);
    return true;
  } catch {
    return false;
  }
}

/** @param {unknown[]} request @param {number} slot @param {number} template @param {string} text */
export function pushPart(request, slot, template, text) {
  try {
    const parts = values[slot];
    const count = parts.length;
    // A cache marker may have been put after the block.
    const isThere =
      (count > 0 && endsIn(parts[count - 1], text)) ||
      (count > 1 && endsIn(parts[count - 2], text));
    if (isThere || count > MAX_PARTS) return false;
    const longer = new Array(count + 1);
    for (let index = 0; index < count; index++) longer[index] = parts[index];
    longer[count] = fromTemplate(template, text);
    replace(request, slot, longer);
    return true;
  } catch {
    return false;
  }
}

/** @param {any} part @param {string} text */
function endsIn(part, text) {
  return typeof part?.text === "string" && part.text.endsWith(text);
}

/**
 * @param {unknown[]} request @param {number} slot @param {number} template @param {string} text
 * @param {number} before the slot of a value that goes first as JSON, or -1
 */
export function setFields(request, slot, template, text, before) {
  try {
    const whole = before < 0 ? text : `${JSON.stringify(values[before])}\n\n${text}`;
    replace(
      request,
      slot,
      withClassOf(values[slot], Object.assign({ ...values[slot] }, fromTemplate(template, whole))),
    );
    return true;
  } catch {
    return false;
  }
}

/** @param {number} template @param {string} text @param {number} like the slot of a model, or -1 */
function newMessage(template, text, like) {
  try {
    if (like < 0) return fromTemplate(template, text);
    const Class = values[like].constructor;
    return Class === Object ? { type: "human", content: text } : new Class({ content: text });
  } catch {
    return fromTemplate(template, text);
  }
}

// Insertions and removals collect pieces of the request, where a splice each would be quadratic.

/** @param {unknown[][]} pieces @param {unknown[]} request @param {number} from @param {number} to */
export function addPiece(pieces, request, from, to) {
  pieces.push(request.slice(from, to));
}

/** @param {unknown[][]} pieces @param {number} template @param {string} text @param {number} like */
export function addMessage(pieces, template, text, like) {
  pieces.at(-1)?.push(newMessage(template, text, like));
}

/** `flat` would be many times slower. @param {unknown[][]} pieces */
export function joinPieces(pieces) {
  /** @type {unknown[]} */
  let whole = [];
  for (let at = 0; at < pieces.length; at += MAX_ARGUMENTS) {
    whole = whole.concat(...pieces.slice(at, at + MAX_ARGUMENTS));
  }
  return whole;
}
