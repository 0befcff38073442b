import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { LEAST_PROMPT_TOKENS } from "../../learn/cut-prompt.js";
import { PROMPT_TOKENS } from "../../learn/learner.js";
import { agentToSaveFor } from "../changes.js";
import { ANSWERING, type Choice, ofCommand, ofServer } from "./models.js";

const AGENT_NAMES = ANSWERING.map(({ program }) => program).join(", ");
export const ANSWER_SECONDS = 900;

export const HELP = `Usage: shouldertap learn [options] [PATH...]

Finds the rules that you keep repeating to your coding agent, and offers to save each one in
project memory. It looks for this project's transcripts itself; a PATH names a transcript or a
folder of them instead. Nothing is sent to a model, and no rule is saved, until you say so.

Model (default: a coding agent that you have installed):
  --agent NAME           Which one: ${AGENT_NAMES}
  --base-url URL         An OpenAI-compatible server; its key is read from $OPENAI_API_KEY
  --model NAME           The server's model, or the agent's
  --llm-command COMMAND  A command that reads a prompt and prints the answer
  --offline              No model: list the most repeated instructions, unjudged
  --prompt-size N        The most tokens in one prompt (default ${PROMPT_TOKENS})
  --timeout N            Seconds to wait for each answer (default ${ANSWER_SECONDS})
  --yes                  Send without asking. It never saves a rule
  --ask-again            Send what a model has answered already. Its rules and your decisions stay
  --dry-run              Print what would be sent, and stop

Project:
  --project DIR          A folder of the repository (default: the current one)
  --memory FILE          The memory file, if it is not the usual one
  --host AGENT           Save where this agent will load it (default: the one you use most)
  --limit N              Suggestions at a time (default 5), or in all with --json (30); at most 100
  --fresh                Forget what was read and judged before. Your decisions stay
  --json                 Print one JSON object and ask nothing
  -h, --help             Show this help
`;

export type LearnArguments = Exclude<ReturnType<typeof readArguments>, "help">;

export function readArguments(args: string[]) {
  const text = { type: "string" } as const;
  const flag = { type: "boolean", default: false } as const;
  const { values, positionals: paths } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      agent: text,
      "base-url": text,
      model: text,
      "llm-command": text,
      offline: flag,
      "prompt-size": text,
      timeout: text,
      yes: { ...flag, short: "y" },
      "ask-again": flag,
      "dry-run": flag,
      project: text,
      memory: text,
      host: text,
      limit: text,
      fresh: flag,
      json: flag,
      help: { ...flag, short: "h" },
    },
  });
  if (values.help) return "help";

  function number(name: "limit" | "prompt-size" | "timeout", least: number, usual: number) {
    const given = values[name] ?? String(usual);
    if (/^\d+$/.test(given) && Number(given) >= least) return Math.min(Number(given), 2_000_000);
    throw new Error(`--${name} takes a whole number of at least ${least}, not "${given}"`);
  }

  const { agent, "base-url": baseUrl, "llm-command": command, model, offline, json } = values;
  const ways = [agent, baseUrl, command].filter((way) => way !== undefined);
  if (ways.length + Number(offline) > 1) {
    throw new Error("give only one of --agent, --base-url, --llm-command and --offline");
  }
  if (ways.includes("")) throw new Error("the model's name, address or command is empty");
  if (model !== undefined && !agent && !baseUrl)
    throw new Error("--model needs --base-url or --agent");

  let named: Choice | undefined;
  if (command) named = ofCommand(command);
  else if (baseUrl) {
    if (!model) throw new Error("--base-url needs --model");
    named = ofServer(baseUrl, model);
  }
  const known = ANSWERING.find(({ program, name }) => agent === program || agent === name);
  if (agent && !known) throw new Error(`--agent takes one of ${AGENT_NAMES}, not "${agent}"`);
  const isOffline = offline || (json && ways.length === 0);
  if (isOffline && values["ask-again"]) throw new Error("--ask-again needs a model");

  const folder = values.project ?? ".";
  return {
    paths: paths.map((path) => resolve(path)),
    folder,
    memoryFile: values.memory && resolve(folder, values.memory),
    host: agentToSaveFor(values),
    named,
    agent: known,
    model,
    offline: isOffline,
    askAgain: values["ask-again"],
    promptTokens: number("prompt-size", LEAST_PROMPT_TOKENS, PROMPT_TOKENS),
    seconds: number("timeout", 1, ANSWER_SECONDS),
    limit: number("limit", 1, json ? 30 : 5),
    yes: values.yes,
    dryRun: values["dry-run"],
    fresh: values.fresh,
    json,
  };
}
