/** The temporary home that the demo runs in, with the sample project and its transcripts. */

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { SIGNALS } from "../terminal.js";
import { CONVERSATIONS, MEMORY, NAME } from "./sample.js";

/** The variables that describe the terminal, and one that Windows cannot do without. */
const KEPT = /^(TERM|TERM_PROGRAM|COLORTERM|NO_COLOR|FORCE_COLOR|SYSTEMROOT)$/i;
const MINUTE_MS = 60_000;

type Message = { role: "user" | "assistant"; id?: string; content: string | object[] };

/**
 * Moves this process into the sample project for the rest of its life. Nothing leads from there to
 * the person's files: the home is new, and no program, not even git, is on the PATH.
 */
export function enterSample(): void {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "shouldertap-demo-")));
  process.on("exit", () => {
    // Windows does not remove the current folder.
    process.chdir(dirname(home));
    rmSync(home, { recursive: true, force: true });
  });
  // The terminal stops the run at the first signal. A second must not end it before the removal.
  SIGNALS.forEach((name) => process.on(name, () => {}));

  const project = join(home, NAME);
  const transcripts = join(home, ".claude", "projects", project.replace(/[^a-z0-9]/gi, "-"));
  for (const folder of [project, transcripts]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(project, "CLAUDE.md"), MEMORY);
  for (const [day, script] of Object.entries(CONVERSATIONS)) {
    writeFileSync(join(transcripts, `${day}.jsonl`), transcriptOf(day, script, project));
  }

  for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
  Object.assign(process.env, { HOME: home, USERPROFILE: home, PATH: home, TZ: "UTC" });
  process.chdir(project);
}

/** A conversation of the sample as Claude Code would have recorded it, one message a minute. */
function transcriptOf(day: string, script: string, cwd: string): string {
  const lines = script.trim().split(/\n\s*/);
  const messages = lines.flatMap((line, at) => messagesOf(line, `${day}-step-${at}`, cwd));
  const records = messages.map((message, at) => ({
    type: message.role,
    sessionId: day,
    uuid: `${day}-${at}`,
    timestamp: new Date(Date.parse(`${day}T09:00Z`) + at * MINUTE_MS).toISOString(),
    cwd,
    message,
  }));
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

function messagesOf(line: string, id: string, cwd: string): Message[] {
  const [sign, text] = [line[0], line.slice(2)];
  if (sign === ">") return [{ role: "user", content: text }];
  if (sign === "<") return [{ role: "assistant", id, content: [{ type: "text", text }] }];
  const call =
    sign === "$"
      ? { name: "Bash", input: { command: text } }
      : { name: "Write", input: { file_path: join(cwd, text), content: "// Made up.\n" } };
  return [
    { role: "assistant", id, content: [{ type: "tool_use", id, ...call }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "" }] },
  ];
}
