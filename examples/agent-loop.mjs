// An agent loop with shouldertap in it. The agent gets one reminder, and the person one hint.
import { parseArgs, stripVTControlCharacters } from "node:util";
import { createTap, taskTools } from "shouldertap";
import { openAiCompatible } from "shouldertap/node";
import { scriptedAgent, scriptedHints } from "./scripted-model.mjs";

const MAX_REQUESTS = 12;
const SUMMARY = `Converted the checkout from float prices. For the third time, the user said that
in this project money is stored as integer cents, never as floats. Also fixed the footer.`;

const readFile = {
  name: "ReadFile",
  description: "Read a file of the project.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

/** Prints a text without the control characters with which a model could drive the terminal. */
const show = (text) => console.log(stripVTControlCharacters(text).replace(/(?!\n)\p{Cc}/gu, " "));

function serverAgent({ baseUrl, model, apiKey }) {
  const tools = [...taskTools, readFile].map((tool) => ({ type: "function", function: tool }));
  return async (messages) => {
    const response = await fetch(`${baseUrl.replace(/\/$/, "")}/chat/completions`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      },
      body: JSON.stringify({ model, messages, tools }),
    });
    if (!response.ok)
      throw new Error(`${baseUrl} answered ${response.status}: ${await response.text()}`);
    return (await response.json()).choices[0].message;
  };
}

async function converse({ agent, llm, model }) {
  const tap = createTap({
    reminders: { version: 2 },
    llm,
    memory: "- Use pnpm.\n",
    onEvent: ({ type, reason }) =>
      /held|error/.test(type) && show(`    (Event ${type}: ${reason})`),
  });
  const history = [];
  function personSays(content) {
    history.push({ role: "user", content });
    show(`    The person: ${content}`);
  }

  personSays("Store all prices as cents. Keep a task list.");
  for (let request = 1; request <= MAX_REQUESTS; request++) {
    const sent = tap.onPreLlmRequest(history, { model });
    if (sent.at(-1) !== history.at(-1)) {
      show(`\nRequest ${request} ends in a reminder for the agent:\n\n${sent.at(-1).content}\n`);
    }
    const reply = await agent(sent);
    history.push(reply);

    const calls = reply.tool_calls ?? [];
    const names = calls.map((call) => call.function.name).join(", ");
    const line = names ? `The agent calls ${names}` : `The agent: ${reply.content}`;
    show(`${String(request).padStart(2)}  ${line.replace(/\s+/g, " ").slice(0, 90)}`);
    for (const { id, function: call } of calls) {
      const isTaskTool = taskTools.some(({ name }) => name === call.name);
      const content = isTaskTool
        ? tap.runTaskTool(call.name, call.arguments, { id })
        : "const price = 9.99;";
      history.push({ role: "tool", tool_call_id: id, content });
    }
    if (calls.length > 0) continue;

    if (tap.tasks().length === 0) {
      show("    (The model made no list, so this program sets one with setTasks.)");
      tap.setTasks([{ id: "1", subject: "Convert prices to cents", status: "in_progress" }]);
    }
    // `dueIn` is null when no further reminder is coming, as when every task is closed.
    if (tap.status().dueIn === null) break;
    personSays("Go on, in one sentence.");
  }
  const stored = history.filter(
    ({ role, content }) => role !== "assistant" && content.includes("<system-reminder>"),
  );
  show(`\nReminders in the stored history: ${stored.length}`);

  show(`\nLater, the conversation is summarised (this summary is made up):\n\n${SUMMARY}\n`);
  const [message] = await tap.onSummaryRefreshed(SUMMARY);
  show(message ? `Hint for the person: ${message.content}` : "No hint this time.");
  if (message?.hint.rule)
    show(`If they accept, project memory gains this rule: ${message.hint.rule}`);
  tap.dispose();
}

function chooseModel() {
  const options = { "base-url": { type: "string" }, model: { type: "string" } };
  const { "base-url": baseUrl, model } = parseArgs({ options }).values;
  if (!baseUrl !== !model)
    throw new Error("Give both --base-url URL and --model NAME, or neither.");
  show(baseUrl ? `Model: ${model} at ${baseUrl}\n` : "Model: scripted (no real model is called)\n");
  if (!baseUrl) return { agent: scriptedAgent(), llm: scriptedHints };
  const server = { baseUrl, model, apiKey: process.env.OPENAI_API_KEY };
  return { llm: openAiCompatible(server), agent: serverAgent(server), model };
}

try {
  await converse(chooseModel());
} catch (error) {
  show(`The example stopped: ${error.message} ${error.cause?.message ?? ""}`);
  process.exitCode = 1;
}
