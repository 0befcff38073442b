import { existsSync } from "node:fs";
import which from "which";
import { readText } from "../../node/files.js";
import type { Agent } from "../../agents/agent.js";

export const isPresent = (agent: Agent) =>
  existsSync(agent.home()) || which.sync(agent.program, { nothrow: true }) !== null;

/** Whether any of the agent's files holds our part. Throws if one cannot be parsed. */
export const isInstalled = (agent: Agent) =>
  agent.install.changes().some(({ file, remove }) => {
    const text = readText(file);
    return text !== undefined && naming(file, () => remove(text)) !== text;
  });

/** Puts the file's name in what `work` throws. */
export function naming<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${file}: ${(cause as Error).message}`, { cause });
  }
}
