// Compiles to `require`, so each adapter meets its framework's CommonJS build. Models are scripted.
import { generateText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent, createMiddleware, FakeToolCallingModel } from "langchain";
import { createTap } from "shouldertap";
import { shouldertap as forAiSdk } from "shouldertap/ai-sdk";
import { shouldertap as forLangChain } from "shouldertap/langchain";
import { countingInstances, SUBJECT } from "./job.mjs";

const reminders = { after: 1 };
const create = { subject: SUBJECT };

async function sentByAiSdk() {
  const middleware = forAiSdk({ reminders });
  const model = new MockLanguageModelV3({
    doGenerate: {
      content: [
        {
          type: "tool-call",
          toolCallId: "1",
          toolName: "TaskCreate",
          input: JSON.stringify(create),
        },
      ],
      finishReason: { unified: "tool-calls", raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    },
  });
  await generateText({
    model: wrapLanguageModel({ model, middleware }),
    tools: middleware.taskTools(),
    stopWhen: ({ steps }) => steps.length === 2,
    prompt: "Fix the invoices.",
  });
  return model.doGenerateCalls.at(-1)?.prompt;
}

async function sentByLangChain() {
  let sent: unknown;
  const observer = createMiddleware({
    name: "observer",
    wrapModelCall(request, handler) {
      sent = request.messages;
      return handler(request);
    },
  });
  const middleware = forLangChain({ reminders });
  const toolCalls = [[{ id: "1", name: "TaskCreate", args: create }], []];
  const agent = createAgent({
    model: new FakeToolCallingModel({ toolCalls }),
    tools: middleware.taskTools(),
    middleware: [middleware, observer],
  });
  await agent.invoke(
    { messages: [{ role: "user", content: "Fix the invoices." }] },
    { configurable: { thread_id: "one" } },
  );
  return sent;
}

void countingInstances(async () => {
  createTap().dispose();
  return { aiSdk: await sentByAiSdk(), langChain: await sentByLangChain() };
}).then((result) => console.log(JSON.stringify(result)));
