import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { listItems, settingIn } from "./changes.js";
import type { Host } from "./host.js";
import { installedPackage } from "../places.js";

const folder = () =>
  resolve((process.env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=$|[\\/])/, homedir));

const settingsFile = () => join(folder(), "settings.json");

/** `pi config` makes an object of a package's entry. */
const sourceOf = (item: unknown) => String(Object(item).source ?? item);

/** `pi install` writes a path from its own folder. */
const isOurs = (item: unknown) => resolve(folder(), sourceOf(item)) === installedPackage();

/** An entry that names the package on npm, in git or in a folder. */
const NAMES_US = /[:/\\]shouldertap(\.git)?(@|$)/;

export const pi: Host = {
  name: "pi",
  title: "pi",
  program: "pi",
  folder,
  changes: () => [
    listItems(settingsFile(), [{ path: ["packages"], value: installedPackage() }], isOurs),
  ],
  hasPlugin: () =>
    [settingIn(settingsFile(), "packages")].flat().some((item) => NAMES_US.test(sourceOf(item))),
  whyQuiet: () => [],
};
