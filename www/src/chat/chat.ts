/** The agent loop, with the tap in it. Start reading here. It knows nothing of the DOM. */

import { createTap, taskTools, type Tap, type TapEvent, type TaskToolName } from "shouldertap";
import type { Call, Message, Model } from "../models/model.js";
import { REMINDERS } from "./reminders.js";
import { emptyConversation, type State } from "./state.js";

const INSTRUCTIONS = "You are a coding assistant. Track work of several steps with the task tools.";
/** A model that never stops calling tools should not spend without asking. */
const MAX_STEPS = 40;

const isTaskTool = (name: string): name is TaskToolName =>
  taskTools.some((tool) => tool.name === name);

/** Fires `change` when `state` has changed, `text` when `partial` has grown, and `reset`. */
export class Chat extends EventTarget {
  tap: Tap;
  /** The reply that is streaming in. */
  partial = "";
  summarising = false;
  /** Why the model that the tap asked last gave no answer. */
  llmError: string | undefined;
  #turn: AbortController | undefined;

  constructor(
    readonly state: State,
    public model: Model,
  ) {
    super();
    this.tap = this.#createTap();
  }

  #createTap(): Tap {
    const { state } = this;
    return createTap({
      reminders: REMINDERS,
      llm: (request) => this.model.llm(request),
      foundation: () => state.foundation,
      memory: () => state.memory,
      summary: state.summary,
      ...(state.snapshot ? { snapshot: state.snapshot } : { decisions: state.decisions }),
      onEvent: (event) => this.#onEvent(event),
    });
  }

  get running(): boolean {
    return this.#turn !== undefined;
  }

  /** The model owes a reply: it was stopped, it failed, or the page was reloaded. */
  get unanswered(): boolean {
    const role = this.state.history.at(-1)?.role;
    return !this.running && (role === "user" || role === "tool");
  }

  async send(text: string): Promise<void> {
    const { history } = this.state;
    if (history.length === 0) {
      // Read once: a system prompt that changes would lose the whole cached prefix.
      const background = await this.tap.background();
      history.push({ role: "system", content: `${INSTRUCTIONS}\n\n${background}`.trim() });
    }
    history.push({ role: "user", content: text });
    await this.run();
  }

  /** Calls the model until it answers without a tool call. */
  async run(): Promise<void> {
    const { signal } = (this.#turn = new AbortController());
    try {
      for (let step = 0; step < MAX_STEPS; step++) if (!(await this.#step(signal))) break;
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#turn = undefined;
      this.stop();
    }
  }

  /** Ends the turn, and keeps what has been said of the reply. */
  stop(): void {
    this.#turn?.abort();
    if (this.partial) this.state.history.push({ role: "assistant", content: this.partial });
    this.partial = "";
    this.changed();
  }

  /** A new conversation in the same project. Another conversation needs another tap. */
  startOver(decisions: State["decisions"]): void {
    this.tap.dispose();
    Object.assign(this.state, emptyConversation(), { decisions });
    this.tap = this.#createTap();
    this.changed();
  }

  /** Forgets the project too. On `reset`, the other views forget what they keep. */
  reset(initial: State): void {
    Object.assign(this.state, initial, { server: this.state.server });
    this.startOver([]);
    this.dispatchEvent(new Event("reset"));
  }

  changed(): void {
    this.state.snapshot = this.tap.snapshot();
    this.dispatchEvent(new Event("change"));
  }

  async #step(signal: AbortSignal): Promise<boolean> {
    const { history, tokens } = this.state;

    // The one line that reminders need: send what the tap returns, and store what you had.
    const outgoing = this.tap.onPreLlmRequest(history);
    this.changed();

    const onText = (piece: string) => {
      this.partial += piece;
      this.dispatchEvent(new Event("text"));
    };
    const { reply, usage } = await this.model.reply(outgoing, { signal, onText });
    this.partial = "";
    tokens.calls++;
    tokens.inputTokens += usage?.prompt_tokens ?? 0;
    tokens.outputTokens += usage?.completion_tokens ?? 0;

    const results = (reply.tool_calls ?? []).map((call): Message => ({
      role: "tool",
      tool_call_id: call.id,
      content: this.#runTool(call),
    }));
    history.push(reply, ...results);
    return results.length > 0;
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
    if (event.type === "llm-error") this.llmError = event.message ?? event.reason;
    if (event.type !== "reminder") return;
    const { request = 0, chars = 0 } = event;
    this.state.notes.push({ kind: "reminder", at: this.state.history.length, request, chars });
  }
}
