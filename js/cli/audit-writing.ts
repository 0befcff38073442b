/** Has the person's model write checks for their rules, and keeps the answers that were paid for. */

import type { Audit } from "../checks/core.js";
import type { Check, CheckReport } from "../checks/types.js";
import type { Repository } from "../node/repository.js";
import type { LearnArguments } from "./learn-arguments.js";
import type { Terminal } from "./terminal.js";

export interface Talk {
  repository: Repository;
  /** The texts of the memory files. A rule is sent with its heading and the lines around it. */
  memory?: string[];
  usual: ReturnType<Audit["usual"]>;
  /** Runs checks over the project's transcripts. */
  tryOut(checks: Check[]): Promise<CheckReport[]>;
  model: Pick<LearnArguments, "named" | "agent" | "model" | "offline" | "yes" | "json"> &
    Partial<Pick<LearnArguments, "seconds" | "promptTokens" | "askAgain" | "dryRun">>;
  /** The agents that wrote the transcripts, the one that wrote the most first. */
  sources: string[];
  /** Where the conversations ran, from the top of their work trees. */
  folders?: string[];
  terminal: Terminal;
}

export interface Written {
  /** Each has one of the rules word for word. A rule has one check at most. */
  checks: Check[];
  /** A sentence that only describes the project is in neither list. */
  needJudgement: string[];
  outcome: "written" | "declined" | "no-model" | "failed";
}

/** The sentences of these memory files that could be rules, each once. */
export declare function rulesIn(memory: string[]): string[];

/** `rules` are those of memory that have no check. Only those never answered are sent. */
export declare function writeChecks(talk: Talk & { rules: string[] }): Promise<Written>;

/** The rule's check is not offered again. */
export declare function declineCheck(repository: Repository, rule: string): void;

/** For a check that agents mostly override. `check` is absent if the model drops it, or was not asked. */
export declare function mendCheck(
  talk: Talk & { check: Check; spoke: number; wentAhead: number },
): Promise<{ check: Check | undefined; outcome: Written["outcome"] }>;
