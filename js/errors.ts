import type { ErrorCode } from "./types.js";

export type TapError = Error & { code: ErrorCode };

export function tapError(code: ErrorCode, message: string, cause?: unknown): TapError {
  return Object.assign(new Error(message, cause === undefined ? {} : { cause }), { code });
}
