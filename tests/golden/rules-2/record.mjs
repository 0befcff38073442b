// How sticky.jsonl was made: node record.mjs > sticky.jsonl
// Each line holds a scripted conversation, a snapshot from its middle, and its last request.
import { Conversation, todoWrite } from "../../js/support/conversation.mjs";
import { formats } from "../../js/support/formats.mjs";

const SHORT = { "Write the parser": "in_progress", テストを書く: "pending" };
const LONG = { ...SHORT, "Write the docs": "pending", Ship: "pending" };
const TWO_AT_ONCE = { ...SHORT, Ship: "in_progress" };

function record(format, model, reminders) {
  const [options, context] = [{ reminders: { version: 2, ...reminders } }, { model }];
  const chat = new Conversation({ format, context, ...options });
  chat.write(SHORT).idle(1);
  chat.request();
  chat.add(chat.format.say("The parser reads numbers."), chat.format.user("And strings?"));
  chat.idle(1);
  chat.write(SHORT).idle(6);
  chat.step({ name: "Task", input: { prompt: "Review it." } }).request();
  const snapshot = chat.tap.snapshot();
  chat.step(todoWrite(LONG)).idle(8);
  chat.write(TWO_AT_ONCE).idle(40);
  const sent = chat.request();
  const name = [format, model, reminders && "tuned"].filter(Boolean).join(", ");
  const reasons = chat.reasons("reminder");
  console.log(JSON.stringify({ name, options, context, snapshot, history: chat.history, reasons, sent }));
}

for (const format of Object.keys(formats)) record(format);
record("openai-chat", "claude-opus-5-5");
record("anthropic", undefined, { after: 3, cooldown: 2, text: "タスクの一覧を確認してください。" });
