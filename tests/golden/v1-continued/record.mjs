// How conversations.jsonl was made: node record.mjs RELEASED_INDEX_JS > conversations.jsonl
// The argument is the built entry point of commit 7ec31a1, the release with snapshot format 1. Each
// line holds a snapshot of a scripted conversation, and what that release did after opening it.
import { pathToFileURL } from "node:url";
import { formats } from "../../js/support/formats.mjs";

const { createTap } = await import(pathToFileURL(process.argv[2]).href);
const options = { reminders: { after: 2, cooldown: 2, backoff: 1, limit: 9 } };

const read = (id) => ({ id, name: "Read", input: { path: "a.rs" }, output: "ok" });
const create = (id, subject, number) => ({
  id,
  name: "TaskCreate",
  input: { subject },
  output: `Task #${number} created successfully: ${subject}`,
});
const unanswered = ({ id, name, input }) => ({ id, name, input });

class Recording {
  tap = createTap(options);
  historyEvents = [];
  steps = [];

  constructor(format) {
    this.format = formats[format];
    this.history = this.format.user("Build it.");
  }

  /** Takes the snapshot. Only what comes after it is recorded. */
  store() {
    this.snapshot = this.tap.snapshot();
    const onEvent = ({ type, reason }) => type === "history" && this.historyEvents.push(reason);
    this.tap = createTap({ ...options, snapshot: this.snapshot, onEvent });
    this.steps = [];
  }

  request(history = this.history, context) {
    this.#note({ history, context, sent: this.tap.onPreLlmRequest(history, context) });
  }

  report(reported) {
    this.tap.onToolCall(reported);
    this.#note({ reported });
  }

  add(...calls) {
    this.history.push(...this.format.ask(calls), ...this.format.answer(calls));
  }

  work(...calls) {
    for (const call of calls) {
      this.add(call);
      this.request();
    }
  }

  #note(step) {
    const { dueIn } = this.tap.status();
    this.steps.push(structuredClone({ ...step, tasks: this.tap.tasks(), dueIn }));
  }
}

function record(name, format, script) {
  const chat = new Recording(format);
  chat.request();
  script(chat);
  const { snapshot, steps, historyEvents } = chat;
  console.log(JSON.stringify({ name, options, snapshot, steps, historyEvents }));
}

for (const [name, id] of [
  ["a waiting call", "c1"],
  ["a waiting call without an id", undefined],
]) {
  record(`${name}, answered by a bare report`, "anthropic", (chat) => {
    const call = create(id, "設計する", 7);
    chat.report(unanswered(call));
    chat.store();
    chat.report(call);
    chat.work(read("r1"), read("r2"));
  });
}

record("a reported call that the history shows later", "openai-chat", (chat) => {
  const call = create("c1", "Ship", 7);
  chat.report(unanswered(call));
  chat.store();
  chat.work(call, read("r1"), read("r2"));
});

record("calls without ids", "gemini", (chat) => {
  chat.add(create(undefined, "A", 4), create(undefined, "B", 5));
  chat.request();
  chat.tap.remind("The build is red.");
  chat.work(read(), read(), read());
  chat.store();
  chat.work(read(), create(undefined, "C", 6));
});

record("a slid window", "openai-chat", (chat) => {
  chat.work(create("c1", "Ship", 7));
  for (let step = 0; step < 9; step++) {
    if (step === 5) chat.store();
    chat.add(read(`r${step}`));
    chat.request(chat.history.slice(-6));
  }
});

record("a history that the provider holds", "openai-responses", (chat) => {
  const follow = (reply, call) =>
    chat.request(chat.format.answer([call]), { serverHistory: `resp_${reply}` });
  const [first, second] = [create("c1", "A", 4), create("c2", "B", 9)];
  chat.report(unanswered(first));
  follow(1, first);
  follow(2, read("r2"));
  chat.report(unanswered(second));
  chat.store();
  // A retry of the last request.
  follow(2, read("r2"));
  follow(3, second);
  follow(4, read("r4"));
  follow(5, read("r5"));
});

record("a history that the provider held, sent whole", "anthropic", (chat) => {
  chat.work(create("c1", "Ship", 7));
  chat.tap.remind("The build is red.");
  for (let step = 0; step < 3; step++) {
    chat.add(read(`r${step}`));
    chat.request(chat.history.slice(-1), { serverHistory: `msg_${step}` });
  }
  chat.store();
  chat.work(read("r3"), read("r4"));
});

record("an undone compaction", "anthropic", (chat) => {
  chat.work(create("c1", "Ship", 7));
  chat.tap.remind("The build is red.");
  chat.work(read("r1"), read("r2"));
  const summary = chat.format.user("A summary of the work so far.");
  chat.request(summary);
  chat.store();
  chat.request(summary);
  chat.work(read("r3"), read("r4"));
});

record("a compaction that keeps a tail", "ai-sdk", (chat) => {
  const todo = (id, input, output) => ({ id, name: "todo", input, output });
  chat.work(
    todo("c1", { action: "add", text: "A" }, "Added todo #1: A"),
    todo("c2", { action: "add", text: "B" }, "Added todo #2: B"),
    todo("c3", { action: "toggle", id: 1 }, "ok"),
  );
  chat.store();
  chat.history.splice(0, 5, ...chat.format.user("A summary of the work so far."));
  chat.request();
  chat.work(read("r1"));
});

record("a rewind", "bedrock", (chat) => {
  chat.tap.setTasks([{ id: "s", subject: "Ship", status: "pending" }]);
  chat.work(read("r1"), read("r2"), create("c1", "Later", 7), read("r3"));
  chat.store();
  chat.history.length = 5;
  chat.request();
  chat.work(read("r4"), read("r5"));
});
