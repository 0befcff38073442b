// A scripted agent loop around one tap. No model is involved.
import { createTap } from "shouldertap";
import { formats } from "./formats.mjs";

export const BLOCK = /<system-reminder>.*?<\/system-reminder>/g;

/** The reminder blocks in a request, as text. */
export const blocksIn = (messages) =>
  (JSON.stringify(messages).match(BLOCK) ?? []).map((block) => JSON.parse(`"${block}"`));

/** A `TodoWrite` of `{ subject: status }`. */
export const todoWrite = (tasks) => ({
  name: "TodoWrite",
  input: { todos: Object.entries(tasks).map(([content, status]) => ({ content, status })) },
});

export const OPEN = { "Write the parser": "in_progress", "Test it": "pending" };

export function deepFreeze(value) {
  if (
    typeof value === "object" &&
    value !== null &&
    !Object.isFrozen(value) &&
    !ArrayBuffer.isView(value)
  ) {
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  }
  return value;
}

export class Conversation {
  events = [];
  #calls = 0;

  constructor({ format = "anthropic", context, ...options } = {}) {
    this.format = formats[format];
    this.context = context;
    this.options = options;
    this.tap = this.newTap();
    this.history = [...this.format.system("You are a coder."), ...this.format.user("Build it.")];
  }

  newTap(more) {
    return createTap({ ...this.options, onEvent: (event) => this.events.push(event), ...more });
  }

  /** Goes on with a new tap made from a snapshot that went through JSON. */
  restore() {
    this.tap = this.newTap({ snapshot: JSON.parse(JSON.stringify(this.tap.snapshot())) });
    return this;
  }

  /** Makes a request on frozen input, and gives what was sent. */
  request(context = this.context) {
    return (this.sent = this.tap.onPreLlmRequest(deepFreeze([...this.history]), context));
  }

  add(...messages) {
    this.history.push(...messages.flat());
    return this;
  }

  /** Adds a reply with these calls and their results, with no request. */
  addCalls(...given) {
    const calls = given.map((call) => ({
      id: `call_${++this.#calls}`,
      input: {},
      output: "ok",
      ...call,
    }));
    return this.add(this.format.ask(calls), this.format.answer(calls));
  }

  /** One request, answered by these calls. */
  step(...calls) {
    this.request();
    return this.addCalls(...calls);
  }

  write(tasks = OPEN) {
    return this.step(todoWrite(tasks));
  }

  /** Makes `count` idle requests, and gives the numbers of those that carried a new reminder. */
  idle(count) {
    const reminded = [];
    const isSticky = this.options.reminders?.mode !== "ephemeral";
    for (let request = 1; request <= count; request++) {
      const before = isSticky ? blocksIn(this.sent ?? []).length : 0;
      this.step({ name: "Read" });
      if (blocksIn(this.sent).length > before) reminded.push(request);
    }
    return reminded;
  }

  reasons(type) {
    return this.events.filter((event) => event.type === type).map((event) => event.reason);
  }

  /** The tasks as `id:subject:status`, after one more request. */
  tasks() {
    this.request();
    return this.tap.tasks().map(({ id, subject, status }) => `${id}:${subject}:${status}`);
  }
}
