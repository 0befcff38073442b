/** What a coding agent's hooks and its transcripts both tell. The core takes these as they are. */

/** A call of any tool, under the agent's own name for it and with its own arguments. */
export interface Call {
  /** A fork or a resume repeats it. */
  id?: string | undefined;
  name: string;
  input?: unknown;
}

export interface Result extends Call {
  output?: unknown;
  /** It ran and reported an error. For a command, that may be no more than its exit status. */
  failed?: boolean | undefined;
  /** It did not run: the person, a permission setting or a hook refused it. */
  refused?: boolean | undefined;
}

type Kind =
  /** The person spoke. */
  | { type: "prompt"; text: string }
  /** A call is about to run. `reply` names the model's reply that made it, where that is known. */
  | ({ type: "call"; reply?: string | undefined } & Call)
  /** All calls of a reply have ended. */
  | { type: "batch" }
  | ({ type: "result" } & Result)
  /** A step ended, so a request to the model follows. It counts once while `id` is the same. */
  | { type: "step"; id: string; /** The agent's own reminder covers it. */ held?: boolean }
  /** Where no hook runs for each step: the step `id` is this many after the last task write. */
  | { type: "idle"; id: string; steps: number }
  /** The task list in the agent's own store. */
  | { type: "list"; tasks: unknown[] }
  /** It counts once while `id` is the same. */
  | { type: "compaction"; id: string }
  /** The person went back past a write of the task list. `stands` is the write before that. */
  | { type: "rewind"; id: string; stands?: Result | undefined }
  /** The main agent ended its turn by itself, with these words. An interruption is no stop. */
  | {
      type: "stop";
      text: string;
      /** It was sent on in this turn already. */ again?: boolean | undefined;
    };

/** When and where something happened, as far as the agent tells. */
export interface Circumstances {
  /** ISO 8601. */
  time?: string | undefined;
  /** The folder in which a command runs, and from which a relative path starts. */
  cwd?: string | undefined;
  branch?: string | undefined;
  /** Names the sub-agent, if it was not the main agent. */
  agent?: string | undefined;
}

export type AgentEvent = Kind & Circumstances;
