import type { Check, CheckedCall, CheckVerdict } from "./checks/types.js";
import type { Companion, CompanionEvent, CompanionOptions } from "./companion/types.js";

export type TaskStatus = "pending" | "in_progress" | "blocked" | "completed" | "cancelled";

export interface Task {
  id: string;
  subject: string;
  status: TaskStatus;
}

export type Format =
  | "openai-chat"
  | "openai-responses"
  | "anthropic"
  | "ai-sdk"
  | "ai-sdk-ui"
  | "langchain"
  | "openai-agents"
  | "pi"
  | "gemini"
  | "gemini-interactions"
  | "bedrock";

/** What the host knows about one request. */
export interface Context {
  /**
   * With `"sub"` nothing is counted and nothing is added. A `"summariser"` that is sent the main
   * history differs only in keeping the earlier reminders, so that it can use that history's cache.
   */
  agent?: "main" | "sub" | "summariser" | "summarizer" | undefined;
  /** The model's name, which picks where a reminder goes after tool results. */
  model?: string | undefined;
  /** The tools on offer. Without the one that wrote the list, the request is a sub-agent's. */
  tools?: readonly string[] | undefined;
  /** Detected when left out. */
  format?: Format | (string & {}) | undefined;
  /**
   * The provider holds the history and `messages` is only what is new. Give the id of the reply
   * that this request follows, so that a retry is told from a repeated message.
   */
  serverHistory?: string | boolean | undefined;
  /** Repeat the reminders already sent, and add no new one to this request. */
  hold?: boolean | undefined;
  /** For `onStop`: the person interrupted the agent. */
  aborted?: boolean | undefined;
  /** If this history parts from the last, it was compacted or pruned, and not rewound. */
  compacted?: boolean | undefined;
}

/** A tool call on its own, for hosts whose history does not show it. */
export interface ToolCall {
  name: string;
  input?: unknown;
  output?: unknown;
  id?: string | undefined;
  isError?: boolean | undefined;
}

export interface ReminderOptions {
  /** Requests without a task write before a reminder is due. In version 2 it scales each threshold. Default 8. */
  after?: number | undefined;
  /** Requests between two reminders. Default 8. */
  cooldown?: number | undefined;
  /** Default `"sticky"`. `"ephemeral"` loses the prompt cache and some models refuse it. */
  mode?: "sticky" | "ephemeral" | undefined;
  /** Each unheeded reminder multiplies the wait by this. Default 2, or 1 when ephemeral. */
  backoff?: number | undefined;
  /** Reminders between two writes. Default 3, or no limit when ephemeral. */
  limit?: number | undefined;
  /** What a new tap does with an old history. Default `"replay"`. */
  resume?: "replay" | "reset" | undefined;
  /** Replaces the opening sentence. */
  text?: string | undefined;
  /** Where a reminder goes when a request ends in tool results. Default `"auto"`, by model. */
  placement?: "auto" | "after-results" | "inside-result" | undefined;
  /** The rules: 1 counts idle requests, and 2 waits for a telling moment. Default 1, for good. */
  version?: 1 | 2 | undefined;
}

export interface TapOptions extends CompanionOptions {
  reminders?: boolean | ReminderOptions | undefined;
  /** The host's own tool names, each with the known tool that it is like: `"Task"` for a sub-agent. */
  dialects?: Readonly<Record<string, string>> | undefined;
  /** The array that `checks.toml` holds under `check`. */
  checks?: readonly Check[] | undefined;
  /** The folder from which the checks' globs start. Default: the working directory. */
  checkRoot?: string | undefined;
  snapshot?: Snapshot | undefined;
  /** Told what fired or was held back. What it throws is ignored. */
  onEvent?: ((event: TapEvent) => void) | undefined;
}

/** Plain JSON. Everything but `version` is private. */
export interface Snapshot {
  version: number;
}

export interface ReminderEvent {
  type: "reminder" | "reminder-held" | "task-write" | "history" | "skipped";
  reason?: string;
  /** Characters added to the request. */
  chars?: number;
  /** The number of the request, from 1. */
  request?: number;
  /** Open tasks. */
  open?: number;
  tool?: string;
  /** On a `task-write`, the list as it is now. */
  tasks?: Task[];
}

export type TapEvent = ReminderEvent | CompanionEvent;

/** Where the counters stand after the latest request. */
export interface ReminderStatus {
  /** Requests so far. */
  requests: number;
  /** Requests since the last task write. */
  idle: number;
  /** Further requests until a reminder is due, or `null` when none is coming. */
  dueIn: number | null;
  /** Changes whenever the task side of a snapshot is worth storing again. */
  revision: number;
}

export type TaskToolName = "TaskCreate" | "TaskUpdate" | "TaskList" | "TaskGet";

export interface TaskToolOptions {
  /** The id of the tool call, so that it counts once when the history shows it too. */
  id?: string | undefined;
  /** End the result with the open tasks. */
  showOpen?: boolean | undefined;
}

/** One conversation. No member relies on `this`. */
export interface Tap extends Companion {
  /** The array to send in place of `messages`, which is never changed. */
  onPreLlmRequest: <Message>(messages: readonly Message[], context?: Context) => Message[];
  /** Reads task calls that the history will not show, or not yet. */
  onToolCall: <Seen extends ToolCall | readonly unknown[]>(seen: Seen, context?: Context) => Seen;
  /** `null` to let the agent stop, or the array to send (not to store) so that it goes on. */
  onStop: <Message>(messages: readonly Message[], context?: Context) => Message[] | null;
  /** Call it before a tool runs. `null` means that no rule is at stake. */
  checkToolCall(call: CheckedCall): CheckVerdict | null;
  tasks: () => Task[];
  /** For a host with its own store. A list that differs from the last counts as a write. */
  setTasks: (list: readonly Task[]) => void;
  /** The host's own reminder, for the next request. */
  remind: (text: string) => void;
  /** The next history that does not go on from the last is a compaction, whatever it looks like. */
  compacted: () => void;
  /** Runs one of the built-in task tools and gives its result for the model. */
  runTaskTool: (name: TaskToolName, input: unknown, options?: TaskToolOptions) => string;
  status: () => ReminderStatus;
  snapshot: () => Snapshot;
  /** Frees the instance. Harmless twice. */
  dispose: () => void;
}

export type { ErrorCode } from "./errors.js";
