// What `doctor` finds out about one agent.
import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { type LogEntry, logFile, readLog } from "../log.js";
import { installedPackage, settingsFile } from "../places.js";
import { isSwitchedOff, OFF_VARIABLE, readSettings } from "../settings.js";
import type { Agent } from "../../agents/agent.js";
import { entriesOf } from "./command-hooks.js";
import { probe } from "./launcher.js";
import { hasCopy } from "./package-copy.js";
import { planInstall } from "./plan.js";
import { isInstalled, isPresent } from "./presence.js";
import { tooOld } from "./version.js";

export interface Checkup {
  host: string;
  title: string;
  present: boolean;
  installed: boolean;
  lastRun: string | null;
  /** How often each thing was done, as far back as the log goes. */
  did: Partial<Record<LogEntry["did"], number>>;
  lastAction: LogEntry | null;
  lastError: LogEntry | null;
  whyQuiet: string[];
}

export function checkUp(agent: Agent): Checkup {
  const whyQuiet: string[] = [];
  function attempt<Result>(find: () => Result): Result | undefined {
    try {
      return find();
    } catch (error) {
      whyQuiet.push(`${(error as Error).message}.`);
    }
  }
  const entries = attempt(() => readLog(agent.name)) ?? [];
  const byUs = attempt(() => isInstalled(agent)) ?? false;
  const installed = byUs || (attempt(() => agent.install.hasPlugin?.()) ?? false);
  // A project's own settings may run the hook too.
  if (installed || entries.length > 0) {
    const checks = [
      () => tooOld(agent),
      () => (byUs ? faultsOfInstall(agent) : []),
      ourSettings,
      agent.install.whyQuiet,
    ];
    for (const check of checks) whyQuiet.push(...(attempt(check) ?? []));
    attempt(() => checkWritable(logFile(agent.name)));
    if (whyQuiet.length === 0) whyQuiet.push(...fromLog(agent, entries));
  }
  const did: Checkup["did"] = {};
  for (const entry of entries) did[entry.did] = (did[entry.did] ?? 0) + 1;
  return {
    host: agent.name,
    title: agent.title,
    present: isPresent(agent),
    installed,
    lastRun: entries.at(-1)?.time ?? null,
    did,
    lastAction: entries.findLast((it) => !["nothing", "error"].includes(it.did)) ?? null,
    lastError: entries.findLast((it) => it.did === "error") ?? null,
    whyQuiet: [...new Set(whyQuiet)],
  };
}

function faultsOfInstall(agent: Agent): string[] {
  const again = `Run \`shouldertap install ${agent.name}\` again.`;
  if (!hasCopy()) {
    return [`The copy of shouldertap in ${installedPackage()} is gone. ${again}`];
  }
  if (planInstall(agent).edits.length > 0) {
    return [`shouldertap's part of its settings is incomplete or out of date. ${again}`];
  }
  if (!agent.install.probe) return [];
  // Every hook would fail on a mistake in our settings, which is then the cause to name.
  readSettings();
  const { hooks, event } = agent.install.probe;
  for (const line of new Set(entriesOf(hooks).map(({ hook }) => hook.command))) {
    const fault = probe(agent.name, line, event);
    if (fault) return [`Its hook fails: ${fault}. ${again}`];
  }
  return [];
}

function ourSettings(): string[] {
  if (isSwitchedOff()) return [`${OFF_VARIABLE} is set.`];
  const settings = readSettings();
  return (["reminders", "hints"] as const)
    .filter((name) => !settings[name])
    .map((name) => `"${name}" is false in ${settingsFile()}.`);
}

function checkWritable(path: string): void {
  if (existsSync(path)) accessSync(path, constants.W_OK);
  else checkWritable(dirname(path));
}

function fromLog(agent: Agent, entries: LogEntry[]): string[] {
  const has = (did: LogEntry["did"]) => entries.some((entry) => entry.did === did);
  if (entries.length === 0) return [`It has not run yet. Restart ${agent.title}.`];
  if (has("reminder")) return [];
  return [has("task-write") ? "No reminder has been due." : "The agent has written no task list."];
}
