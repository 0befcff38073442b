/** The agent loop, with the tap in it. Start reading here. It knows nothing of the DOM. */

import { type Check, taskTools, type Tap, type TapEvent, type TaskToolName } from "shouldertap";
import type { Call, Message, Model, Reply } from "../models/model.js";
import { CONTINUE, FilteredError, isPrompt, PATIENCE_MINUTES } from "../models/model.js";
import { outgoing } from "../models/outgoing.js";
import { type CutNote, emptyConversation, type State } from "./state.js";
import { openTap } from "./tap.js";

const INSTRUCTIONS = "You are a coding assistant. Track work of several steps with the task tools.";
/** A model that never stops calling tools should not spend without asking. */
const MAX_STEPS = 40;

const isTaskTool = (name: string): name is TaskToolName =>
  taskTools.some((tool) => tool.name === name);

/** The model's work on one message, from the first request to the last reply. */
interface Turn {
  abort: AbortController;
  /** The reply that is streaming in. */
  partial?: Reply | undefined;
}

/**
 * Fires `change` when `state` has changed, `text` when `partial` has grown, `llm-error` with the
 * tap's event when a background call has failed or failures have put it off, and `reset`.
 */
export class Chat extends EventTarget {
  tap: Tap;
  summarising = false;
  /** The end of the queue of consistency checks. */
  checking = Promise.resolve();
  /** Another tab is at work on this chat, so this one must not add to it. */
  busyElsewhere = false;
  #turn: Turn | undefined;

  constructor(
    readonly state: State,
    public model: Model,
    private readonly checks: Check[],
  ) {
    super();
    this.tap = this.#openTap(state);
  }

  #openTap(from: State): Tap {
    return openTap(from, {
      llm: (request) => this.model.llm(request),
      timeout: PATIENCE_MINUTES * 60_000,
      foundation: () => this.state.foundation,
      memory: () => this.state.memory,
      checks: this.checks,
      checkRoot: "/project",
      onEvent: (event) => this.#onEvent(event),
    });
  }

  get running(): boolean {
    return this.#turn !== undefined;
  }

  get partial(): string {
    return this.#turn?.partial?.content ?? "";
  }

  /** The model owes a reply, or the rest of one. */
  get unanswered(): boolean {
    const role = this.state.history.at(-1)?.role;
    return !this.running && (role === "user" || role === "tool" || this.#endsCutOff);
  }

  /** The person has written since the last reply, so no reply depends on their latest message. */
  get canTakeBack(): boolean {
    const { history } = this.state;
    const sinceReply = history.slice(history.findLastIndex(({ role }) => role !== "user") + 1);
    return !this.running && sinceReply.some(isPrompt);
  }

  get #endsCutOff(): boolean {
    const { notes, history } = this.state;
    return notes.some(({ kind, at }) => kind === "cut" && at === history.length);
  }

  async send(text: string): Promise<void> {
    const { history } = this.state;
    if (history.length === 0) {
      // Read once: a system prompt that changes would lose the whole cached prefix.
      const background = await this.tap.background();
      history.push({ role: "system", content: `${INSTRUCTIONS}\n\n${background}`.trim() });
    }
    history.push({ role: "user", content: text });
    await this.#run();
  }

  /** Asks for the rest of a reply that was cut off, or repeats a request that got none. */
  resume(): Promise<void> {
    return this.#endsCutOff ? this.send(CONTINUE) : this.#run();
  }

  stop(): void {
    if (this.#turn) this.#end(this.#turn, "stopped");
  }

  /** Removes the person's latest message if it has no reply. To be edited, it joins the draft. */
  takeBack({ toEdit }: { toEdit: boolean }): void {
    if (!this.canTakeBack) return;
    const { state } = this;
    const at = state.history.findLastIndex(isPrompt);
    const text = state.history[at]?.content;
    if (toEdit) state.draft = [text, state.draft].filter(Boolean).join("\n\n");
    // The system prompt goes with the first message, and is made again for the next.
    const length = at === 1 ? 0 : at;
    state.history = state.history.slice(0, length);
    state.checked = Math.min(state.checked, length);
    state.notes = state.notes.filter((note) => note.at <= length || note.kind !== "reminder");
    for (const note of state.notes) note.at = Math.min(note.at, length);
    this.changed();
  }

  /** Takes up another conversation, which needs another tap. */
  open(changes: Partial<State>): void {
    const tap = this.#openTap({ ...this.state, ...changes });
    this.tap.dispose();
    this.tap = tap;
    Object.assign(this.state, changes);
    this.changed();
  }

  /** A new conversation in the same project. */
  startOver(decisions: State["decisions"]): void {
    this.open({ ...emptyConversation(), decisions });
  }

  /** Forgets the project too. On `reset`, the other views forget what they keep. */
  reset(initial: State): void {
    this.open({ ...initial, server: this.state.server });
    this.dispatchEvent(new Event("reset"));
  }

  changed(): void {
    this.state.snapshot = this.tap.snapshot();
    this.dispatchEvent(new Event("change"));
  }

  /** Calls the model until it answers without a tool call. */
  async #run(): Promise<void> {
    const turn = (this.#turn = { abort: new AbortController() });
    try {
      for (let step = 0; step < MAX_STEPS; step++) if (!(await this.#step(turn))) return;
      this.state.notes.push({ kind: "limit", at: this.state.history.length, requests: MAX_STEPS });
    } catch (error) {
      if (turn.abort.signal.aborted) return;
      this.#end(turn, "failed");
      // Left in the history, words that a filter has stopped would stop every later request too.
      while (error instanceof FilteredError && this.canTakeBack) this.takeBack({ toEdit: true });
      throw error;
    } finally {
      this.#end(turn, "failed");
    }
  }

  async #step(turn: Turn): Promise<boolean> {
    const { history, tokens } = this.state;
    const { signal } = turn.abort;

    // The one line that reminders need: send what the tap returns, and store what you had.
    const request = this.tap.onPreLlmRequest(history);
    const sent = request.flatMap((_, at) => outgoing(request, at, this.model.baseUrl));
    this.#noteDestination();
    this.changed();

    const onPartial = (partial: Reply) => {
      turn.partial = partial;
      this.dispatchEvent(new Event("text"));
    };
    const { reply, cut, usage } = await this.model.reply(sent, { signal, onPartial });
    signal.throwIfAborted();
    turn.partial = undefined;
    tokens.calls++;
    tokens.inputTokens += usage?.inputTokens ?? 0;
    tokens.outputTokens += usage?.outputTokens ?? 0;

    const results = (reply.tool_calls ?? []).map((call, _, calls): Message => ({
      role: "tool",
      tool_call_id: call.id,
      content: this.#runChecked(call, history.length + 1 + calls.length),
    }));
    this.#keep([reply, ...results], cut);
    return results.length > 0;
  }

  /** Each server gets only its own reasoning, so the Requests view must know who got a request. */
  #noteDestination(): void {
    const { state } = this;
    const [at, baseUrl] = [state.history.length, this.model.baseUrl];
    state.destinations = state.destinations.filter((earlier) => earlier.at < at);
    if (state.destinations.at(-1)?.baseUrl !== baseUrl) state.destinations.push({ at, baseUrl });
  }

  /** Ends a turn, once. If a reply was streaming in, `cause` is what cut it off. */
  #end(turn: Turn, cause: CutNote["cause"]): void {
    if (turn !== this.#turn) return;
    this.#turn = undefined;
    turn.abort.abort();
    if (turn.partial) this.#keep([turn.partial], cause);
    this.changed();
  }

  #keep(messages: Message[], cause: CutNote["cause"] | undefined): void {
    const at = this.state.history.push(...messages);
    if (cause) this.state.notes.push({ kind: "cut", at, cause });
  }

  /** `at` is where the results of this reply will end. */
  #runChecked(call: Call, at: number): string {
    const { name, arguments: input } = call.function;
    const verdict = this.tap.checkToolCall({ name, input, id: call.id });
    if (!verdict) return this.#runTool(call);
    if (!verdict.pause) return `${this.#runTool(call)}\n\n${verdict.text}`;
    this.state.notes.push({ kind: "pause", at, rules: verdict.rules });
    return verdict.text;
  }

  #runTool(call: Call): string {
    const { name, arguments: input } = call.function;
    if (!isTaskTool(name)) return this.model.runTool?.(call) ?? `Error: no tool named ${name}`;
    try {
      return this.tap.runTaskTool(name, JSON.parse(input || "{}"), { id: call.id });
    } catch (error) {
      return String(error);
    }
  }

  #onEvent(event: TapEvent): void {
    if (event.type === "llm-error") {
      this.dispatchEvent(new CustomEvent("llm-error", { detail: event }));
    } else if (event.type === "objection-held" && event.reason === "backoff") {
      const detail = { ...event, purpose: "consistency" };
      this.dispatchEvent(new CustomEvent("llm-error", { detail }));
    } else if (event.type === "reminder") {
      const { request = 0, chars = 0, reason = "" } = event;
      const at = this.state.history.length;
      // The reminder of a request that got no reply moves to the next one, which takes its number.
      const { notes } = this.state;
      const moved = notes.find((note) => note.kind === "reminder" && note.request === request);
      if (moved) this.state.notes = notes.filter((note) => note !== moved);
      this.state.notes.push({ kind: "reminder", at, request, chars, reason });
    }
  }
}
