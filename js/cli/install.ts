import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { structuredPatch } from "diff";
import type { Agent } from "../agents/agent.js";
import * as launcher from "../runtime/install/launcher.js";
import {
  copyPackage,
  isCopyCurrent,
  recordNode,
  removeCopy,
} from "../runtime/install/package-copy.js";
import { type Edit, isInOtherProfile, planInstall } from "../runtime/install/plan.js";
import { planTaskTools, planUninstall } from "../runtime/install/plan.js";
import { isInstalled, isPresent } from "../runtime/install/presence.js";
import { removeStoredWords, storedWords } from "../runtime/install/stored-words.js";
import { tooOld } from "../runtime/install/version.js";
import { AGENTS } from "../agents/table.js";
import { installedPackage, settingsFile, statePath } from "../runtime/places.js";
import { readSettings } from "../runtime/settings.js";
import { readText, writeJson } from "../node/files.js";
import { isInside } from "../node/paths.js";
import { printable } from "./printable.js";
import { keyword, say, type Terminal, withTerminal } from "./terminal.js";

const NAMES = AGENTS.map(({ name }) => name).join(", ");

const HELP = `Usage: shouldertap install [options] [AGENT...]
       shouldertap uninstall [options] [AGENT...]

Adds shouldertap to your coding agents, or takes it out. It shows each change and asks.
AGENT is one of: ${NAMES}. The default is all that are found.

Options:
  -y, --yes              Add or remove our hooks and plugins without asking
  --task-tools           Turn each agent's task tools on. --yes alone does not agree to this
  --add-to-path          Write the command ~/.local/bin/shouldertap. Nor does --yes agree to this
  --learn-in-background  Agree that \`learn\` runs now and then through your agent, which sends
                         your own messages to its model. --yes alone does not agree to this
  --remove-stored-words  Remove the files in your projects that quote you. Saved rules stay.
                         --yes alone does not agree to this
`;

const LEARNING = `
To find rules that you keep repeating, shouldertap can ask a model in the background. \`learn\` runs
at most once a day in a project, and pi also looks for a hint as you work. Neither saves a rule.
  Sends: excerpts of your own messages and of summaries, from that project's conversations with
         any agent; its memory files; and the rules found or declined so far.
         Likely secrets are masked.
  To:    the model of the agent that you are using then (Claude Code, Codex or pi), through the
         provider or gateway that it is set up with, at your cost.`;

const OPTIONS = {
  yes: { type: "boolean", short: "y" },
  "task-tools": { type: "boolean" },
  "add-to-path": { type: "boolean" },
  "learn-in-background": { type: "boolean" },
  "remove-stored-words": { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

type Ask = (question: string) => Promise<boolean>;

export async function install(command: "install" | "uninstall", args: string[]): Promise<number> {
  const complain = (error: unknown) =>
    console.error(`shouldertap ${command}: ${printable((error as Error).message)}`);
  let values, named;
  try {
    const parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    [values, named] = [parsed.values, [...new Set(parsed.positionals)].map(agentNamed)];
  } catch (error) {
    complain(error);
    return 2;
  }
  if (values.help) {
    process.stdout.write(HELP);
    return 0;
  }

  return withTerminal(async (terminal) => {
    const advice = "--yes agrees to changing the settings files";
    const ask: Ask = async (question) => values.yes || agrees(terminal, question, advice);
    const found = command === "install" ? AGENTS.filter(isPresent) : AGENTS;
    const agents = named.length > 0 ? named : found;
    if (agents.length === 0) throw new Error(`no coding agent was found; name one of: ${NAMES}`);
    let status = 0;
    const changed: Agent[] = [];
    async function forEach(agents: readonly Agent[], work: (agent: Agent) => Promise<unknown>) {
      for (const agent of agents) {
        try {
          await work(agent);
        } catch (error) {
          terminal.signal.throwIfAborted();
          complain(error);
          console.error(`${agent.title} was left as it is.`);
          status = 1;
        }
        terminal.signal.throwIfAborted();
      }
    }
    if (command === "install" && !(isCopyCurrent() && agents.every(isSurelyInstalled)))
      introduce(agents);
    await forEach(agents, async (agent) => {
      if (await (command === "install" ? addTo : takeFrom)(agent, ask)) changed.push(agent);
    });
    if (command === "uninstall") {
      if (changed.length === 0) say("There was nothing to take out.");
      const isLast = !AGENTS.some(mayBeInstalled);
      if (values["remove-stored-words"]) removeWords();
      else if (isLast) await offerToRemoveWords(values.yes ? undefined : terminal);
      if (isLast) cleanUp();
      return status;
    }
    if (values["learn-in-background"]) saveConsent(true);
    else if (changed.length > 0 && !values.yes && !existsSync(settingsFile())) {
      console.log(LEARNING);
      saveConsent(await agrees(terminal, "Allow it?", "--learn-in-background agrees to this"));
    }
    // These two offers come last, so that a script's piped answers go to the questions above.
    const offer = (flag: "task-tools" | "add-to-path"): Ask | undefined => {
      if (values[flag]) return async () => true;
      if (values.yes || changed.length === 0) return undefined;
      return (question) => agrees(terminal, question, `--${flag} agrees to this`);
    };
    const [tools, path] = [offer("task-tools"), offer("add-to-path")];
    const installed = agents.filter(isSurelyInstalled);
    if (tools) await forEach(installed, (agent) => offerTaskTools(agent, tools));
    if (path && installed.length > 0) await offerCommand(path, values["add-to-path"] === true);
    return status;
  });
}

/** Any answer but yes is a no, and so is the end of input. */
async function agrees(terminal: Terminal, question: string, advice: string): Promise<boolean> {
  // Copying the package for one agent takes a while before the next is asked about.
  terminal.rest();
  const answer = await terminal.ask(`${question} [y/N] `);
  if (answer === undefined) say(`There was no answer. ${advice}.`);
  return ["y", "yes"].includes(keyword(answer ?? ""));
}

function agentNamed(name: string): Agent {
  const agent = AGENTS.find((it) => it.name === name);
  if (!agent) throw new Error(`unknown agent "${name}"; there are: ${NAMES}`);
  return agent;
}

function introduce(agents: readonly Agent[]): void {
  say(
    "shouldertap reminds a coding agent of its open tasks, and tells you when you repeat a rule.",
  );
  say(`It will be added to the settings of ${agents.map(({ title }) => title).join(", ")}.`);
  say("Each change is shown first. `shouldertap uninstall` takes it out again.");
}

/** Says whether the agent's files were changed. */
async function addTo(agent: Agent, ask: Ask): Promise<boolean> {
  const needsCopy = !isCopyCurrent();
  // All agents run the one copy, and what an earlier release wrote may not fit the new one.
  const others = needsCopy ? AGENTS.filter((it) => it !== agent && isSurelyInstalled(it)) : [];
  const plans = [agent, ...others].map(planInstall);
  const edits = plans.flatMap((plan) => plan.edits);
  edits.forEach(show);
  if (needsCopy) say(`This shouldertap will be copied to ${installedPackage()}.`);
  others.forEach(({ title }) => say(`${title} runs that copy too, and is brought up to date.`));
  tooOld(agent).forEach((line) => say(line));
  const isNeeded = needsCopy || edits.length > 0;
  if (isNeeded && !(await ask(`Install into ${agent.title}?`))) return declined(agent);
  if (needsCopy) copyPackage();
  recordNode();
  if (isNeeded) for (const { apply } of plans) await apply();
  say(`${agent.title}: ${isNeeded ? "installed" : "already installed"}.`);
  sayWhyQuiet(agent);
  for (const other of others) {
    say(`${other.title}: brought up to date.`);
    sayWhyQuiet(other);
  }
  return edits.length > 0;
}

function sayWhyQuiet(agent: Agent): void {
  try {
    agent.install.whyQuiet().forEach((reason) => say(`  ${reason}`));
  } catch (error) {
    say(`  ${(error as Error).message}`);
  }
}

async function offerTaskTools(agent: Agent, ask: Ask): Promise<void> {
  const { edits, apply } = planTaskTools(agent);
  edits.forEach(show);
  if (edits.length === 0 || !(await ask(`Turn on the task tools of ${agent.title}?`))) return;
  await apply();
  say(`${agent.title}: its task tools are on.`);
}

async function offerCommand(ask: Ask, isAskedFor: boolean): Promise<void> {
  const file = launcher.commandFile();
  if (!isAskedFor && (launcher.isOnPath() || launcher.isCommandOurs())) return;
  say();
  if (launcher.isCommandTaken() && !launcher.isCommandOurs()) {
    return say(`${file} was left as it is, since shouldertap did not write it.`);
  }
  if (!(await ask(`Add the command \`shouldertap\`, as ${file}?`))) return;
  launcher.writeCommand();
  say(`Wrote ${file}.`);
  if (launcher.isCommandFolderOnPath()) return;
  say(`${dirname(file)} is not on your PATH. Add it there to run \`shouldertap\` by name.`);
}

async function takeFrom(agent: Agent, ask: Ask): Promise<boolean> {
  const { edits, apply } = planUninstall(agent);
  edits.forEach(show);
  if (edits.length > 0) agent.install.beforeUninstall?.().forEach((line) => say(line));
  if (edits.length > 0 && !(await ask(`Take shouldertap out of ${agent.title}?`))) declined(agent);
  else {
    await apply();
    if (edits.length > 0) say(`${agent.title}: uninstalled.`);
  }
  return edits.length > 0;
}

function declined(agent: Agent): false {
  say(`${agent.title}: nothing was changed.`);
  return false;
}

function isSurelyInstalled(agent: Agent): boolean {
  try {
    return isInstalled(agent);
  } catch {
    return false;
  }
}

function mayBeInstalled(agent: Agent): boolean {
  try {
    return isInstalled(agent) || isInOtherProfile(agent);
  } catch {
    return true;
  }
}

/** With no `terminal` the files are only named. */
async function offerToRemoveWords(terminal: Terminal | undefined): Promise<void> {
  const goesAnyway = (file: string) =>
    existsSync(installedPackage()) && isInside(statePath(), file);
  const files = storedWords().filter((file) => !goesAnyway(file));
  if (files.length === 0) return;
  say();
  say("These files quote you. They also hold your “never” answers and what a model found:");
  files.forEach((file) => say(`  ${file}`));
  const advice = "--remove-stored-words agrees to this";
  if (terminal && (await agrees(terminal, "Remove them? Saved rules stay.", advice))) removeWords();
  else say("They were kept. You can delete them yourself at any time.");
}

function removeWords(): void {
  const files = storedWords();
  removeStoredWords();
  if (files.length === 0) say("No stored words were found.");
  files.forEach((file) => say(`Removed ${file}.`));
}

/** The settings file stays, since it is the person's. */
function cleanUp(): void {
  if (launcher.isCommandOurs()) {
    rmSync(launcher.commandFile());
    say(`Removed ${launcher.commandFile()}.`);
  }
  if (!existsSync(installedPackage())) return;
  removeCopy();
  rmSync(statePath(), { recursive: true, force: true });
  say(`Removed ${installedPackage()} and ${statePath()}.`);
}

function saveConsent(learnInBackground: boolean): void {
  const settings = readSettings();
  if (readText(settingsFile()) !== undefined && settings.learnInBackground === learnInBackground)
    return;
  writeJson(settingsFile(), { ...settings, learnInBackground });
  say(`Saved "learnInBackground": ${learnInBackground} in ${settingsFile()}.`);
}

/** Shows only the changed lines, as the others in a settings file may hold keys. */
function show({ file, before, after }: Edit): void {
  const note = before === undefined ? " (new)" : after === undefined ? " (to be removed)" : "";
  console.log();
  say(`${file}${note}`);
  const { hunks } = structuredPatch(file, file, before ?? "", after ?? "", "", "", { context: 0 });
  const seen = new Set<string>();
  const once = (command: string) =>
    seen.has(command) ? `… ${/hook [\w -]+/.exec(command)?.[0]} …` : (seen.add(command), command);
  for (const { newStart, lines } of hunks) {
    say(`@@ line ${newStart}`);
    const changed = lines.filter((line) => !line.startsWith("\\"));
    changed.forEach((line) =>
      say(line.replace(launcher.HOOK_LINES, once).replace(/\r$/, "").replaceAll("\t", "  ")),
    );
  }
}
