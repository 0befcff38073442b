/** Reading and changing checks for the person: each file whole, with its mistakes named. */

import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stringify } from "smol-toml";
import { validateChecks } from "../checks/core.js";
import type { Check } from "../checks/types.js";
import { tapError } from "../errors.js";
import { statePath } from "../runtime/places.js";
import { makeFolderOf, parseLines, readIfThere } from "../runtime/state-files.js";
import { allowedFile, allowedKeys, checksText, entriesIn, keyOf } from "./check-files.js";
import { outcomesFile, type Stored, switchFile, withSwitches } from "./check-files.js";
import { readText, writeText } from "./files.js";
import { withLock } from "./lock.js";
import { isLink } from "./paths.js";
import type { Repository } from "./repository.js";

export { personalChecksFile, projectChecksFile, type Stored } from "./check-files.js";

/** The checks in a file's text. A mistake throws an error with the file's `name` and the line. */
export function parseChecks(text: string, name: string): Stored[] {
  const entries = entriesIn(text, name);
  try {
    validateChecks(entries.map(({ check }) => check));
  } catch (error) {
    const { message } = error as Error;
    const [, at, field = "", rest] = /^checks\.(\d+)\.?(\w*)(.*)/s.exec(message) ?? [];
    if (at === undefined) throw tapError("INVALID_INPUT", `${name}: ${message}`);
    const [start = 1, next] = entries.slice(Number(at)).map(({ line }) => line);
    const own = text.split("\n").slice(start - 1, next && next - 1);
    const offset = own.findIndex((it) => new RegExp(`^\\s*(\\[+check\\.)?${field}\\b`).test(it));
    const line = start + Math.max(offset, 0);
    throw tapError("INVALID_INPUT", `${name}:${line}: ${field || "the check"}${rest}`);
  }
  return entries;
}

export const readChecks = (file: string) => parseChecks(checksText(file), file);

export const checksOf = (repository: Repository) => withSwitches(repository, readChecks);

export function turnOn(repository: Repository, checks: Check[], isPersonal = false): void {
  changeAllowed(repository, isPersonal, (keys) => [...new Set([...keys, ...checks.map(keyOf)])]);
}

export function turnOff(repository: Repository, checks: Check[], isPersonal = false): void {
  const gone = checks.map(keyOf);
  changeAllowed(repository, isPersonal, (keys) => keys.filter((key) => !gone.includes(key)));
}

function changeAllowed(
  repository: Repository,
  isPersonal: boolean,
  change: (keys: string[]) => string[],
) {
  const file = allowedFile(repository, isPersonal);
  makeFolderOf(file);
  withLock(switchFile(), () => {
    const keys = change(allowedKeys(repository, isPersonal));
    if (keys.length > 0) writeText(file, JSON.stringify({ keys }), { isPrivate: true });
    else rmSync(file, { force: true });
    const projects = statePath("projects");
    const folders = existsSync(projects)
      ? readdirSync(projects).map((it) => join(projects, it))
      : [];
    const isAnyOn = [statePath(), ...folders].some((it) => existsSync(join(it, basename(file))));
    if (isAnyOn) writeText(switchFile(), "", { isPrivate: true });
    else rmSync(switchFile(), { force: true });
  });
}

/** One line for each field, as people write it. The library would give each pattern a table. */
export function tomlOf({ rule, when, unless, after, needs }: Check): string {
  function inline(value: unknown): string {
    if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
    if (typeof value === "object" && value) return `{ ${fields(value).join(", ")} }`;
    const readsBetterRaw = typeof value === "string" && /^[^'\p{Cc}]*\\[^'\p{Cc}]*$/u.test(value);
    return readsBetterRaw ? `'${value}'` : stringify({ value }).trim().slice("value = ".length);
  }
  const fields = (table: object) =>
    Object.entries(table).flatMap(([key, it]) =>
      it === undefined ? [] : `${key} = ${inline(it)}`,
    );
  return ["[[check]]", ...fields({ rule, when, unless, after, needs }), ""].join("\n");
}

export function addCheck(file: string, check: Check): void {
  rewrite(file, (text) => (text.trim() ? `${text.trimEnd()}\n\n` : "") + tomlOf(check));
}

/** Without `check`, it removes the stored one. The comments around it stay. */
export function replaceCheck({ file, key }: Stored, check: Check | undefined): void {
  rewrite(file, (text) => {
    const [lines, entries] = [text.split("\n"), entriesIn(text, file)];
    const at = entries.findIndex((it) => it.key === key);
    const start = (entries[at]?.line ?? 0) - 1;
    if (!lines[start]?.includes("[["))
      throw tapError("CONFLICT", `${file} has changed; edit it by hand`);
    let end = (entries[at + 1]?.line ?? lines.length + 1) - 1;
    while (/^\s*(#|$)/.test(lines[end - 1] ?? "end")) end--;
    lines.splice(start, end - start, ...(check ? tomlOf(check).trimEnd().split("\n") : []));
    return lines.join("\n");
  });
}

function rewrite(file: string, change: (text: string) => string): void {
  const isProjects = basename(dirname(file)) === ".shouldertap";
  // A clone's link must not make us write to another file.
  const link = isProjects && [file, dirname(file), join(dirname(file), ".gitignore")].find(isLink);
  if (link) throw tapError("INVALID_INPUT", `${link} is a link, and is not written`);
  makeFolderOf(switchFile());
  withLock(switchFile(), () => {
    const before = checksText(file);
    const after = change(before.replaceAll("\r\n", "\n"));
    parseChecks(after, file);
    writeText(file, before.includes("\r\n") ? after.replaceAll("\n", "\r\n") : after);
  });
  if (isProjects) letGitSee(file);
}

/** Exempts `checks.toml` from the `.gitignore` beside it, which hides every file by default. */
export function letGitSee(file: string): void {
  const ignore = join(dirname(file), ".gitignore");
  const listed = isLink(ignore) ? undefined : readText(ignore);
  if (listed === undefined || /^!checks\.toml\s*$/m.test(listed)) return;
  writeText(ignore, `${listed.trimEnd()}\n!checks.toml\n`);
}

/** By rule: how often its check spoke, and how often the agent then broke it all the same. */
export function outcomesOf(repository: Repository) {
  const counts = new Map<string, { spoke: number; wentAhead: number }>();
  type Line = Record<"spoke" | "wentAhead", string[]>;
  for (const line of parseLines<Line>(readIfThere(outcomesFile(repository)) ?? "")) {
    for (const what of ["spoke", "wentAhead"] as const) {
      for (const rule of line[what]) {
        const count = counts.get(rule) ?? { spoke: 0, wentAhead: 0 };
        counts.set(rule, { ...count, [what]: count[what] + 1 });
      }
    }
  }
  return counts;
}
