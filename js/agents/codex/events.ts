/** A Codex rollout as events. Its hooks call every shell tool `Bash`, and so does this. */

import { type EventLog, folderOf, timeOf, within } from "../../history/event-log.js";
import type { CallEnding, Track } from "../../history/event-log.js";
import type { AgentEvent, Call, Circumstances } from "../../history/events.js";
import { isObject, objectOf, parseObject, stringOf, textsOf } from "../../history/reader.js";
import type { Json, Reader, Said, Words } from "../../history/reader.js";
import { codex } from "./transcript.js";

const SHELLS = new Set(["exec_command", "shell", "shell_command", "container.exec"]);
const RUNS_SCRIPT = /(^|[\\/])((ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(\.exe)?$/i;
/** Codex applies such a command itself, as a patch. */
const PATCH_BY_SHELL =
  /^\s*(?:cd (["']?)([^\n&]+?)\1 *&& *)?apply_?patch *<<-? *(["']?)(\w+)\3\r?\n([^]*)\n\4\s*$/;
const NOT_RUN =
  /^(\w+ failed: .{0,80}?Rejected\(|(Command|Tool call) blocked by PreToolUse hook|(exec command |patch )?rejected\b|approval policy is|unsupported (custom tool )?call|failed to parse function arguments|aborted$)/;
const FAILED =
  /^(apply_patch verification failed|\w+ failed\b|failed (in sandbox|to)|execution error|aborted by user)|^(Process exited with code|Exit code:) -?[1-9]|"exit_code":-?[1-9]/m;
const THREAD_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
const CONTEXT_CWD = /^<environment_context>[^]*?(?:<cwd>|working directory: )([^<\n]+)/;

const quoted = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function lineOf(command: unknown): string {
  if (!Array.isArray(command)) return stringOf(command) ?? "";
  const words = command.flatMap((word) => stringOf(word) ?? []);
  const isScript =
    RUNS_SCRIPT.test(words[0] ?? "") && /^(-l?c|-command|\/c)$/i.test(words.at(-2) ?? "");
  return isScript ? (words.at(-1) ?? "") : words.map(quoted).join(" ");
}

type Located = Call & Circumstances;

const patchCall = (command: unknown): Call => ({ name: "apply_patch", input: { command } });

function shellCall(command: unknown, cwd: string | undefined): Located {
  if (Array.isArray(command) && /^apply_?patch$/.test(stringOf(command[0]) ?? "")) {
    return { ...patchCall(command[1]), cwd };
  }
  const line = lineOf(command);
  const { 2: folder, 5: patch } = PATCH_BY_SHELL.exec(line) ?? [];
  if (patch) return { ...patchCall(patch), cwd: within(cwd, folder) };
  return { name: "Bash", input: { command: line }, cwd };
}

function callIn(item: Json, cwd: string | undefined): Located {
  const name = stringOf(item.name) ?? "shell";
  const input = isObject(item.action) ? item.action : parseObject(stringOf(item.arguments) ?? "");
  if (name === "apply_patch") return patchCall(item.input ?? input.input);
  if (SHELLS.has(name)) {
    return shellCall(
      input.cmd ?? input.command,
      within(cwd, input.workdir ?? input.working_directory),
    );
  }
  const server = /^mcp__.*?(?=_*$)/.exec(stringOf(item.namespace) ?? "")?.[0];
  return {
    name: server ? `${server}__${name}` : name,
    input: item.input ? { input: item.input } : input,
  };
}

/** Of a patch inside a script, only the changes are recorded. */
function patchOf(changes: unknown): string {
  const files = Object.entries(objectOf(changes)).flatMap(([path, change]) => {
    const { type, content, unified_diff, move_path } = objectOf(change);
    const linesOf = (text: unknown) => (stringOf(text) ?? "").replace(/\n$/, "").split("\n");
    if (type === "delete") return `*** Delete File: ${path}`;
    if (type === "add") return [`*** Add File: ${path}`, ...linesOf(content).map((it) => `+${it}`)];
    const move = typeof move_path === "string" ? [`*** Move to: ${move_path}`] : [];
    const hunks = linesOf(unified_diff).map((line) => line.replace(/^@@.*/, "@@"));
    return [`*** Update File: ${path}`, ...move, ...hunks];
  });
  return ["*** Begin Patch", ...files, "*** End Patch"].join("\n");
}

/** Newer versions record a folder as a `file:` URL. */
function pathOf(folder: unknown): string | undefined {
  const [, path] = /^file:\/\/((?:[^%]|%[\da-f]{2})*)$/i.exec(stringOf(folder) ?? "") ?? [];
  if (path === undefined) return stringOf(folder);
  const plain = new URLSearchParams(`=${path.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";
  return /^\/[a-z]:/i.test(plain) ? plain.slice(1).replaceAll("/", "\\") : plain;
}

function callInScript(item: Json, cwd: string | undefined): Located | undefined {
  if (item.type === "FileChange") return patchCall(patchOf(item.changes));
  if (item.type === "McpToolCall") {
    return { name: `mcp__${stringOf(item.server)}__${stringOf(item.tool)}`, input: item.arguments };
  }
  // The person's own commands, and input to one that is running, are recorded alike.
  if (item.type !== "CommandExecution" || /user|interaction/.test(stringOf(item.source) ?? "")) {
    return undefined;
  }
  return shellCall(item.command, within(cwd, pathOf(item.cwd)));
}

function outcomeOf(output: unknown): CallEnding {
  const text = textsOf(objectOf(output).content ?? output).join("\n");
  // What follows this line is the command's own.
  const [head = ""] = text.split(/^Output:$/m, 1);
  return { output: text, refused: NOT_RUN.test(text), failed: FAILED.test(head) };
}

class Events implements Reader {
  #track: Track | undefined;
  #words: Words = { conversation: undefined, said: [] };
  #wordsReader = codex.words(this.#words);
  /** Only the end of the file tells which of these prompts the person typed. */
  #prompts = new Map<AgentEvent | undefined, Said>();
  /** The status of each call that the model made itself, once an event has told it. */
  #statuses = new Map<unknown, unknown>();
  #threads = new Set<string>();
  /** Where turns are recorded, only the end of one is a stop. */
  #isInTurn = false;

  constructor(private readonly log: EventLog) {
    log.subAgents = (name) => {
      if (this.#threads.size === 0) return [];
      const folder = folderOf(name).replace(/\d{4}[\\/]\d\d[\\/]\d\d[\\/]$/, "");
      return { folder, files: new RegExp(`^rollout-.*(${[...this.#threads].join("|")})\\.jsonl`) };
    };
  }

  skips = (head: string) => head.includes('"payload":{"type":"token_count"');

  read(record: Json): void {
    // The oldest rollouts have a header and items with no wrapping.
    const payload = objectOf(record.payload ?? record);
    const track = (this.#track ??= this.#begin(payload));
    track.now.time = stringOf(record.timestamp) ?? track.now.time;
    const told = record.type === "session_meta" || record.type === "turn_context";
    const cwd = told ? payload.cwd : CONTEXT_CWD.exec(textsOf(payload.content)[0] ?? "")?.[1];
    track.now.cwd = stringOf(cwd) ?? track.now.cwd;
    this.log.cwd ??= track.now.cwd;

    if (record.type === "compacted") {
      if (this.#isInTurn) track.interrupt();
      track.compaction(undefined);
    } else if (record.type === "event_msg") this.#readEvent(payload, track);
    else if (objectOf(record.metadata).compaction_output !== true) this.#readItem(payload, track);
    this.#readWords(record, payload, track);
  }

  #begin({ id, source, git }: Json): Track {
    const track = this.log.track("subagent" in objectOf(source) ? stringOf(id) : undefined);
    track.now.branch = stringOf(objectOf(git).branch);
    return track;
  }

  #readWords(record: Json, payload: Json, track: Track): void {
    const known = this.#words.said.length;
    this.#wordsReader.read(record);
    const said = this.#words.said[known];
    if (said?.kind !== "person" || said.text === "" || "call_id" in payload) return;
    if (this.#isInTurn) track.interrupt();
    this.#prompts.set(track.prompt(said.text), said);
  }

  #readItem(item: Json, track: Track): void {
    const type = stringOf(item.type) ?? "";
    const id = stringOf(item.call_id ?? item.id);
    if (type.endsWith("_output")) {
      const outcome = outcomeOf(item.output);
      const status = this.#statuses.get(id);
      if (status)
        Object.assign(outcome, { failed: status === "failed", refused: status === "declined" });
      const isSpawn = track.open.some((call) => call.id === id && call.name === "spawn_agent");
      if (isSpawn) this.#link(outcome.output);
      track.result(id, outcome);
    } else if (/^(function|custom_tool|local_shell)_call$/.test(type)) {
      track.reply(undefined);
      track.interrupt();
      this.#statuses.set(id, undefined);
      // Hooks see the calls inside a script, and not the script.
      if (item.name !== "exec") track.call({ id, ...callIn(item, track.now.cwd) });
    } else if (item.role === "user") {
      if (this.#isInTurn || textsOf(item.content)[0]?.startsWith("<turn_aborted>"))
        track.interrupt();
      track.prompt("");
    } else if (type === "reasoning" || item.role === "assistant") {
      track.reply(undefined, type === "message" ? textsOf(item.content).join("\n") : "");
    }
  }

  #readEvent(event: Json, track: Track): void {
    const item = objectOf(event.item);
    this.#link(event.new_thread_id ?? event.agent_thread_id ?? item.agent_thread_id);
    if (item.tool === "spawn_agent") this.#link(JSON.stringify(item.receiver_thread_ids));
    if (event.type === "task_started") this.#isInTurn = true;
    else if (event.type === "turn_aborted" || event.type === "error") track.interrupt();
    else if (event.type === "task_complete") {
      if (event.error) track.interrupt();
      track.stop();
      this.#isInTurn = false;
    } else if (event.type !== "item_completed") return;
    else if (this.#statuses.has(item.id)) this.#statuses.set(item.id, item.status);
    else {
      const call = callInScript(item, track.now.cwd);
      if (!call) return;
      const [id, time] = [stringOf(item.id), timeOf(event.started_at_ms) ?? track.now.time];
      track.call({ id, time, ...call });
      track.result(id, {
        output: item.aggregated_output ?? item.stdout,
        failed: item.status === "failed",
        refused: item.status === "declined",
      });
    }
  }

  #link(text: unknown): void {
    for (const id of stringOf(text)?.match(THREAD_ID) ?? []) this.#threads.add(id);
  }

  end(): void {
    if (this.#isInTurn) this.#track?.interrupt();
    this.#track?.end();
    this.#wordsReader.end?.();
    const typed = new Set<Said | undefined>(this.#words.said);
    this.log.events = this.log.events.filter(
      (event) => event.type !== "prompt" || typed.has(this.#prompts.get(event)),
    );
  }
}

export const events = (log: EventLog): Reader => new Events(log);
