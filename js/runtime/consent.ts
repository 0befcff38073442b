// Whether the person's words may go to their agent's model unasked. They can change their mind at
// any time, so this is read anew before each prompt.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { isInside, target } from "../node/paths.js";
import { AGENTS } from "../agents/table.js";
import { installedPackage, receiptFile } from "./places.js";
import { readSettings } from "./settings.js";

/** This variable passes a `Consent` to a run of `learn` that nobody watches. */
const VARIABLE = "SHOULDERTAP_CONSENT";

export class Consent {
  /** `needsInstall` is false where a project's own settings run us, so that no install is seen. */
  constructor(
    readonly host: string,
    readonly needsInstall = runsFromInstalledCopy() || isInstalled(host),
  ) {}

  /** An agent goes on running our code after `uninstall`, until it is restarted. */
  get isUninstalled(): boolean {
    return this.needsInstall && !isInstalled(this.host);
  }

  get mayHint(): boolean {
    return !this.isUninstalled && settings()?.hints === true;
  }

  get maySend(): boolean {
    return this.mayHint && settings()?.learnInBackground === true;
  }

  /** The environment that makes `learn` depend on this consent. */
  get variables(): Record<string, string> {
    return { [VARIABLE]: JSON.stringify([this.host, this.needsInstall]) };
  }
}

export const isBackgroundRun = () => Boolean(process.env[VARIABLE]);

/** Ends a background run at once, so that it also stores nothing after an uninstall. */
export function exitIfConsentIsGone(): void {
  const given = process.env[VARIABLE];
  if (given && !new Consent(...(JSON.parse(given) as [string, boolean])).maySend) process.exit(1);
}

/** A settings file with a mistake agrees to nothing. `doctor` names the mistake. */
function settings() {
  try {
    return readSettings();
  } catch {
    return undefined;
  }
}

const runsFromInstalledCopy = () =>
  isInside(target(installedPackage()), fileURLToPath(import.meta.url));

function isInstalled(host: string): boolean {
  try {
    const hasPlugin = AGENTS.find(({ name }) => name === host)?.install.hasPlugin;
    return existsSync(receiptFile(host)) || hasPlugin?.() === true;
  } catch {
    return false;
  }
}
