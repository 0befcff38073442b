/** Why a line is skipped or a file refused: an English message, and a name to translate it by. */

/** What is wrong with a line. */
export type WarningKind =
  /** Past the limit on one record. */
  | "too-long"
  /** It begins as a JSON object, but is damaged or cut off. */
  | "broken-json"
  /** Other text. */
  | "not-json"
  /** Sound JSON that is no record of this kind of transcript. */
  | "bad-record";

export interface Warning {
  /** From 1. */
  line: number;
  kind: WarningKind;
  /** In English. */
  reason: string;
}

/** The `reason` of the error that a refused file rejects with. */
export type Unreadable =
  | "empty"
  /** Binary data, or text in UTF-16. */
  | "not-text"
  /** Zstandard data that is damaged or cut off. */
  | "broken-archive"
  /** No line could be read, and this is what was wrong. */
  | Exclude<WarningKind, "bad-record">
  /** Sound JSON that is no transcript. */
  | "unknown-format"
  /** A transcript that ends before the model's first reply. */
  | "no-replies"
  | "sub-agents-only";

/** A line that is skipped. */
export class MalformedRecord extends Error {
  constructor(
    message: string,
    readonly kind: WarningKind = "bad-record",
  ) {
    super(message);
  }
}

export class UnreadableFile extends Error {
  readonly code = "INVALID_INPUT";

  constructor(
    message: string,
    readonly reason: Unreadable,
  ) {
    super(message);
  }
}

/** The file is sound, but holds no conversation. Most folders of transcripts have some of these. */
export class NoConversation extends UnreadableFile {}
