/** Cuts a stream of text into JSON records, holding one at a time. */

/** Far above any real line, even one with an image, and below the engine's longest string. */
export const MAX_RECORD_CHARS = 100_000_000;

/** `text` is `null` for a record past the limit. `line` is where it starts, from 1. */
export type OnRecord = (text: string | null, line: number) => void;

export interface Splitter {
  push(chunk: string): void;
  end(): void;
}

/** One record as it arrives, in pieces. */
class Pending {
  line = 1;
  #text: string | null = "";

  constructor(private readonly onRecord: OnRecord) {}

  add(piece: string): void {
    if (this.#text === null) return;
    this.#text = this.#text.length + piece.length > MAX_RECORD_CHARS ? null : this.#text + piece;
  }

  finish(): void {
    const text = this.#text?.trim() ?? null;
    this.#text = "";
    if (text !== "") this.onRecord(text, this.line);
  }
}

/** JSON Lines. A damaged line costs only itself. */
function byLine(onRecord: OnRecord): Splitter {
  const pending = new Pending(onRecord);
  return {
    push(chunk) {
      chunk.split("\n").forEach((piece, index) => {
        if (index > 0) {
          pending.finish();
          pending.line++;
        }
        pending.add(piece);
      });
    },
    end: () => pending.finish(),
  };
}

/** Objects that span lines or share one: the items of an array, or pretty-printed records. */
function byBraces(onRecord: OnRecord): Splitter {
  const pending = new Pending(onRecord);
  let line = 1;
  let depth = 0;
  let inString = false;
  let escaped = false;
  return {
    push(chunk) {
      let from = 0;
      for (let at = 0; at < chunk.length; at++) {
        const char = chunk[at];
        if (char === "\n") {
          line++;
          // No JSON string spans lines, so a stray quote cannot swallow the rest of the file.
          inString = escaped = false;
        } else if (escaped) escaped = false;
        else if (char === '"') inString = !inString;
        else if (inString) escaped = char === "\\";
        else if (char === "{" && depth++ === 0) [from, pending.line] = [at, line];
        else if (char === "}" && depth > 0 && --depth === 0) {
          pending.add(chunk.slice(from, at + 1));
          pending.finish();
        }
      }
      if (depth > 0) pending.add(chunk.slice(from));
    },
    end: () => pending.finish(),
  };
}

/**
 * After any title or fence: a bracket that opens an array of objects, a bracket on its own, or an
 * object that goes on in an indented line.
 */
const SPANS_LINES = /^(?:(?![ \t]*[[{]).*\n)*[ \t]*(\[\s*[{\]]|[[{][ \t]*\n|\{.*[[{,]\n[ \t])/;
const HEAD_CHARS = 4096;

/** Picks the way to cut from how the text begins. Takes any line endings. */
export function splitRecords(onRecord: OnRecord): Splitter {
  let head = "";
  let splitter: Splitter | undefined;
  let afterReturn = false;
  const start = () => {
    splitter = (SPANS_LINES.test(head.slice(0, HEAD_CHARS)) ? byBraces : byLine)(onRecord);
    splitter.push(head);
    return splitter;
  };
  return {
    push(chunk) {
      if (chunk === "") return;
      const rest = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
      const text = rest.replace(/\r\n?/g, "\n");
      afterReturn = chunk.endsWith("\r");
      if (splitter) splitter.push(text);
      else if ((head += text).length >= HEAD_CHARS) start();
    },
    end: () => (splitter ?? start()).end(),
  };
}
