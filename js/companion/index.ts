import type { Link } from "../link.js";
import type { Companion, CompanionOptions } from "./types.js";

export function createCompanion(
  link: Link,
  options: CompanionOptions,
): Companion & { close(): void } {
  void [link, options];
  return { close() {} } as Companion & { close(): void };
}
