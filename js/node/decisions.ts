import { PROJECT_FILES, type WithProjectFiles } from "../companion/project-files.js";
import type { HintRecord } from "../companion/types.js";
import { type TapError, tapError } from "../errors.js";
import type { Tap } from "../types.js";
import { readJson, writeJson } from "./files.js";

const EMPTY = { version: 1, decisions: [] as HintRecord[] };

/** Gives the tap the decisions in the file at `path`, which have the last word. */
export function loadDecisions(tap: Tap, path: string): void {
  read(tap, path, "followDecisions");
}

/** Writes the tap's decision on `id`, or that there is none, and keeps what others wrote. */
export function saveDecision(tap: Tap, path: string, id: string): void {
  const { version, decisions } = read(tap, path, "checkDecisions");
  const others = decisions.filter((other) => other.id !== id);
  const own = tap.decisions().filter((decision) => decision.id === id);
  const dated = own.map((decision) => ({ ...decision, date: new Date().toISOString() }));
  writeJson(path, { version, decisions: [...others, ...dated] });
}

function read(tap: Tap, path: string, step: "followDecisions" | "checkDecisions") {
  const found = readJson(path);
  const file = found === undefined ? EMPTY : found;
  try {
    (tap as Tap & WithProjectFiles)[PROJECT_FILES][step](file);
  } catch (error) {
    const { code, message } = error as TapError;
    throw tapError(code, `${path}: ${message}`, error);
  }
  return file as typeof EMPTY;
}
