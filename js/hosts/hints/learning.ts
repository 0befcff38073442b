// What is new since `learn` last ran in a project, and running it unattended.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { AGENTS, pathOf } from "../../node/agents.js";
import { NotesFile } from "../../node/learn-notes.js";
import { findTranscripts } from "../../node/transcripts.js";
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

/** The person agreed to this host's model, so no other agent stands in for it. */
export const canLearnThrough = (host: string) =>
  AGENTS.some((agent) => agent.source === host && pathOf(agent));

export async function learnThrough(host: string, project: string): Promise<void> {
  const args = [CLI, "learn", "--json", "--yes", "--agent", host, "--project", project];
  const env = { ...process.env, [OFF_VARIABLE]: "1" };
  await promisify(execFile)(process.execPath, args, { env, windowsHide: true }).catch((cause) => {
    const reason = /^shouldertap: (.*)/m.exec(cause.stderr)?.[1] ?? `exit ${cause.code}`;
    throw new Error(`learn in the background: ${reason}`, { cause });
  });
}
