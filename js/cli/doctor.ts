import { homedir } from "node:os";
import { relative } from "node:path";
import { parseArgs } from "node:util";
import { type Checkup, checkUp } from "../runtime/install/checkup.js";
import { AGENTS } from "../agents/table.js";
import type { LogEntry } from "../runtime/log.js";
import { settingsFile } from "../runtime/places.js";
import { ProjectMemory, type Unloaded } from "../node/memory/index.js";
import { target } from "../node/paths.js";
import { repositoryOf } from "../node/repository.js";
import { shortPath } from "./changes.js";
import { isDeclined } from "../runtime/projects.js";
import { storedChecks } from "./checked-rules.js";
import { printable } from "./printable.js";
import { withArguments } from "./usage.js";

const HELP = `Usage: shouldertap doctor [--json]

Says for each coding agent whether shouldertap is installed, when it last ran,
what it did, why it is quiet, and which of this project's memory it does not
load. It names the checks that are off or left over, and mistakes in their
files. It tries each installed hook, and changes nothing.
`;

const COUNTED = {
  "task-write": "task writes seen",
  reminder: "reminders",
  hint: "hints",
  learn: "runs of learn",
  error: "errors",
} as const;

const OPTIONS = { json: { type: "boolean" }, help: { type: "boolean", short: "h" } } as const;

export const doctor = (args: string[]) =>
  withArguments(
    { name: "doctor", help: HELP },
    () => {
      const { values } = parseArgs({ args, options: OPTIONS });
      return values.help ? "help" : values;
    },
    run,
  );

function run(values: { json?: boolean | undefined }): number {
  const hosts = AGENTS.map(checkUp);
  const memory = checkMemory();
  const checks = checkChecks();
  const lines = values.json
    ? [JSON.stringify({ settingsFile: settingsFile(), hosts, memory, checks })]
    : [
        ...hosts.flatMap((it) => describe(it, memory.unloaded)),
        "",
        ...(memory.error ? [`Memory could not be read: ${memory.error}`] : []),
        ...describeChecks(checks),
        `Settings: ${settingsFile()}`,
      ];
  console.log(lines.map(printable).join("\n"));
  return 0;
}

function checkMemory(): { unloaded: Unloaded[]; error?: string } {
  try {
    const { workTree } = repositoryOf(".");
    // The files in the home folder are each agent's own, and no project's.
    return {
      unloaded: workTree === target(homedir()) ? [] : new ProjectMemory(workTree).unloaded(),
    };
  } catch (error) {
    return { unloaded: [], error: (error as Error).message };
  }
}

type Placed = { rule: string; file: string; line: number; declined?: true };

function checkChecks(): { on: number; off: Placed[]; leftOver: Placed[]; error?: string } {
  try {
    const repository = repositoryOf(".");
    const all = storedChecks(
      repository,
      new ProjectMemory(repository.workTree, { personal: true }),
    );
    const placed = (some: typeof all) =>
      some.map((it): Placed => ({
        rule: it.check.rule,
        file: it.file,
        line: it.line,
        ...(isDeclined(repository, it) && { declined: true }),
      }));
    const off = placed(all.filter(({ on }) => !on));
    return { on: all.length - off.length, off, leftOver: placed(all.filter(({ held }) => !held)) };
  } catch (error) {
    return { on: 0, off: [], leftOver: [], error: (error as Error).message };
  }
}

function describeChecks({ on, off, leftOver, error }: ReturnType<typeof checkChecks>): string[] {
  if (error) return [`Checks could not be read: ${error}`];
  if (on + off.length === 0) return [];
  const named = ({ rule, file, line }: Placed) => `“${rule}” (${shortPath(file)}:${line})`;
  const remedy = off.some((it) => !it.declined) ? " (shouldertap audit --allow)" : "";
  return [
    `Checks: ${on} on${off.length > 0 ? `, ${off.length} off${remedy}` : ""}`,
    ...off.map((it) => `  Off${it.declined ? ", as you answered “never”" : ""}: ${named(it)}`),
    ...leftOver.map((it) => `  Left over, as memory does not hold its rule: ${named(it)}`),
  ];
}

function missing({ file, reason, lines, firstLine }: Unloaded): string {
  const [name, count] = [relative(".", file), `${lines} ${lines === 1 ? "line" : "lines"}`];
  return reason === "past-limit"
    ? `Does not load: ${name} from line ${firstLine} on (${count} past its project_doc_max_bytes)`
    : `Does not load: ${name} (${count} that it gets nowhere else)`;
}

function describe(it: Checkup, unloaded: Unloaded[]): string[] {
  const absent = it.present ? `not installed (shouldertap install ${it.host})` : "not found";
  const counts = Object.entries(COUNTED).map(
    ([did, name]) => `${name}: ${it.did[did as LogEntry["did"]] ?? 0}`,
  );
  const details = [
    it.lastRun && `Last ran: ${it.lastRun} (${counts.join(", ")})`,
    it.lastAction && `Last did: ${told(it.lastAction)}`,
    it.lastError && `Last error: ${it.lastError.detail} at ${it.lastError.time}`,
    ...it.whyQuiet.map((reason) => `Quiet: ${reason}`),
    ...unloaded.filter(({ host }) => host === it.host).map(missing),
  ];
  const heading = `${it.title}: ${it.installed ? "installed" : absent}`;
  return [heading, ...details.flatMap((line) => (line ? `  ${line}` : []))];
}

const told = ({ did, detail, time }: LogEntry) =>
  `${did}${detail ? ` (${detail})` : ""} at ${time}`;
