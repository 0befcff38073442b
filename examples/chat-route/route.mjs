// The server side of a chat for the AI SDK 6 or 7. In Next.js, app/api/chat/route.js would be:
//
//   export const POST = chatRoute({ model: anthropic("claude-opus-5-5"), store: new Keyv(url) });
import {
  convertToModelMessages,
  createUIMessageStream,
  createUIMessageStreamResponse,
  pruneMessages,
  stepCountIs,
  streamText,
  wrapLanguageModel,
} from "ai";
import { shouldertap, untilDone } from "shouldertap/ai-sdk";

/** `store` has `get` and `set`. A chat of more than `pruneAbove` messages loses its old tool calls. */
export function chatRoute({ model, store, tools = {}, pruneAbove = 200 }) {
  // For each chat that is being answered, the way to show its page the task list.
  const pages = new Map();
  const taps = shouldertap({
    store,
    onEvent: ({ type, key, tasks }) => type === "task-write" && pages.get(key)?.(tasks),
  });
  const tapped = wrapLanguageModel({ model, middleware: taps });

  return async function POST(request) {
    // The page picks the id. With sign-in, check that the chat is this person's before you use it.
    const { id: key, messages: shown, trigger, messageId } = await request.json();
    const whole = await convertToModelMessages(shown);
    const isLong = whole.length > pruneAbove;
    const messages = isLong
      ? pruneMessages({ messages: whole, toolCalls: "all", reasoning: "all" })
      : whole;
    // Pruning looks like going back in the chat, so say which it is. An edit or a retry goes back.
    const compacted = isLong && trigger === "submit-message" && !messageId;

    async function execute({ writer }) {
      // Parts with one id replace each other, so a reply holds only its latest list.
      const showTasks = (data) => writer.write({ type: "data-tasks", id: "tasks", data });
      pages.set(key, showTasks);
      try {
        const results = untilDone(streamText, {
          model: tapped,
          messages,
          tools: { ...tools, ...taps.taskTools(key) },
          providerOptions: { shouldertap: { key, compacted } },
          stopWhen: stepCountIs(50),
          abortSignal: request.signal,
        });
        writer.write({ type: "start" });
        for await (const result of results) {
          const chunks = result.toUIMessageStream({ sendStart: false, sendFinish: false });
          for await (const chunk of chunks) writer.write(chunk);
        }
        writer.write({ type: "finish" });
      } finally {
        if (pages.get(key) === showTasks) pages.delete(key);
      }
    }
    return createUIMessageStreamResponse({ stream: createUIMessageStream({ execute }) });
  };
}
