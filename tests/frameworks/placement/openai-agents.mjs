import { test } from "node:test";
import * as agents from "@openai/agents";
import { shouldertap } from "shouldertap/openai-agents";
import { PNG, PNG_URL, results, schemas } from "../hosts/common.mjs";
import { modelOf } from "../hosts/openai-agents.mjs";
import { caseFor, PROMPT, provePlacement } from "./prove.mjs";
import * as replies from "./replies.mjs";

const plain = (name, fields) =>
  agents.tool({
    name,
    description: name,
    parameters: schemas[name] ?? schemas.work,
    execute: () => results[name],
    ...fields,
  });

const runWith = (builtIn, workFields) => (url, options) => {
  const model = shouldertap(modelOf(url, "openai-responses"), options);
  const tools = [plain("work", workFields), plain("write_todos"), builtIn];
  const agent = new agents.Agent({ name: "main", model, tools });
  return new agents.Runner({ tracingDisabled: true }).run(agent, PROMPT);
};

const exit = { stdout: "a.txt", stderr: "", outcome: { type: "exit", exitCode: 0 } };
const actions = ["click", "doubleClick", "drag", "keypress", "move", "scroll", "type", "wait"];
const computer = {
  ...Object.fromEntries(actions.map((name) => [name, async () => {}])),
  screenshot: async () => PNG,
};
const settings = {
  applyPatch: { editor: { deleteFile: async () => ({ status: "completed" }) } },
  computer: { computer },
  fileSearch: ["v"],
  mcp: { serverLabel: "m", serverUrl: "https://example.com" },
  shell: { shell: { run: async () => ({ output: [exit] }) } },
  toolSearch: { execution: "client", execute: async () => [] },
};

const makers = Object.keys(agents).filter((name) => /(?<!Function)Tool$/.test(name));
for (const maker of makers) {
  test(`@openai/agents ${maker}`, (t) => {
    const name = maker.replace(/Tool$/, "").replace("hostedMcp", "mcp");
    const callers = name.startsWith("programmatic") && {
      allowedCallers: ["direct", "programmatic"],
    };
    const run = runWith(agents[maker](settings[name]), callers);
    return provePlacement(t, caseFor(replies.openai, name), run);
  });
}

test("@openai/agents, a function that gives an image", (t) => {
  const look = plain("look", { execute: () => ({ type: "image", image: PNG_URL }) });
  const reply = { calls: [{ name: "look", input: { part: 0 } }] };
  return provePlacement(t, { reply, onWire: PNG }, runWith(look));
});
