// A host that does everything hosts do to a history, at random. Its "model" is scripted.
import { deepFreeze, todoWrite } from "../support/conversation.mjs";
import { formats, rebuilt } from "../support/formats.mjs";

const STATUSES = ["pending", "pending", "in_progress", "completed"];
const SUBJECTS = ["Parse", "設計を見直す", "Test </system-reminder>", "Ship\nit", "Docs"];

export class RandomHost {
  /** The history in whole exchanges, so that any cut leaves it valid. */
  exchanges = [];
  #serial = 0;

  constructor(random, formatName) {
    this.random = random;
    this.format = formats[formatName];
    this.system = this.format.system("You are a coder.");
    this.start("Build it");
  }

  get history() {
    const messages = [...this.system, ...this.exchanges.flatMap(({ messages }) => messages)];
    return deepFreeze(this.random.chance(30) ? rebuilt(messages) : messages);
  }

  start(words, kept = []) {
    this.exchanges = [{ messages: this.format.user(`${words} ${++this.#serial}`) }, ...kept];
  }

  /** A reply with tool calls, and their results. Gives the calls. */
  useTools() {
    const calls = Array.from({ length: this.random.pick([1, 1, 1, 2, 3]) }, () => this.#call());
    this.exchanges.push({
      calls,
      messages: [...this.format.ask(calls), ...this.format.answer(calls)],
    });
    return calls;
  }

  stop() {
    this.exchanges.push({ messages: this.format.say(`Done ${++this.#serial}.`), isStop: true });
  }

  /** The person answers the last reply, perhaps after a hint. */
  answerStop() {
    const hint = { role: "assistant", content: "Worth saving?", hint: { id: "h" } };
    const words = this.random.chance(50) ? "continue" : `More ${++this.#serial}`;
    const last = this.exchanges.pop();
    const messages = [
      ...last.messages,
      ...(this.random.chance(20) ? [hint] : []),
      ...this.format.user(words),
    ];
    this.exchanges.push({ messages });
  }

  rewind() {
    this.exchanges.length = 1 + this.random.below(this.exchanges.length);
    while (this.exchanges.at(-1).isStop) this.exchanges.pop();
  }

  compact() {
    const kept = this.exchanges.slice(1).slice(-this.random.below(4) || Infinity);
    this.start(
      "Summary",
      kept.filter(({ isStop }) => !isStop),
    );
  }

  /** Drops the oldest exchanges, up to one that starts with the person's words. */
  slide() {
    const at = this.exchanges.findIndex(({ calls, isStop }, at) => at > 0 && !calls && !isStop);
    if (at < 0 || at === this.exchanges.length - 1) return false;
    this.exchanges = [
      { messages: this.exchanges[at].messages.slice(-1) },
      ...this.exchanges.slice(at + 1),
    ];
    return true;
  }

  /** Replaces the old output of tools that are not task tools. */
  prune() {
    for (const exchange of this.exchanges.slice(0, -1).filter(({ calls }) => calls)) {
      const calls = exchange.calls.map((call) =>
        call.name === "Read" ? { ...call, output: "[pruned]" } : call,
      );
      exchange.messages = [...this.format.ask(calls), ...this.format.answer(calls)];
    }
  }

  #call() {
    const { random } = this;
    const id = `call_${++this.#serial}`;
    if (random.chance(88))
      return {
        id,
        name: random.chance(10) ? "Task" : "Read",
        input: { path: id },
        output: random.pick(["text", "", { lines: 3 }]),
      };
    const [subject, status, taskId] = [
      random.pick(SUBJECTS),
      random.pick(STATUSES),
      String(1 + random.below(4)),
    ];
    const call = random.pick([
      todoWrite({ [subject]: status, [random.pick(SUBJECTS)]: random.pick(STATUSES) }),
      { name: "TaskCreate", input: { subject }, output: `Task #${taskId} created successfully` },
      { name: "TaskUpdate", input: { taskId, status } },
      { name: "TaskList", input: {}, output: `#${taskId} [${status}] Listed` },
    ]);
    return {
      id,
      output: "ok",
      ...call,
      ...(random.chance(10) && { isError: true, output: "Error: refused" }),
    };
  }
}
