/** `shouldertap replay`: runs past conversations through the reminder. It calls no model. */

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
import { complain, withArguments } from "../usage.js";
import { Progress } from "./progress.js";
import { jsonOutput, type Output, textOutput } from "./output.js";

const HELP = `Usage: shouldertap replay [options] [PATH...]

Says whether task reminders would have helped in your past conversations: how often a task list
went stale or was lost, which reminders each timing version would have sent, and at what cost.
A file that you name also gets its timeline. No model is called.

PATH is a transcript of Claude Code, Codex, pi, Gemini CLI, Qwen Code, opencode or Copilot CLI,
a JSON array of messages, or a folder of these; - is standard input. With no PATH, the
transcripts of the project in the current folder are found.

Options:
  --timing VERSION     The timing version that the timeline follows: 1 or 2 (default 1)
  --after N            Idle requests before a reminder; version 2 scales with it (default 8)
  --cooldown N         Requests between two reminders (default 8)
  --backoff N          Each unheeded reminder multiplies the wait by N (default 2)
  --limit N            Reminders between two updates of the list (default 3)
  --modes              Compare reminders that stay in later requests with ones that are sent once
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
      timing: { type: "string" },
      rules: { type: "string" },
      modes: { type: "boolean", default: false },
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
  // `--rules` is a second name of `--timing`.
  const flag = values.timing === undefined ? "rules" : "timing";
  const version = values[flag];
  if (version !== undefined) {
    if (!/^[12]$/.test(version)) throw new Error(`--${flag} takes 1 or 2, not "${version}"`);
    reminders.version = Number(version) as RuleVersion;
  }
  const pairs = (values.dialect ?? []).map((text) => {
    const [own, known] = text.split("=");
    if (!own || !known) throw new Error(`--dialect takes OWN=KNOWN, not "${text}"`);
    return [own, known] as const;
  });
  const options = { reminders, dialects: Object.fromEntries(pairs) };
  // The core refuses a value that is out of range, here once and before any output.
  createTap(options).dispose();
  return {
    paths,
    options,
    output: values.json ? jsonOutput() : textOutput(new Set(paths), values.modes),
  };
}

const print = (text: string) => process.stdout.write(text);

function explain(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** The size for progress: 0 for a pipe, a packed file, or a fault that opening it will report. */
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
export const replay = (args: string[]) =>
  withArguments({ name: "replay", help: HELP }, () => readArguments(args), run);

async function run({ paths, options, output }: Exclude<ReturnType<typeof readArguments>, "help">) {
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
