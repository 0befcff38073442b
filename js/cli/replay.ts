import { once } from "node:events";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { getSystemErrorMap, parseArgs } from "node:util";
import { createTap } from "../index.js";
import { replay as replayBytes, type ReplayOptions, type ReplayReport } from "../replay/index.js";
import { printable } from "./printable.js";
import { Progress } from "./progress.js";
import { jsonOutput, type Output, textOutput } from "./replay-output.js";

const HELP = `Usage: shouldertap replay [options] FILE...

Runs recorded conversations through the tap and shows the reminders that they would have got,
the tasks left open, and what each mode costs. FILE is a Claude Code or Codex transcript, or a
JSON array of messages; - is standard input. No model is called.

Options:
  --after N            Requests without a task write before a reminder is due (default 8)
  --cooldown N         Requests between two reminders (default 8)
  --backoff N          Each unheeded reminder multiplies the wait by N (sticky 2, ephemeral 1)
  --limit N            Reminders between two writes (sticky 3, ephemeral no limit)
  --dialect OWN=KNOWN  Read the tool OWN like the task tool KNOWN; may be repeated
  --json               Print a JSON array with one object for each file
  -h, --help           Show this help
`;

const THRESHOLDS = ["after", "cooldown", "backoff", "limit"] as const;
/** A file of the wrong kind would otherwise fill the screen. */
const MAX_WARNINGS = 20;

function readArguments(args: string[]) {
  const { values, positionals: files } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      after: { type: "string" },
      cooldown: { type: "string" },
      backoff: { type: "string" },
      limit: { type: "string" },
      dialect: { type: "string", multiple: true },
      json: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return "help";
  if (files.length === 0) throw new Error("name at least one FILE");

  const reminders: ReplayOptions["reminders"] = {};
  for (const name of THRESHOLDS) {
    const text = values[name];
    if (text === undefined) continue;
    if (!/^\d+(\.\d+)?$/.test(text)) throw new Error(`--${name} takes a number, not "${text}"`);
    reminders[name] = Number(text);
  }
  const pairs = (values.dialect ?? []).map((text) => {
    const [own, known] = text.split("=");
    if (!own || !known) throw new Error(`--dialect takes OWN=KNOWN, not "${text}"`);
    return [own, known] as const;
  });
  const options = { reminders, dialects: Object.fromEntries(pairs) };
  // The tap judges the values, once and before any output.
  createTap(options).dispose();
  return { files, options, output: values.json ? jsonOutput : textOutput };
}

const complain = (text: string) => console.error(`shouldertap: ${printable(text)}`);

function explain(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

async function replayFile(file: string, options: ReplayOptions, output: Output) {
  const progress = new Progress(printable(file), file === "-" ? 0 : (await stat(file)).size);
  let moments = 0;
  let warnings = 0;
  try {
    return await replayBytes(chunksOf(file), {
      ...options,
      onProgress: progress.update,
      onMoment(moment) {
        progress.clear();
        process.stdout.write(output.moment(moment, moments++));
      },
      onWarning({ line, reason }) {
        progress.clear();
        if (++warnings <= MAX_WARNINGS) complain(`${file}: line ${line} skipped: ${reason}`);
      },
    });
  } finally {
    progress.clear();
    if (warnings > MAX_WARNINGS) complain(`${file}: ${warnings - MAX_WARNINGS} more lines skipped`);
  }
}

/** Reads no faster than the output is taken, so that a slow pipe does not fill memory. */
async function* chunksOf(file: string): AsyncIterable<Uint8Array> {
  for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
    yield chunk;
  }
}

/** Gives the exit code: 0, 1 when a file could not be replayed, or 2 for bad arguments. */
export async function replay(args: string[]): Promise<number> {
  let job;
  try {
    job = readArguments(args);
  } catch (error) {
    complain(explain(error).replaceAll("\n", " "));
    console.error("See shouldertap replay --help");
    return 2;
  }
  if (typeof job === "string") {
    process.stdout.write(HELP);
    return 0;
  }

  const { files, options, output } = job;
  const reports: ReplayReport[] = [];
  for (const [index, file] of files.entries()) {
    process.stdout.write(output.begin(file, index));
    try {
      const report = await replayFile(file, options, output);
      reports.push(report);
      process.stdout.write(output.report(report));
    } catch (error) {
      process.stdout.write(output.failure(explain(error)));
      complain(`${file}: ${explain(error)}`);
    }
  }
  process.stdout.write(output.end(reports));
  return reports.length === files.length ? 0 : 1;
}
