import { existsSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { structuredPatch } from "diff";
import type { Host } from "../hosts/install/host.js";
import { copyPackage, isCopyCurrent, removeCopy } from "../hosts/install/package-copy.js";
import { type Edit, planInstall, planUninstall } from "../hosts/install/plan.js";
import { isInstalled, isPresent } from "../hosts/install/presence.js";
import { HOSTS } from "../hosts/install/table.js";
import { installedPackage, settingsFile, statePath } from "../hosts/places.js";
import { readSettings } from "../hosts/settings.js";
import { readText, writeJson } from "../node/files.js";
import { printable } from "./printable.js";

const NAMES = HOSTS.map(({ name }) => name).join(", ");

const HELP = `Usage: shouldertap install [HOST...] [--yes] [--learn-in-background]
       shouldertap uninstall [HOST...] [--yes]

Adds shouldertap to your coding agents, or takes it out. It shows each change and asks.
HOST is one of: ${NAMES}. With none, it means all that are found.

Options:
  -y, --yes              Change the settings files without asking
  --learn-in-background  Agree that \`learn\` runs now and then through your agent, which sends
                         your own messages to its model. --yes alone does not agree to this
`;

const LEARN_QUESTION = `
To find rules that you keep repeating, shouldertap can run \`learn\` in the background, at most
once a day in a project. That sends your own short messages, with secrets masked, to your agent's
model, at your cost. It never saves a rule. Allow it?`;

const OPTIONS = {
  yes: { type: "boolean", short: "y" },
  "learn-in-background": { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

type Ask = (question: string) => Promise<boolean>;

const say = (line: string) => console.log(printable(line));

export async function install(command: "install" | "uninstall", args: string[]): Promise<number> {
  const complain = (error: unknown) =>
    console.error(`shouldertap ${command}: ${printable((error as Error).message)}`);
  let values, named;
  try {
    const parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    [values, named] = [parsed.values, [...new Set(parsed.positionals)].map(hostNamed)];
  } catch (error) {
    complain(error);
    return 2;
  }
  if (values.help) {
    process.stdout.write(HELP);
    return 0;
  }

  const dialogue = values.yes ? undefined : openDialogue();
  const ask = dialogue?.ask ?? (async () => true);
  let status = 0;
  try {
    const found = command === "install" ? HOSTS.filter(isPresent) : HOSTS;
    const hosts = named.length > 0 ? named : found;
    if (hosts.length === 0) throw new Error(`no coding agent was found; name one of: ${NAMES}`);
    let changed = 0;
    for (const host of hosts) {
      try {
        changed += Number(await (command === "install" ? addTo : takeFrom)(host, ask));
      } catch (error) {
        complain(error);
        console.error(`${host.title} was left as it is.`);
        status = 1;
      }
    }
    if (command === "uninstall") cleanUp(changed);
    else if (values["learn-in-background"]) saveConsent(true);
    else if (changed > 0 && dialogue && !existsSync(settingsFile())) {
      saveConsent(await ask(LEARN_QUESTION));
    }
  } catch (error) {
    complain(error);
    status = 1;
  } finally {
    dialogue?.close();
  }
  return status;
}

function hostNamed(name: string): Host {
  const host = HOSTS.find((it) => it.name === name);
  if (!host) throw new Error(`unknown host "${name}"; there are: ${NAMES}`);
  return host;
}

/** Says whether the host's files were changed. */
async function addTo(host: Host, ask: Ask): Promise<boolean> {
  const { edits, apply } = planInstall(host);
  const needsCopy = !isCopyCurrent();
  edits.forEach(show);
  if (needsCopy) say(`This shouldertap will be copied to ${installedPackage()}.`);
  const isNeeded = needsCopy || edits.length > 0;
  if (isNeeded && !(await ask(`Install into ${host.title}?`))) return declined(host);
  if (needsCopy) copyPackage();
  if (isNeeded) await apply();
  say(`${host.title}: ${isNeeded ? "installed" : "already installed"}.`);
  try {
    host.whyQuiet().forEach((reason) => say(`  ${reason}`));
  } catch (error) {
    say(`  ${(error as Error).message}`);
  }
  return edits.length > 0;
}

async function takeFrom(host: Host, ask: Ask): Promise<boolean> {
  const { edits, apply } = planUninstall(host);
  edits.forEach(show);
  if (edits.length > 0 && !(await ask(`Take shouldertap out of ${host.title}?`))) declined(host);
  else {
    await apply();
    if (edits.length > 0) say(`${host.title}: uninstalled.`);
  }
  return edits.length > 0;
}

function declined(host: Host): false {
  say(`${host.title}: nothing was changed.`);
  return false;
}

/** The settings file stays, since it is the person's. */
function cleanUp(changed: number): void {
  const mayBeInstalled = (host: Host) => {
    try {
      return isInstalled(host);
    } catch {
      return true;
    }
  };
  if (changed === 0) say("There was nothing to take out.");
  if (HOSTS.some(mayBeInstalled) || !existsSync(installedPackage())) return;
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

/** Without the lines around a change, which in these files may hold keys. */
function show({ file, before, after }: Edit): void {
  const note = before === undefined ? " (new)" : after === undefined ? " (to be removed)" : "";
  console.log();
  say(`${file}${note}`);
  const { hunks } = structuredPatch(file, file, before ?? "", after ?? "", "", "", { context: 0 });
  for (const { newStart, lines } of hunks) {
    say(`@@ line ${newStart}`);
    const changed = lines.filter((line) => !line.startsWith("\\"));
    changed.forEach((line) => say(line.replace(/\r$/, "").replaceAll("\t", "  ")));
  }
}

/** Answers may also be piped in. The end of the input is a no. */
function openDialogue(): { ask: Ask; close: () => void } {
  const reader = createInterface({ input: process.stdin });
  const lines = reader[Symbol.asyncIterator]();
  return {
    async ask(question) {
      process.stdout.write(`${question} [y/N] `);
      const { value, done } = await lines.next();
      if (done) console.log("\nThere was no answer. --yes agrees to changing the settings files.");
      return /^(y|yes|はい)$/i.test(String(value).normalize("NFKC").trim());
    },
    close: () => reader.close(),
  };
}
