/** What each agent's `events.ts` is written with. */

import type { AgentEvent, Call, Circumstances, Result } from "./events.js";
import { type TranscriptFormat, type Json, type Said, stringOf, type Words } from "./reader.js";

/** Opens the result of a call that a check paused. Some agents record no other mark. */
export const CHECK_TAG = "[shouldertap check]";

/** The result of such a tool may be the task list, so it is kept whole. */
const TASK_TOOL = /todo|task_?(create|update|list|get)|update_plan|tracker/i;
const KEPT_AT_EACH_END = 2000;
const ABSOLUTE = /^([\\/]|[a-z]:)/i;

export const isTaskTool = (name: string) => TASK_TOOL.test(name);

function clipped(output: unknown): unknown {
  if (typeof output !== "string" || output.length <= 2 * KEPT_AT_EACH_END) return output;
  // A slice would keep the whole text in memory.
  return structuredClone(
    `${output.slice(0, KEPT_AT_EACH_END)}\n…\n${output.slice(-KEPT_AT_EACH_END)}`,
  );
}

/** A time as ISO text, from ISO text or milliseconds. */
export const timeOf = (time: unknown): string | undefined =>
  typeof time === "number" ? (new Date(time).toJSON() ?? undefined) : stringOf(time);

/** Where `folder` leads from `base`, in the slashes of the system that recorded them. */
export function within(base: string | undefined, folder: unknown): string | undefined {
  if (typeof folder !== "string" || folder === "") return base;
  if (!base || ABSOLUTE.test(folder)) return folder;
  const slash = /^(\\|[a-z]:\\)/i.test(base) ? "\\" : "/";
  const names = base.replace(/[\\/]$/, "").split(slash);
  for (const name of folder.split(/[\\/]/)) {
    if (name === ".." && names.length > 1) names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return names.join(slash) || slash;
}

/** The person's own words in the last of these records, as the format's reader sees them. */
export function wordsIn(format: TranscriptFormat, ...records: Json[]): string {
  const words: Words = { conversation: undefined, said: [] };
  const reader = format.words(words);
  for (const record of records) reader.read(record);
  reader.end?.();
  const last: Said | undefined = words.said.at(-1);
  return last?.kind === "person" ? last.text : "";
}

export type CallEnding = Pick<Result, "output" | "failed" | "refused">;

/** The events of one agent, main or sub, from its records in the order of the file. */
export class Track {
  /** The time and place of the record that is being read. */
  now: Circumstances = {};
  /** Calls that have no result yet. */
  readonly open: (Call & Circumstances)[] = [];
  #reply: { id: string | undefined; text: string; hasCalls: boolean } | undefined;
  /** A reply without an id ends at the first result or prompt. */
  #isReplying = false;
  #mayStop = false;
  #replyTime: string | undefined;
  #count = 0;

  constructor(
    private readonly events: AgentEvent[],
    private readonly agent: string | undefined,
  ) {}

  #add(event: AgentEvent): void {
    this.events.push(Object.assign(this.agent ? { agent: this.agent } : {}, this.now, event));
  }

  #idOr(id: unknown): string {
    return stringOf(id) ?? `${this.now.time ?? ""}#${++this.#count}`;
  }

  /** Blank words, as of a notice from the agent, end the last turn all the same. */
  prompt(text: string): AgentEvent | undefined {
    this.stop();
    this.#isReplying = false;
    if (text === "" || this.agent) return undefined;
    this.#add({ type: "prompt", text });
    return this.events.at(-1);
  }

  /** A reply, or a piece of one. The step that asked for it comes first. */
  reply(replyId: unknown, text = ""): void {
    const id = stringOf(replyId);
    if (!this.#reply || (id === undefined ? !this.#isReplying : id !== this.#reply.id)) {
      this.settle();
      this.#add({ type: "step", id: this.#idOr(id) });
      this.#reply = { id, text: "", hasCalls: false };
    }
    this.#isReplying = this.#mayStop = true;
    this.#replyTime = this.now.time;
    this.#reply.text = [this.#reply.text, text].filter(Boolean).join("\n");
  }

  /** A call is reported with its result, since the calls of one reply run one after another. */
  call(call: Call & Circumstances): void {
    if (this.#reply) this.#reply.hasCalls = true;
    this.open.push({ ...this.now, ...call });
  }

  result(id: unknown, { output, failed, refused }: CallEnding, time = this.now.time): void {
    this.#isReplying = false;
    const at = this.open.findIndex((call) => call.id === id);
    const [call] = at < 0 ? [] : this.open.splice(at, 1);
    if (!call) return;
    this.#add({ type: "call", ...call });
    this.#add({
      type: "result",
      ...call,
      time,
      output: isTaskTool(call.name) ? output : clipped(output),
      ...(refused ? { refused } : failed && { failed }),
    });
  }

  /** A call that never got a result may have begun, but nothing shows that it succeeded. */
  settle(outcome: CallEnding = { failed: true }): void {
    for (const { id, time } of [...this.open]) this.result(id, outcome, time);
  }

  compaction(id: unknown): void {
    this.stop();
    this.#add({ type: "compaction", id: this.#idOr(id) });
  }

  /** The last reply was cut short, by the person, an error or a limit. */
  interrupt(): void {
    this.#mayStop = false;
  }

  /**
   * The turn is over. That is a stop if the last reply was whole, and either had words but no calls
   * or is known to have been followed by the hooks of a stop.
   */
  stop(ranHooks = false): void {
    const { text = "", hasCalls } = this.#reply ?? {};
    if (this.#mayStop && !this.agent && (ranHooks || (text.trim() && !hasCalls))) {
      this.#add({ type: "stop", text, time: this.#replyTime });
    }
    this.#mayStop = false;
  }

  end(): void {
    this.settle();
    this.stop();
  }
}

/** Where transcripts of sub-agents are: named outright, or as files anywhere under a folder. */
export type Elsewhere = string[] | { folder: string; files: RegExp };

/** What the reader of one transcript fills. */
export class EventLog {
  events: AgentEvent[] = [];
  /** The folder in which the conversation began. */
  cwd: string | undefined;
  /** Where the sub-agents' transcripts are, given this transcript's own name. */
  subAgents: (name: string) => Elsewhere = () => [];
  #tracks = new Map<string | undefined, Track>();

  /** The main agent's track, or that of the sub-agent with this name. */
  track(agent?: string): Track {
    const track = this.#tracks.get(agent) ?? new Track(this.events, agent);
    this.#tracks.set(agent, track);
    return track;
  }

  end(): void {
    for (const track of this.#tracks.values()) track.end();
  }
}

/** A transcript's name without its last part. */
export const folderOf = (name: string) => name.replace(/[^\\/]*$/, "");
