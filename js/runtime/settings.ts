import type { ReminderOptions } from "../types.js";
import { settingsFile } from "./places.js";
import { readIfThere } from "./state-files.js";

/** The person's settings, for all agents. docs/coding-agents/install.md describes them. */
export interface Settings {
  reminders: boolean;
  hints: boolean;
  /** The person has agreed that `learn` may send their words to their agent's model unasked. */
  learnInBackground: boolean;
  /** An agent that stops with open tasks is sent on. */
  stopGuard: boolean;
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  reminders: true,
  hints: true,
  learnInBackground: false,
  stopGuard: false,
};

/** The reminder's timing in every coding agent. */
export const REMINDER_OPTIONS: Readonly<ReminderOptions> = { version: 2 };

/** Turns every hook and plugin off. `learn` sets it for the agents that it starts. */
export const OFF_VARIABLE = "SHOULDERTAP_OFF";

export const isSwitchedOff = () => !["", "0", undefined].includes(process.env[OFF_VARIABLE]);

/** Throws if the file is wrong: a guess could turn on what the person meant to turn off. */
export function readSettings(): Settings {
  const file = settingsFile();
  let given: unknown;
  try {
    given = JSON.parse(readIfThere(file)?.trim() || "{}");
  } catch (cause) {
    throw new Error(`${file} cannot be read as JSON: ${(cause as Error).message}`, { cause });
  }
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw new Error(`${file} must hold a JSON object`);
  }
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(DEFAULT_SETTINGS, name)) {
      const known = Object.keys(DEFAULT_SETTINGS).join(", ");
      throw new Error(`${file}: there is no setting "${name}"; there are ${known}`);
    }
    if (typeof value !== "boolean") throw new Error(`${file}: "${name}" must be true or false`);
  }
  return { ...DEFAULT_SETTINGS, ...given };
}
