export type ErrorCode =
  | "INVALID_OPTION"
  | "INVALID_INPUT"
  | "TOO_LARGE"
  | "BUSY"
  | "BAD_SNAPSHOT"
  | "DISPOSED"
  | "CONFLICT";

export type TapError = Error & { code: ErrorCode };

export function tapError(code: ErrorCode, message: string, cause?: unknown): TapError {
  return Object.assign(new Error(message, cause === undefined ? {} : { cause }), { code });
}
