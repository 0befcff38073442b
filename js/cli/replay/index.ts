import { once } from "node:events";
import { stat } from "node:fs/promises";
import { getSystemErrorMap, parseArgs } from "node:util";
import { createTap } from "../../index.js";
import { findTranscripts, openTranscript, transcriptsIn } from "../../node/transcripts.js";
import {
  replay as replayBytes,
  type ReplayOptions,
  type RuleVersion,
  type Warning,
} from "../../replay/index.js";
import { NoConversation } from "../../history/read.js";
import { unpacked } from "../../history/unpack.js";
import { count } from "../figures.js";
import { printable } from "../printable.js";
import { Progress } from "./progress.js";
import { jsonOutput, type Output, textOutput } from "./output.js";

const HELP = `Usage: shouldertap replay [options] [PATH...]

Runs recorded conversations through the tap, and says whether reminders are worth installing:
how often a task list went stale or was lost, what each version of the rules would have sent,
and at what cost. A file that you name also gets its timeline. No model is called.

PATH is a transcript of Claude Code, Codex, pi, Gemini CLI, Qwen Code, opencode or Copilot CLI,
a JSON array of messages, or a folder of these; - is standard input. With no PATH, the
transcripts of the project in the current folder are found.

Options:
  --rules VERSION      The rules that the timeline follows: 1 or 2 (default 1)
  --after N            Idle requests before a reminder; version 2 scales with it (default 8)
  --cooldown N         Requests between two reminders (default 8)
  --backoff N          Each unheeded reminder multiplies the wait by N (sticky 2, ephemeral 1)
  --limit N            Reminders between two writes (sticky 3, ephemeral no limit)
  --dialect OWN=KNOWN  Read the tool OWN like the task tool KNOWN; may be repeated
  --json               Print a JSON array with one object for each transcript
  -h, --help           Show this help
`;

const THRESHOLDS = ["after", "cooldown", "backoff", "limit"] as const;
/** A badly damaged file would otherwise fill the screen. */
const MAX_WARNINGS = 20;

function readArguments(args: string[]) {
  const { values, positionals: paths } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      rules: { type: "string" },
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

  const reminders: ReplayOptions["reminders"] = {};
  for (const name of THRESHOLDS) {
    const text = values[name];
    if (text === undefined) continue;
    if (!/^-?\d+(\.\d+)?$/.test(text)) throw new Error(`--${name} takes a number, not "${text}"`);
    reminders[name] = Number(text);
  }
  if (values.rules !== undefined) {
    if (!/^[12]$/.test(values.rules))
      throw new Error(`--rules takes 1 or 2, not "${values.rules}"`);
    reminders.version = Number(values.rules) as RuleVersion;
  }
  const pairs = (values.dialect ?? []).map((text) => {
    const [own, known] = text.split("=");
    if (!own || !known) throw new Error(`--dialect takes OWN=KNOWN, not "${text}"`);
    return [own, known] as const;
  });
  const options = { reminders, dialects: Object.fromEntries(pairs) };
  // The tap judges the values, once and before any output.
  createTap(options).dispose();
  return { paths, options, output: values.json ? jsonOutput() : textOutput(new Set(paths)) };
}

const print = (text: string) => process.stdout.write(text);
const complain = (text: string) => console.error(`shouldertap: ${printable(text)}`);

function explain(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** 0 if it is not known, as for a pipe or a packed file. Opening the file tells of any fault. */
async function sizeOf(file: string): Promise<number> {
  const stats = /\.jsonl?$/.test(file) ? await stat(file).catch(() => undefined) : undefined;
  return stats?.size ?? 0;
}

/** `listed` is how many skipped lines to name. A file that is refused gets only the cause of that. */
async function replayFile(file: string, options: ReplayOptions, output: Output, listed: number) {
  const progress = new Progress(printable(file), await sizeOf(file));
  const warnings: Warning[] = [];
  const report = await replayBytes(chunksOf(file), {
    ...options,
    onProgress: progress.update,
    onMoment(moment) {
      progress.clear();
      print(output.moment(file, moment));
    },
    onWarning: (warning) => warnings.length < listed && warnings.push(warning),
  }).finally(() => progress.clear());
  for (const { line, reason } of warnings) complain(`${file}: line ${line} skipped: ${reason}`);
  const more = report.skippedLines - listed;
  if (listed > 0 && more > 0) complain(`${file}: ${count(more, "more line")} skipped`);
  return report;
}

/** Reads no faster than the output is taken, so that a slow pipe does not fill memory. */
async function* chunksOf(file: string): AsyncIterable<Uint8Array> {
  for await (const chunk of file === "-" ? unpacked(process.stdin) : openTranscript(file)) {
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
    yield chunk;
  }
}

/** A file that nobody named is left out if it holds no conversation. Gives the exit code. */
async function replayAll(
  files: string[],
  named: Set<string>,
  options: ReplayOptions,
  output: Output,
) {
  let [replayed, failed, leftOut, skipped] = [0, 0, 0, 0];
  for (const file of files) {
    const isNamed = named.has(file);
    try {
      const report = await replayFile(file, options, output, isNamed ? MAX_WARNINGS : 0);
      replayed++;
      if (!isNamed) skipped += report.skippedLines;
      print(output.report(file, report));
    } catch (error) {
      if (error instanceof NoConversation && !isNamed) leftOut++;
      else {
        failed++;
        print(output.failure(file, explain(error)));
        complain(`${file}: ${explain(error)}`);
      }
    }
  }
  print(output.end());
  if (skipped > 0)
    complain(`skipped ${count(skipped, "malformed line")}; --json says in which files`);
  if (leftOut > 0) complain(`left out ${count(leftOut, "file")} with no reply of a main agent`);
  return replayed > 0 && failed === 0 ? 0 : 1;
}

/** Gives the exit code: 0, 1 when a file failed or none was found, or 2 for bad arguments. */
export async function replay(args: string[]): Promise<number> {
  let job;
  try {
    job = readArguments(args);
  } catch (error) {
    // The tap names its own options, where the person typed flags.
    const message = explain(error)
      .replace(/^reminders\./, "--")
      .replace(/^dialects\./, "--dialect ");
    complain(message.replaceAll("\n", " "));
    console.error("See shouldertap replay --help");
    return 2;
  }
  if (typeof job === "string") {
    print(HELP);
    return 0;
  }

  const { paths, options, output } = job;
  let files;
  try {
    const onWarning = (reason: string) => complain(`skipped ${reason}`);
    files = await (paths.length > 0
      ? transcriptsIn(paths)
      : findTranscripts(process.cwd(), { onWarning }));
  } catch (error) {
    complain((error as Error).message);
    return 1;
  }
  if (files.length === 0) {
    const place = paths.length > 0 ? `in ${paths.join(", ")}` : `for ${process.cwd()}`;
    complain(`no transcripts found ${place}; name a transcript or a folder that holds some`);
  }
  return replayAll(files, new Set(paths), options, output);
}
