import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import type { Agent } from "../../agents/agent.js";
import { settingsIn } from "../../agents/settings.js";

const numberIn = (said: unknown) => /\d+\.\d+\.\d+/.exec(String(said))?.[0];

/** Where Claude Code's own installer and Homebrew's casks put each version. */
const VERSIONED_PATH = /\/(?:claude\/versions|Caskroom\/[^/]+)\/([^/]+)(?:\/[^/]+)?$/;

/** The version of a program on PATH, as its installer recorded it. The program is not started. */
export function recordedVersionOf(program: string): string | undefined {
  const path = which.sync(program, { nothrow: true });
  if (!path) return undefined;
  const real = realpathSync(path);
  const manifest = ["..", "../..", "../../.."]
    .map((up) => settingsIn(join(real, up, "package.json"), JSON.parse))
    .find(({ bin }) => Object.hasOwn(Object(bin), program));
  return numberIn(manifest?.version ?? VERSIONED_PATH.exec(real)?.[1]);
}

/** Some agents take seconds to print their version, so the installer's record of it comes first. */
export function versionOf(program: string): string | undefined {
  if (!which.sync(program, { nothrow: true })) return undefined;
  const options = { shell: true, encoding: "utf8", timeout: 10_000 } as const;
  return recordedVersionOf(program) ?? numberIn(spawnSync(`${program} --version`, options).stdout);
}

export const isOlder = (version: string | undefined, than: string) =>
  version !== undefined && version.localeCompare(than, "en", { numeric: true }) < 0;

/** A sentence if the agent on PATH is older than we support. */
export function tooOld({ program, title, versions }: Agent): string[] {
  const version = versions && versionOf(program);
  if (!version || !isOlder(version, versions.oldest)) return [];
  return [`shouldertap needs ${title} ${versions.oldest} or later, and this is ${version}.`];
}
