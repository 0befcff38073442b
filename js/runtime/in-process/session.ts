// The reminders of one session. A resume, a fork or a rewind rebuilds the same reminders from the
// agent's own record and an outline of what a compaction hid, so no state of the tap is stored.
import { createTap } from "../../index.js";
import type { Context, Tap, TapEvent, TaskToolName } from "../../types.js";
import { log } from "../log.js";
import { REMINDER_OPTIONS } from "../settings.js";

/** The plugins for pi and for opencode both show the tap their messages in this format. */
export const FORMAT = "pi";

export interface Request<Message> extends Pick<Context, "model" | "tools"> {
  messages: readonly Message[];
  /** Changes when the history starts differently, or its first request does. */
  start: string;
  compaction?: Compaction | undefined;
}

/** The latest compaction of a history. */
export interface Compaction {
  /** Every message before it, those that earlier compactions hid included. */
  earlier: () => readonly unknown[] | Promise<readonly unknown[]>;
  /** How many of the messages made up the first request after it. */
  firstRequest: number;
}

export class Session {
  #current: { tap: Tap; start: string } | undefined;
  #events: TapEvent[] = [];

  constructor(private readonly host: string) {}

  /** The messages to send: the same array if nothing is added. */
  async request<Message>(request: Request<Message>): Promise<Message[]> {
    const { messages, start, model, tools } = request;
    const tap = this.#current?.start === start ? this.#current.tap : await this.#rebuild(request);
    const outgoing = tap.onPreLlmRequest(messages, { format: FORMAT, model, tools });
    this.#logRequest(tap);
    return outgoing;
  }

  runTaskTool(name: TaskToolName, input: unknown, id: string): string {
    if (!this.#current) throw new Error("the task list is unavailable");
    return this.#current.tap.runTaskTool(name, input, { id });
  }

  /** Frees the tap. The next request makes a new one. */
  reset(): void {
    this.#current?.tap.dispose();
    this.#current = undefined;
  }

  async #rebuild({ messages, start, model, compaction }: Request<unknown>): Promise<Tap> {
    this.reset();
    const earlier = await compaction?.earlier();
    const onEvent = (event: TapEvent) => this.#events.push(event);
    const tap = createTap({ reminders: REMINDER_OPTIONS, onEvent });
    if (compaction && earlier) {
      const context = { format: FORMAT, model };
      tap.onPreLlmRequest(earlier, { ...context, hold: true });
      tap.compacted();
      // The list goes where it went the first time.
      if (compaction.firstRequest < messages.length) {
        tap.onPreLlmRequest(messages.slice(0, compaction.firstRequest), context);
      }
    }
    this.#events = [];
    this.#current = { tap, start };
    return tap;
  }

  #logRequest(tap: Tap): void {
    const events = this.#events.splice(0);
    const find = (wanted: TapEvent["type"]) => events.findLast(({ type }) => type === wanted);
    const reminder = find("reminder");
    if (find("task-write")) log(this.host, "task-write");
    if (reminder) return log(this.host, "reminder", reminder.reason);
    log(this.host, "nothing", tap.tasks().length === 0 ? "no task list" : "no reminder was due");
  }
}

/** The text that sends the agent on, if `history` ends with its stopping short of its tasks. */
export function continuationOf(
  host: string,
  history: readonly unknown[],
  tools?: Context["tools"],
): string | undefined {
  const tap = createTap({ reminders: REMINDER_OPTIONS });
  try {
    const last = tap.onStop(history, { format: FORMAT, tools })?.at(-1);
    if (last) log(host, "reminder", "stop");
    return (last as { content: { text: string }[] } | undefined)?.content[0]?.text;
  } finally {
    tap.dispose();
  }
}
