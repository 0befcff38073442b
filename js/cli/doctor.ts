import { parseArgs } from "node:util";
import { type Checkup, checkUp } from "../hosts/install/checkup.js";
import { HOSTS } from "../hosts/install/table.js";
import type { LogEntry } from "../hosts/log.js";
import { settingsFile } from "../hosts/places.js";
import { printable } from "./printable.js";

const HELP = `Usage: shouldertap doctor [--json]

Says for each coding agent whether shouldertap is installed, when it last ran,
what it did, and why it is quiet. It changes nothing.
`;

const COUNTED = {
  "task-write": "task writes seen",
  reminder: "reminders",
  hint: "hints",
  learn: "runs of learn",
  error: "errors",
} as const;

export function doctor(args: string[]): number {
  const options = { json: { type: "boolean" }, help: { type: "boolean", short: "h" } } as const;
  let values;
  try {
    values = parseArgs({ args, options }).values;
  } catch (error) {
    console.error(`shouldertap doctor: ${printable((error as Error).message)}\n\n${HELP}`);
    return 2;
  }
  if (values.help) {
    process.stdout.write(HELP);
    return 0;
  }
  const hosts = HOSTS.map(checkUp);
  const lines = values.json
    ? [JSON.stringify({ settingsFile: settingsFile(), hosts })]
    : [...hosts.flatMap(describe), "", `Settings: ${settingsFile()}`];
  console.log(lines.map(printable).join("\n"));
  return 0;
}

function describe(it: Checkup): string[] {
  const absent = it.present ? `not installed (shouldertap install ${it.host})` : "not found";
  const counts = Object.entries(COUNTED).map(
    ([did, name]) => `${name}: ${it.did[did as LogEntry["did"]] ?? 0}`,
  );
  const details = [
    it.lastRun && `Last ran: ${it.lastRun} (${counts.join(", ")})`,
    it.lastAction && `Last did: ${told(it.lastAction)}`,
    it.lastError && `Last error: ${it.lastError.detail} at ${it.lastError.time}`,
    ...it.whyQuiet.map((reason) => `Quiet: ${reason}`),
  ];
  const heading = `${it.title}: ${it.installed ? "installed" : absent}`;
  return [heading, ...details.flatMap((line) => (line ? `  ${line}` : []))];
}

const told = ({ did, detail, time }: LogEntry) =>
  `${did}${detail ? ` (${detail})` : ""} at ${time}`;
