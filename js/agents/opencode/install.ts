import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, sep } from "node:path";
import { ownFile, setting, settingIn } from "../../runtime/install/changes.js";
import { versionOf } from "../../runtime/install/version.js";
import { installedPackage } from "../../runtime/places.js";
import type { Installation } from "../agent.js";
import { home } from "./home.js";

const MARK = "// Written by `shouldertap install`, and removed by `shouldertap uninstall`.";

const idlePlugin = (id: string) => `{ id: "${id}", server: async () => ({}), setup() {} }`;

/** The plugin file names no home folder, as settings are synced, and is idle without our copy. */
function loader(id: string, module: string): string {
  const copy = relative(homedir(), installedPackage()).replaceAll(sep, "/");
  return `${MARK}
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const file = join(homedir(), "${copy}/pkg/js/agents/opencode/plugin/${module}");

export default existsSync(file)
  ? (await import(pathToFileURL(file).href)).default
  : ${idlePlugin(id)};
`;
}

/**
 * opencode loads what is in its `plugins` folder, so none of its settings has to change. Both
 * versions load the single file. Version 2 alone loads the folder, which is how a plugin gets into
 * its terminal interface.
 */
function changes() {
  const plugins = join(home(), "plugins");
  const hints = "shouldertap-hints";
  return [
    ownFile(join(plugins, "shouldertap.js"), loader("shouldertap", "plugin.js")),
    ownFile(join(plugins, hints, "index.js"), `${MARK}\nexport default ${idlePlugin(hints)};\n`),
    ownFile(join(plugins, hints, "tui.js"), loader(hints, "v2/screen.js")),
  ];
}

/** A later file overrides an earlier one. */
const settingsFiles = () => ["opencode.json", "opencode.jsonc"].map((name) => join(home(), name));

const TODO_SWITCH = ["experimental", "todo"];

/** The file in which to turn `todowrite` on, if this is version 2 and it is off. */
function lacksTodoSwitch(): string | undefined {
  const files = settingsFiles().filter((file) => existsSync(file));
  const deciding = files.findLast((file) => settingIn(file, ...TODO_SWITCH) !== undefined);
  if (deciding && settingIn(deciding, ...TODO_SWITCH) === true) return undefined;
  const isVersion2 = parseInt(versionOf("opencode") ?? "") >= 2;
  return isVersion2 ? (deciding ?? files.at(-1) ?? settingsFiles()[0]) : undefined;
}

function whyQuiet(): string[] {
  const reasons = settingsFiles()
    .filter(
      (file) =>
        settingIn(file, "tools", "todowrite") === false ||
        settingIn(file, "permission", "todowrite") === "deny",
    )
    .map((file) => `Its task tool is off. To turn it on, take "todowrite" out of ${file}.`);
  const file = lacksTodoSwitch();
  if (file) {
    reasons.push(
      "opencode 2 has no task tool by default, so there is no list to bring back. " +
        `To turn it on, add "experimental": { "todo": true } to ${file}.`,
    );
  }
  return reasons;
}

function taskTools() {
  const file = lacksTodoSwitch();
  return file ? setting(file, TODO_SWITCH, true) : undefined;
}

export const install: Installation = { changes, taskTools, whyQuiet };
