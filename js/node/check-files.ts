/** The two files of checks, and which of their checks the person has turned on. Starts no core. */

import { createHash } from "node:crypto";
import { parse, TomlError } from "smol-toml";
import type { Check } from "../checks/types.js";
import { tapError } from "../errors.js";
import { isAnyCheckOn, personalChecksFile, projectChecksFile } from "../runtime/places.js";
import { statePath, switchFile } from "../runtime/places.js";
import { projectState } from "../runtime/projects.js";
import { readState } from "../runtime/state-files.js";
import { readText } from "./files.js";
import type { Repository } from "./repository.js";

const MAX_BYTES = 256 * 1024;

export const HEADER = /^\s*\[\[\s*check\s*\]\]/;

export interface Stored {
  check: Check;
  file: string;
  /** The line of the check's `[[check]]`, from 1. */
  line: number;
  /** Changes with anything in the check, but not with its layout. */
  key: string;
}

export { isAnyCheckOn, personalChecksFile, projectChecksFile, switchFile };

export const allowedFile = ({ main }: Repository, isPersonal: boolean) =>
  isPersonal ? statePath("checks-allowed.json") : projectState(main, "checks-allowed.json");

export const allowedKeys = (repository: Repository, isPersonal: boolean) =>
  readState<{ keys: string[] }>(allowedFile(repository, isPersonal))?.keys ?? [];

export function keyOf(check: Check): string {
  const sorted = (_: string, value: unknown) =>
    typeof value === "object" && value && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value;
  return createHash("sha256").update(JSON.stringify(check, sorted)).digest("hex");
}

/** What `text` holds under `check`, which the core has yet to validate. */
export function entriesIn(text: string, file: string): Stored[] {
  let data;
  try {
    data = parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw tapError("INVALID_INPUT", `${file}:${error.line}: ${error.message.split("\n")[0]}`);
  }
  const lines = text.split("\n");
  const { check: checks = [], ...others } = data;
  const stray = Array.isArray(checks) ? Object.keys(others)[0] : "check";
  if (stray !== undefined || !Array.isArray(checks)) {
    const line = lines.findIndex((it) => !/^\s*#/.test(it) && it.includes(stray ?? "")) + 1;
    throw tapError("INVALID_INPUT", `${file}:${line}: each check must start with [[check]]`);
  }
  const starts = lines.flatMap((line, at) => (HEADER.test(line) ? at + 1 : []));
  return (checks as unknown as Check[]).map((check, at) => {
    return { check, file, line: starts[at] ?? 1, key: keyOf(check) };
  });
}

export const checksText = (file: string) => readText(file, MAX_BYTES) ?? "";

/** The project's checks and the person's own, as `read` gives each file's. */
export function withSwitches(repository: Repository, read: (file: string) => Stored[]) {
  return [false, true].flatMap((isPersonal) => {
    const allowed = allowedKeys(repository, isPersonal);
    const file = isPersonal ? personalChecksFile() : projectChecksFile(repository.workTree);
    return read(file).map((it) => ({ ...it, isPersonal, on: allowed.includes(it.key) }));
  });
}

export const outcomesFile = ({ main }: Repository) => projectState(main, "check-outcomes.jsonl");
