// Writes a change into JSON text, and leaves every other byte as it was. `JSON.stringify` would
// round large numbers, turn 1.0 into 1 and reorder keys such as "2" and "1".
//
// The text has passed `JSON.parse`, so finding where a value ends takes no validation. A general
// parser with positions takes about twice as long as parsing and writing the whole body.

type Fields = Record<string, unknown>;

interface Cut {
  from: number;
  to: number;
  text: string;
}

/** How many messages may be inserted in a row, and still leave the bytes of the next alone. */
const MAX_INSERTED = 3;

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_RECORD, CLOSE_RECORD] = [
  0x22, 0x5c, 0x5b, 0x5d, 0x7b, 0x7d,
];

/** `before` is what `json` parses to. `after` shares with it whatever has not changed. */
export function splice(json: string, before: unknown, after: unknown): string {
  const cuts: Cut[] = [];
  cutValue(json, skipGap(json, 0), before, after, cuts);
  let [result, at] = ["", 0];
  for (const { from, to, text } of cuts) {
    result += json.slice(at, from) + text;
    at = to;
  }
  return result + json.slice(at);
}

/** Each of the three `cut` functions takes where a value starts, and gives where it ends. */
function cutValue(json: string, from: number, before: unknown, after: unknown, cuts: Cut[]) {
  if (before === after) return endOfValue(json, from);
  if (json[from] === "[" && Array.isArray(before) && Array.isArray(after) && before.length > 0) {
    return cutList(json, from, before, after, cuts);
  }
  if (json[from] === "{" && isRecord(before) && isRecord(after)) {
    return cutRecord(json, from, before, after, cuts);
  }
  const to = endOfValue(json, from);
  if (typeof before === "string" && typeof after === "string" && after.startsWith(before)) {
    const text = JSON.stringify(after.slice(before.length)).slice(1, -1);
    cuts.push({ from: to - 1, to: to - 1, text });
  } else {
    cuts.push({ from, to, text: JSON.stringify(after) });
  }
  return to;
}

function cutList(json: string, from: number, before: unknown[], after: unknown[], cuts: Cut[]) {
  let end = from + 1;
  let written = 0;
  const insert = (at: number, items: unknown[], comma: "before" | "after") => {
    const text = JSON.stringify(items).slice(1, -1);
    cuts.push({ from: at, to: at, text: comma === "after" ? `${text},` : `,${text}` });
  };
  for (let index = 0, at; json[(at = skipGap(json, end))] !== "]"; index++) {
    const item = before[index];
    const ahead =
      item === after[written]
        ? 0
        : after.slice(written, written + MAX_INSERTED + 1).findIndex((it) => grewInto(item, it));
    if (ahead < 0) {
      // An item goes with the comma before it, or the first one with the comma after it.
      const to = endOfValue(json, at);
      cuts.push({ from: end, to: (end = written > 0 ? to : skipGap(json, to)), text: "" });
      continue;
    }
    if (ahead > 0) insert(at, after.slice(written, written + ahead), "after");
    end = cutValue(json, at, item, after[written + ahead], cuts);
    written += ahead + 1;
  }
  if (written === 0) cuts.push({ from: end, to: end, text: JSON.stringify(after).slice(1, -1) });
  else if (written < after.length) insert(end, after.slice(written), "before");
  return skipGap(json, end) + 1;
}

function cutRecord(json: string, from: number, before: Fields, after: Fields, cuts: Cut[]) {
  // Of a key that stands twice, the last counts.
  const cutsByKey = new Map<string, Cut[]>();
  let end = from + 1;
  for (let at; json[(at = skipGap(json, end))] !== "}";) {
    const keyEnd = endOfString(json, at);
    const key: string = JSON.parse(json.slice(at, keyEnd));
    const ofKey: Cut[] = [];
    end = cutValue(json, skipGap(json, keyEnd), before[key], after[key] ?? before[key], ofKey);
    cutsByKey.delete(key);
    cutsByKey.set(key, ofKey);
  }
  for (const ofKey of cutsByKey.values()) for (const cut of ofKey) cuts.push(cut);
  const added = Object.entries(after).filter(([key]) => !cutsByKey.has(key));
  if (added.length > 0) {
    const text = JSON.stringify(Object.fromEntries(added)).slice(1, -1);
    cuts.push({ from: end, to: end, text: cutsByKey.size > 0 ? `,${text}` : text });
  }
  return skipGap(json, end) + 1;
}

/** Whether `after` is `before`, or a copy of it with something added. */
function grewInto(before: unknown, after: unknown): boolean {
  if (after === undefined) return false;
  if (before === after || before === null) return true;
  if (typeof before === "string") return typeof after === "string" && after.startsWith(before);
  if (typeof before !== "object" || typeof after !== "object" || after === null) return false;
  return Object.entries(before).every(([key, value]) => grewInto(value, (after as Fields)[key]));
}

const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Passes white space, commas and colons. */
function skipGap(json: string, from: number): number {
  let at = from;
  while (json.charCodeAt(at) <= 0x20 || json[at] === "," || json[at] === ":") at++;
  return at;
}

function endOfString(json: string, from: number): number {
  for (let quote = json.indexOf('"', from + 1); ; quote = json.indexOf('"', quote + 1)) {
    let escapes = 0;
    while (json.charCodeAt(quote - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return quote + 1;
  }
}

function endOfValue(json: string, from: number): number {
  let at = from;
  if (!'"[{'.includes(json.charAt(from))) {
    while (!",]} \t\r\n".includes(json.charAt(at))) at++;
    return at;
  }
  let depth = 0;
  do {
    const code = json.charCodeAt(at);
    at = code === QUOTE ? endOfString(json, at) : at + 1;
    if (code === OPEN_LIST || code === OPEN_RECORD) depth++;
    else if (code === CLOSE_LIST || code === CLOSE_RECORD) depth--;
  } while (depth > 0);
  return at;
}
