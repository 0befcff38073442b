import type { AgentEvent } from "../history/events.js";
import { load } from "../load.js";
import * as wasm from "../wasm/shouldertap.js";
import type { Check } from "./types.js";

/** Throws `INVALID_OPTION`, and names the field at fault as in `checks.3.when.text`. */
export function validateChecks(checks: unknown): asserts checks is Check[] {
  load();
  wasm.validateChecks(checks);
}

export interface Alarm {
  file: string;
  time: string | null;
  /** The command, or the file with the line that matches. It is not masked. */
  action: string;
  missing: string[];
}

export interface CheckReport {
  occasions: number;
  breaks: number;
  before: { occasions: number; breaks: number };
  /** Whether `when` has ever matched an action. */
  matched: boolean;
  /** Every occasion, oldest first. */
  times: [time: string, isBreak: boolean][];
  /** The breaks that count, oldest first. */
  alarms: Alarm[];
}

/** The most used first, each with how often. It is not masked. */
export type Usual = Record<"commands" | "folders" | "tools", [string, number][]>;

/** Checks, run over conversations that have ended. */
export class Audit {
  readonly #core: wasm.AuditCore;

  constructor(checks: readonly Check[]) {
    load();
    this.#core = new wasm.AuditCore(checks);
  }

  /** Takes one conversation. What a fork repeats counts once. */
  add(file: string, roots: string[], events: AgentEvent[]): void {
    this.#core.add(file, roots, events);
  }

  /** `since` has a time for each check, from which it counts. */
  report(since: (string | null)[]): CheckReport[] {
    return this.#core.report(since.map((time) => time && new Date(time).toISOString()));
  }

  usual(): Usual {
    return this.#core.usual();
  }

  free(): void {
    this.#core.free();
  }
}
