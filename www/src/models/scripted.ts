/** A stand-in that plays a story, so that the page works with no server. Only the tap is real. */

import type { Story, Turn } from "../stories/story.js";
import type { Call, Message, Model, Reply, Streaming } from "./model.js";

const pause = (milliseconds: number) => new Promise((done) => setTimeout(done, milliseconds));

async function type(text: string, { signal, onText }: Streaming): Promise<void> {
  await pause(240);
  for (const piece of text.match(/.{1,4}/gsu) ?? []) {
    signal.throwIfAborted();
    onText(piece);
    await pause(14);
  }
  signal.throwIfAborted();
}

/** The first turn that the person has not said yet. */
export const nextTurn = (story: Story, messages: Message[]): Turn | undefined =>
  story.turns.find(
    ({ prompt }) => !messages.some((m) => m.role === "user" && m.content.startsWith(prompt)),
  );

export function scriptedModel(story: Story): Model {
  const results = new Map<string, string | undefined>();

  /** The place in the story is read from the request, so a reload does not lose it. */
  function scriptedReply(messages: Message[]): Reply {
    const asked = messages.findLastIndex((message) => message.role === "user");
    const turn = nextTurn(story, messages.slice(0, asked));
    const onScript = turn && messages[asked]?.content.startsWith(turn.prompt);
    const done = messages.slice(asked).filter((message) => message.role === "assistant").length;
    const step = (onScript && turn.steps[done]) || { text: story.offScript };
    const calls = step.calls?.map(({ name, input, result }, at): Call => {
      const id = `call_${messages.length}_${at}`;
      results.set(id, result);
      return { id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    });
    return { role: "assistant", content: step.text ?? "", ...(calls && { tool_calls: calls }) };
  }

  return {
    async reply(messages, streaming) {
      const reply = scriptedReply(messages);
      await type(reply.content, streaming);
      return { reply };
    },
    runTool: (call) => results.get(call.id),
    async llm({ purpose, messages }) {
      await pause(150);
      const prompt = messages.at(-1)?.content ?? "";
      return story.answers[purpose].find(({ when }) => prompt.includes(when))?.reply ?? "NONE";
    },
  };
}
