// An agent loop with a tap in it: one reminder goes out and one hint comes back.
import { parseArgs, stripVTControlCharacters } from "node:util";
import { createTap, taskTools } from "shouldertap";
import { openAiCompatible } from "shouldertap/node";
import { scriptedAgent, scriptedHints } from "./scripted-model.mjs";

const MAX_REQUESTS = 12;
const SUMMARY = `Converted the checkout from float prices. The user corrected this for the third time:
in this project money is stored as integer cents, never as floats. Also fixed a typo in the footer.`;

const readFile = {
  name: "ReadFile",
  description: "Read a file of the project.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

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
    onEvent: ({ type, reason }) => /held|error/.test(type) && show(`    (${type}: ${reason})`),
  });
  const history = [{ role: "user", content: "Store all prices as cents. Keep a task list." }];

  for (let request = 1; request <= MAX_REQUESTS; request++) {
    const sent = tap.onPreLlmRequest(history, { model });
    if (sent.at(-1) !== history.at(-1)) {
      show(`\nRequest ${request} ends in a reminder:\n\n${sent.at(-1).content}\n`);
    }
    const reply = await agent(sent);
    history.push(reply);

    const calls = reply.tool_calls ?? [];
    const said = calls.map((call) => call.function.name).join(", ") || `${reply.content}`;
    show(`${String(request).padStart(2)}  ${said.replace(/\s+/g, " ").slice(0, 90)}`);
    for (const { id, function: call } of calls) {
      const isTaskTool = taskTools.some(({ name }) => name === call.name);
      const content = isTaskTool
        ? tap.runTaskTool(call.name, call.arguments, { id })
        : "const price = 9.99;";
      history.push({ role: "tool", tool_call_id: id, content });
    }
    if (calls.length > 0) continue;

    if (tap.tasks().length === 0) {
      show("    (The model made no list, so the host sets one with setTasks.)");
      tap.setTasks([{ id: "1", subject: "Convert prices to cents", status: "in_progress" }]);
    }
    if (tap.status().dueIn === null) break;
    history.push({ role: "user", content: "Go on, in one sentence." });
    show("    The person: Go on, in one sentence.");
  }
  show(
    `\nReminders in the stored history: ${history.filter((it) => it.role !== "assistant" && it.content.includes("<system-reminder>")).length}`,
  );

  show(`\nThe summary is refreshed:\n\n${SUMMARY}\n`);
  const [message] = await tap.onSummaryRefreshed(SUMMARY);
  show(message ? `Hint for the person: ${message.content}` : "No hint this time.");
  if (message?.hint.rule) show(`If they accept, memory gains: ${message.hint.rule}`);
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
