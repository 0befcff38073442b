// Where things are kept. They depend on the home folder alone, because some agents give their
// hooks a reduced environment.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export const settingsFile = () => join(homedir(), ".config", "shouldertap", "settings.json");

/** The copy of the package that `install` makes, with its dependencies inside it. */
export const installedPackage = () => join(homedir(), ".local", "share", "shouldertap");

/** Names a folder for the state of a hook that `doctor` runs, so that it leaves no trace. */
export const PROBE_VARIABLE = "SHOULDERTAP_PROBE";

/** Logs and the state of conversations, outside every project so that git never sees them. */
export const statePath = (...parts: string[]) =>
  join(process.env[PROBE_VARIABLE] || join(homedir(), ".local", "state", "shouldertap"), ...parts);

/** Any id or path as a file name of its own, which cannot leave its folder. */
export function fileNameOf(id: string): string {
  const name = id.replace(/[^\w-]/g, "_").slice(-120);
  // Two Japanese names of one length must differ.
  return name === id ? name : `${name}-${hashOf(id)}`;
}

/** A short hash for names and keys. `node:crypto` would take a hook too long to load. */
export const hashOf = (text: string) =>
  [...text]
    .reduce((sum, char) => (sum * 31 + (char.codePointAt(0) ?? 0)) % 2 ** 40, 0)
    .toString(36);

/** What `install` did to an agent. The file exists until `uninstall` takes us out of that agent. */
export const receiptFile = (host: string) => statePath("installed", `${host}.json`);

export const projectChecksFile = (workTree: string) =>
  join(workTree, ".shouldertap", "checks.toml");

export const personalChecksFile = () => join(dirname(settingsFile()), "checks.toml");

/** The launcher starts no Node before a tool while this file is missing: no check is on. */
export const switchFile = () => statePath("checks-on");

export const isAnyCheckOn = () => existsSync(switchFile());
