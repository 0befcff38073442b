// Prompt tokens that a real server processes over one tool loop: no plugin, ephemeral, sticky.
// The replies in the history are scripted; the server only reads each prompt.
import { parseArgs } from "node:util";
import { build } from "../scripts/build.mjs";

const { values } = parseArgs({
  options: {
    "base-url": { type: "string" },
    model: { type: "string", default: "local" },
    steps: { type: "string", default: "40" },
  },
});
const steps = Number(values.steps);
if (!values["base-url"] || !Number.isInteger(steps) || steps < 1) {
  console.error("usage: node bench/prompt-cache.mjs --base-url URL [--model NAME] [--steps 40]");
  console.error("URL is an OpenAI-compatible server that nobody else uses, ending in /v1.");
  process.exit(2);
}
await build();
const { shouldertap } = await import("shouldertap/fetch");

const todos = ["Read the old importer", "Port it to the new schema", "Run the tests"].map(
  (content) => ({ content, status: "pending" }),
);
const tools = ["write_todos", "read_file"].map((name) => ({
  type: "function",
  function: { name, description: name, parameters: { type: "object", properties: {} } },
}));

function exchange(step) {
  const [name, input, output] =
    step === 1
      ? ["write_todos", { todos }, "Saved."]
      : [
          "read_file",
          { path: `src/part${step}.js` },
          `export const part${step} = ${step};\n`.repeat(8),
        ];
  const call = {
    id: `call_${step}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  };
  return [
    { role: "assistant", content: `Calling ${name}.`, tool_calls: [call] },
    { role: "tool", tool_call_id: call.id, content: output },
  ];
}

async function loop(send, run) {
  const messages = [
    // Another first line for each run, so that none starts on the cache of the one before.
    { role: "system", content: `${run}. You are a coding agent.` },
    { role: "user", content: "Port the importer to the new schema." },
  ];
  const totals = { processed: 0, lastPrompt: 0 };
  for (let step = 1; step <= steps; step++) {
    const response = await send(`${values["base-url"].replace(/\/$/, "")}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: values.model, messages, tools, max_tokens: 1 }),
    });
    if (!response.ok) throw new Error(`step ${step}: ${response.status} ${await response.text()}`);
    const { usage, timings } = await response.json();
    const cached = timings?.cache_n ?? usage.prompt_tokens_details?.cached_tokens;
    if (cached === undefined) throw new Error("the server does not report cached tokens");
    // The template's first tokens are left over from the run before.
    totals.processed += usage.prompt_tokens - (step === 1 ? 0 : cached);
    totals.lastPrompt = usage.prompt_tokens;
    messages.push(...exchange(step));
  }
  return totals;
}

const plain = await loop(fetch, 1);
const rows = { "no plugin": { reminders: 0, "tokens processed": plain.processed } };
for (const [at, mode] of ["ephemeral", "sticky"].entries()) {
  let reminders = 0;
  const onEvent = ({ type }) => void (reminders += Number(type === "reminder"));
  const totals = await loop(shouldertap({ key: mode, reminders: { mode }, onEvent }), at + 2);
  rows[mode] = {
    reminders,
    "tokens processed": totals.processed,
    "more than no plugin": totals.processed - plain.processed,
    ...(mode === "sticky" && { "reminders' own tokens": totals.lastPrompt - plain.lastPrompt }),
  };
}
console.log(`Prompt tokens over ${steps} requests, with a scripted history`);
console.table(rows);
