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
  /** The message format. It is detected, and matters only when `onStop` follows plain text messages. */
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
  /** Requests without a task write before a reminder is due. In timing version 2 it scales each threshold. Default 8. */
  after?: number | undefined;
  /** Requests between two reminders. Default 8. */
  cooldown?: number | undefined;
  /**
   * Default `"sticky"`. `"ephemeral"` loses the prompt cache, and some models refuse it. In that
   * mode each call of the hook counts as a request, even with the same history, and a new tap on
   * an old history reads the tasks and counts from zero.
   */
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
  /** The timing: 1 counts idle requests, and 2 waits for a telling moment. Default: the snapshot's, or 1. */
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
  /**
   * The array to send in place of `messages`, which is never changed.
   *
   * A reminder shows up to 20 open tasks, those in progress first. It cuts a subject at 160
   * characters and never shows a description. It has one more line when several tasks are in
   * progress, or when one has stayed in progress through five writes.
   *
   * String content stays a string, with the reminder after a blank line, and a list of parts gets
   * one more part. An AI SDK result of type `json` that takes a reminder is sent as its JSON text,
   * and a Gemini response with no text field gets a field named `reminder`.
   *
   * If a request gets no reply and the person writes again, its reminder moves to the new end. An
   * older request that arrives late is taken for a rewind, until the next one goes on from the
   * longer history.
   */
  onPreLlmRequest: <Message>(messages: readonly Message[], context?: Context) => Message[];
  /**
   * Reads task calls that the history will not show, or not yet. A call that is seen both ways
   * counts once: it is known by its id, or without one by its name and input.
   *
   * Either way, a call counts as failed if the opening words of its result say so, as in `Error:`
   * or `Task not found`, or if a `status`, `ok` or `isError` field does. A write with `merge: true`
   * changes tasks by id and adds new ones. Statuses are read in any case, and in Japanese.
   */
  onToolCall: <Seen extends ToolCall | readonly unknown[]>(seen: Seen, context?: Context) => Seen;
  /**
   * `null` to let the agent stop, or the array to send (not to store) so that it goes on. An agent
   * is sent on at most twice for each message of the person's, and again only after a tool call.
   */
  onStop: <Message>(messages: readonly Message[], context?: Context) => Message[] | null;
  /** Call it before a tool runs. `null` means that no rule is at stake. */
  checkToolCall(call: CheckedCall): CheckVerdict | null;
  tasks: () => Task[];
  /** For a host with its own store. A list that differs from the last counts as a write. */
  setTasks: (list: readonly Task[]) => void;
  /** The host's own reminder, for the next request. A rewind to before that request drops it. */
  remind: (text: string) => void;
  /**
   * The next history that does not go on from the last is a compaction, whatever it looks like.
   *
   * Without this call, a compaction is known by one of these signs: a new first message, a summary
   * that the provider or framework marks as one, old messages after a gap, replies that are gone
   * or have lost their calls, or a change in the summary of an earlier compaction. The open tasks
   * are then listed once, unless the kept messages show the current list. A program that prunes at
   * every step gets them once for each new list.
   */
  compacted: () => void;
  /** Runs one of the built-in task tools and gives its result for the model. */
  runTaskTool: (name: TaskToolName, input: unknown, options?: TaskToolOptions) => string;
  status: () => ReminderStatus;
  snapshot: () => Snapshot;
  /** Frees the tap's memory. A second call does nothing. */
  dispose: () => void;
}
