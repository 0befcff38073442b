import { parseArgs } from "node:util";
import { openAiCompatible, type ProjectOptions } from "../../node/index.js";
import { HOST_NAMES } from "../../node/memory/hosts.js";
import { agentToSaveFor } from "../changes.js";

export const HELP = `Usage: shouldertap hint [options] SUMMARY_FILE
       shouldertap hint [options] --accept ID | --dismiss ID | --undismiss ID | --list

Asks a model whether the summary holds a recurring rule that project memory lacks, shows the hint
with its evidence, and asks you what to do. Memory (AGENTS.md, CLAUDE.md and so on) changes
only if you accept. SUMMARY_FILE is UTF-8 text; - is standard input. Of a transcript, only the last
summary is used.

Model:
  --base-url URL    An OpenAI-compatible server (default: $OPENAI_BASE_URL)
  --model NAME      Its model; the key, if it needs one, is read from $OPENAI_API_KEY
  --timeout N       Seconds to wait for it (default 120)
  --max-tokens N    The most tokens in its reply, reasoning included (default 4096)
  --language NAME   The hint's language, such as en or ja (default: the summary's)

Project:
  --project DIR     The project folder (default: the current one)
  --host AGENT      Save where this agent will load it (default: told from the project's files):
                    ${HOST_NAMES.join(", ")}
  --memory FILE     Read and write this memory file only
  --paced           For hooks: after a hint, or many silences, let some summaries pass unasked

Deciding by id on a hint, or on a rule that learn found:
  --accept ID       Add the rule to memory, in the words of --rule TEXT if given
  --scope PLACE     With --accept: project (the default), a subfolder's path, or personal, which
                    is you in every project
  --dismiss ID      Never raise it to you again
  --undismiss ID    Take a dismissal back
  --list            Show pending hints and past decisions with their evidence
  --json            Print one JSON object and ask nothing
  -h, --help        Show this help
`;

const DECISIONS = ["accept", "dismiss", "undismiss"] as const;
type Decision = (typeof DECISIONS)[number];

export type Job =
  | { action: "ask"; file: string; paced: boolean }
  | { action: "list" }
  | { action: Decision; id: string; rule: string | undefined; scope: string | undefined };

export interface HintArguments {
  job: Job;
  folder: string;
  options: ProjectOptions;
  json: boolean;
}

export function readArguments(args: string[]): HintArguments | "help" {
  const text = { type: "string" } as const;
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      "base-url": text,
      model: text,
      timeout: text,
      "max-tokens": text,
      language: text,
      project: text,
      memory: text,
      host: text,
      paced: flag,
      accept: text,
      rule: text,
      scope: text,
      dismiss: text,
      undismiss: text,
      list: flag,
      json: flag,
      help: { ...flag, short: "h" },
    },
  });
  if (values.help) return "help";

  const { model, rule, scope, paced = false } = values;
  const jobs: Job[] = positionals.map((file) => ({ action: "ask", file, paced }));
  if (values.list) jobs.push({ action: "list" });
  for (const action of DECISIONS) {
    const id = values[action];
    if (id !== undefined) jobs.push({ action, id, rule, scope });
  }
  const [job] = jobs;
  if (!job || jobs.length > 1) throw new Error("name one SUMMARY_FILE, or one decision");
  if (rule !== undefined && job.action !== "accept") throw new Error("--rule needs --accept");
  if (scope !== undefined && job.action !== "accept") throw new Error("--scope needs --accept");
  if (scope !== undefined && values.memory) throw new Error("give --scope or --memory, not both");

  const seconds = Number(values.timeout ?? 120);
  if (!(seconds > 0)) throw new Error(`--timeout takes seconds, not "${values.timeout}"`);
  const timeout = Math.ceil(seconds * 1000);
  // Far more than a hint needs, because a model's reasoning counts too.
  const maxTokens = Number(values["max-tokens"] ?? 4096);
  if (!Number.isSafeInteger(maxTokens) || maxTokens < 1) {
    throw new Error(`--max-tokens takes a whole number above 0, not "${values["max-tokens"]}"`);
  }

  const baseUrl = values["base-url"] ?? process.env["OPENAI_BASE_URL"];
  const settings = { apiKey: process.env["OPENAI_API_KEY"], maxTokens, timeout };
  const llm = baseUrl && model ? openAiCompatible({ baseUrl, model, ...settings }) : undefined;
  if (!llm && job.action === "ask") throw new Error("name the model with --base-url and --model");

  const options = {
    llm,
    memoryFile: values.memory,
    host: agentToSaveFor(values),
    timeout,
    hints: { language: values.language, cooldown: paced ? undefined : 0 },
  };
  return { job, options, folder: values.project ?? ".", json: values.json ?? false };
}
