import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import type { Agent } from "../../agents/agent.js";
import { settingsIn } from "../../agents/settings.js";

/** Some agents take seconds to print their version, so npm's record of it comes first. */
export function versionOf(program: string): string | undefined {
  const path = which.sync(program, { nothrow: true });
  if (!path) return undefined;
  const manifest = ["..", "../..", "../../.."]
    .map((up) => settingsIn(join(realpathSync(path), up, "package.json"), JSON.parse))
    .find(({ bin }) => Object.hasOwn(Object(bin), program));
  const said =
    manifest?.version ??
    spawnSync(`${program} --version`, { shell: true, encoding: "utf8", timeout: 10_000 }).stdout;
  return /\d+\.\d+\.\d+/.exec(String(said))?.[0];
}

/** A sentence if the agent on PATH is older than we support. */
export function tooOld({ program, title, versions }: Agent): string[] {
  const version = versions && versionOf(program);
  if (!version || version.localeCompare(versions.oldest, "en", { numeric: true }) >= 0) return [];
  return [`shouldertap needs ${title} ${versions.oldest} or later, and this is ${version}.`];
}
