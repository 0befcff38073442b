/** A stand-in that plays a story, so that the page works with no server. Only the tap is real. */

import type { Step, Story, Turn } from "../stories/story.js";
import { type Call, CONTINUE, type Model, type Sent, type Streaming } from "./model.js";

const pause = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));

async function type(text: string, { signal, onPartial }: Streaming): Promise<void> {
  await pause(240);
  let content = "";
  for (const piece of text.match(/.{1,4}/gsu) ?? []) {
    await pause(14);
    signal.throwIfAborted();
    onPartial({ role: "assistant", content: (content += piece) });
  }
}

/** The messages with each reply that was cut off joined to its continuation. */
function joined(messages: Sent[]): Sent[] {
  const whole: Sent[] = [];
  for (const message of messages) {
    if (message.role === "user" && message.content.startsWith(CONTINUE)) continue;
    const start = message.role === "assistant" && whole.at(-1)?.role === "assistant" && whole.pop();
    whole.push(start ? { ...message, content: start.content + message.content } : message);
  }
  return whole;
}

/** The first turn whose last reply has not been given. */
export function nextTurn(story: Story, messages: Sent[]): Turn | undefined {
  const replies = joined(messages).filter(({ role }) => role === "assistant");
  return story.turns.find(({ steps }) => !replies.some((it) => it.content === steps.at(-1)?.text));
}

/** The place in the story is read from the request, so neither a reload nor a Stop loses it. */
function nextStep(story: Story, messages: Sent[]): Step {
  const turn = nextTurn(story, messages);
  const asks = ({ role, content }: Sent) =>
    turn !== undefined && role === "user" && content.startsWith(turn.prompt);
  const latest = messages.findLast(({ role }) => role === "user");
  if (!turn || !latest || !asks(latest)) return { text: story.offScript };
  const sinceAsked = messages.slice(messages.findIndex(asks));
  const done = sinceAsked.filter((it) => it.role === "assistant" && it.tool_calls).length;
  return turn.steps[Math.min(done, turn.steps.length - 1)] ?? {};
}

export function scriptedModel(story: Story): Model {
  const results = new Map<string, string | undefined>();

  return {
    async reply(messages, streaming) {
      const whole = joined(messages);
      const said = (whole.at(-1)?.role === "assistant" && whole.pop()?.content) || "";
      const step = nextStep(story, whole);
      const content = step.text?.slice(said.length) ?? "";
      const calls = step.calls?.map(({ name, input, result }, at): Call => {
        const id = `call_${messages.length}_${at}`;
        results.set(id, result);
        return { id, type: "function", function: { name, arguments: JSON.stringify(input) } };
      });
      await type(content, streaming);
      return { reply: { role: "assistant", content, ...(calls && { tool_calls: calls }) } };
    },
    runTool: (call) => results.get(call.id),
    async llm({ purpose, messages }) {
      await pause(150);
      const prompt = messages.at(-1)?.content ?? "";
      return story.answers[purpose].find(({ when }) => prompt.includes(when))?.reply ?? "NONE";
    },
  };
}
