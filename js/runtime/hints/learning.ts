// What is new since `learn` last ran in a project, and running it unattended.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { pathOf } from "../../agents/model.js";
import { AGENTS } from "../../agents/table.js";
import { NotesFile } from "../../node/learn-notes.js";
import { findTranscripts } from "../../node/transcripts.js";
import type { Consent } from "../consent.js";
import { OFF_VARIABLE } from "../settings.js";
import { changedAt, readIfThere } from "../state-files.js";

export const CLI = fileURLToPath(new URL("../../cli/main.js", import.meta.url));

/** When `learn` last read anything here, or 0. */
export const lastLearnt = (project: string) => changedAt(new NotesFile(project).path);

export async function countNewConversations(project: string): Promise<number> {
  const notes = readIfThere(new NotesFile(project).path) ?? "";
  const names = await findTranscripts(project);
  return names.filter((name) => !notes.includes(JSON.stringify(name))).length;
}

/** The person agreed to this agent's model, so no other agent stands in for it. */
export const canLearnThrough = (host: string) =>
  AGENTS.some((agent) => agent.name === host && agent.model?.inBackground && pathOf(agent));

/** `learn` checks the consent before each prompt. This watch also ends its wait for an answer. */
const WATCH_EVERY_MS = 250;

/**
 * Resolves to false if the consent was taken back meanwhile. Rejects with the cause unless every
 * prompt got an answer that could be read.
 */
export async function learnThrough(consent: Consent, project: string): Promise<boolean> {
  const args = [CLI, "learn", "--json", "--yes", "--agent", consent.host, "--project", project];
  const env = { ...process.env, ...consent.variables, [OFF_VARIABLE]: "1" };
  const run = promisify(execFile)(process.execPath, args, { env, windowsHide: true });
  let isTakenBack = false;
  const watch = setInterval(() => {
    if (isTakenBack || consent.maySend) return;
    isTakenBack = true;
    run.child.kill("SIGINT");
  }, WATCH_EVERY_MS);
  try {
    await run;
    return true;
  } catch (cause) {
    if (isTakenBack || !consent.maySend) return false;
    const { stderr, code, signal } = Object(cause);
    // The second pattern is how Node reports a crash.
    const said = /^shouldertap: (.*)/m.exec(stderr) ?? /^(\w*Error\b.*)/m.exec(stderr);
    const reason = said?.[1] ?? `it ended with ${signal ?? code}`;
    throw new Error(`learn in the background: ${reason}`, { cause });
  } finally {
    clearInterval(watch);
  }
}
