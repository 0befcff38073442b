// Copies of arguments. A `foundation` or `memory` function may be awaited before the core reads an
// argument, and the host may change the original meanwhile.
import { tapError } from "../errors.js";

/** The fields of an optional argument, read once. */
export function copyOf<T extends object>(given: T | undefined, name = "layers"): Partial<T> {
  try {
    if (given == null || (typeof given === "object" && !Array.isArray(given))) return { ...given };
  } catch {
    // A getter that throws makes it no object that we can use.
  }
  throw tapError("INVALID_INPUT", `${name} must be an object`);
}

/** The last `count` of some messages. Anything but an array is left for the core to judge. */
export function latest(messages: unknown, count: number): unknown {
  try {
    return Array.isArray(messages) ? Array.prototype.slice.call(messages, -count) : messages;
  } catch (cause) {
    throw tapError("INVALID_INPUT", "messages throws when it is read", cause);
  }
}
