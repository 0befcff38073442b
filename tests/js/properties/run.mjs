// One generated conversation, with every promise checked at every request.
import assert from "node:assert/strict";
import { createTap } from "shouldertap";
import { refusal } from "../strict/rules.mjs";
import { blocksIn, todoWrite } from "../support/conversation.mjs";
import { formats } from "../support/formats.mjs";
import { randomFrom } from "../support/random.mjs";
import { RandomHost } from "./host.mjs";

const MODELS = [undefined, "claude-opus-5-5", "mistral-large", "gpt-5.6"];
const TOOLS = ["Read", "Task", "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList"];
const BODY_KEY = {
  "openai-chat": "messages",
  anthropic: "messages",
  bedrock: "messages",
  "openai-responses": "input",
  gemini: "contents",
};

export function checkConversation(seed, steps, version = 1 + (seed % 2)) {
  const random = randomFrom(seed);
  const format = Object.keys(formats)[seed % Object.keys(formats).length];
  const model = format === "gemini" ? "gemini-3.6-flash" : random.pick(MODELS);
  const context = { model, tools: random.chance(50) ? TOOLS : undefined };
  const isSticky = random.chance(80);
  const reminders = {
    version,
    mode: isSticky ? "sticky" : "ephemeral",
    after: 1 + random.below(6),
    cooldown: random.below(6),
  };
  // Half of the hosts keep everything in the history, where a new tap can be compared.
  const isPlain = random.chance(50);
  const host = new RandomHost(random, format);
  const steady = createTap({ reminders });
  let restored = createTap({ reminders });
  const both = (work) => {
    const [one, other] = [work(steady), work(restored)];
    assert.deepEqual(other, one, "a restored tap equals one that never stopped");
    return one;
  };

  let before;
  for (let step = 0; step < steps; step++) {
    if (random.chance(15)) {
      const snapshot = JSON.parse(JSON.stringify(restored.snapshot()));
      restored.dispose();
      restored = createTap({ reminders, snapshot });
    }
    const { history } = host;
    const sent = both((tap) => tap.onPreLlmRequest(history, context));
    const tasks = both((tap) => tap.tasks());
    both((tap) => tap.status().dueIn);

    const stored = history.filter((message) => !message.hint);
    assert.deepEqual(withoutAdditions(sent, stored), JSON.parse(JSON.stringify(stored)));
    assertAccepted(format, model, sent);
    if (isSticky && before) {
      assert.deepEqual(sent.slice(0, before.length), before, "the wire is append-only");
      assert.ok(blocksIn(sent).length <= blocksIn(before).length + 1, "one addition a request");
    }
    if (isSticky && random.chance(20)) {
      assert.equal(
        both((tap) => tap.onPreLlmRequest(sent, context) === sent),
        true,
        "output fed back is unchanged",
      );
    }
    if (isSticky && isPlain) {
      const fresh = createTap({ reminders });
      assert.deepEqual(
        fresh.onPreLlmRequest(history, context),
        sent,
        "a new tap equals a long-lived one",
      );
      assert.deepEqual(fresh.tasks(), tasks);
      fresh.dispose();
    }
    before = act({ host, random, both, context, isPlain }) ? sent : undefined;
  }
  steady.dispose();
  restored.dispose();
}

/** Moves the conversation on, and says whether the history only grew. */
function act({ host, random, both, context, isPlain }) {
  if (random.chance(5)) {
    const child = host.format.user("Look into it.");
    both((tap) => tap.onToolCall(todoWrite({ Child: "pending" }), { agent: "sub" }));
    assert.equal(
      both((tap) => tap.onPreLlmRequest(child, { agent: "sub" })),
      child,
    );
  }
  if (!isPlain && random.chance(4)) both((tap) => tap.remind("The build is red."));
  if (!isPlain && random.chance(3)) {
    const list = [{ id: "h", subject: "Host's", status: random.pick(["pending", "completed"]) }];
    both((tap) => tap.setTasks(list));
  }
  const roll = random.below(100);
  if (roll < 6) return true;
  if (roll < 10) return void host.rewind();
  if (roll < 12) return void host.prune();
  if (roll < 14 && !isPlain) return void host.compact();
  if (roll < 18 && !isPlain && host.slide()) return void host.useTools();
  if (roll < 32) {
    host.stop();
    const { history } = host;
    if (isPlain || random.chance(50) || !both((tap) => tap.onStop(history, context)))
      host.answerStop();
    return true;
  }
  const calls = host.useTools();
  if (random.chance(30)) calls.forEach((call) => both((tap) => tap.onToolCall(call)));
  return true;
}

function assertAccepted(format, model, sent) {
  if (!BODY_KEY[format]) return;
  const provider = format === "openai-chat" && model === "mistral-large" ? "mistral" : format;
  assert.equal(refusal(provider, { [BODY_KEY[format]]: sent, modelId: model }), null);
}

/** `sent` with every block taken out, as JSON. */
function withoutAdditions(sent, stored) {
  const isBlock = (text) => typeof text === "string" && text.startsWith("<system-reminder>");
  const isOurs = (it) =>
    isBlock(it?.text) ||
    isBlock(it?.content) ||
    (it?.role === "user" && (it.content ?? it.parts).length === 0);
  const strip = (_, value) => {
    if (typeof value === "string") return value.replace(/\n\n<system-reminder>[^]*$/, "");
    if (Array.isArray(value)) return value.filter((item) => !isOurs(item));
    if (isBlock(value?.reminder)) delete value.reminder;
    return value;
  };
  const messages = JSON.parse(JSON.stringify(sent), strip);
  // The AI SDK's JSON output goes out as the JSON text that providers make of it.
  messages.forEach(({ content }, at) => {
    const [output, original] = [content?.at?.(-1)?.output, stored[at]?.content?.at?.(-1)?.output];
    if (original?.type === "json" && output?.type === "text")
      Object.assign(output, { type: "json", value: JSON.parse(output.value) });
  });
  return messages;
}
