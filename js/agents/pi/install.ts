import { join, resolve } from "node:path";
import { listItems, settingIn } from "../../runtime/install/changes.js";
import type { Installation } from "../agent.js";
import { home } from "./home.js";
import { installedPackage } from "../../runtime/places.js";

const settingsFile = () => join(home(), "settings.json");

/** `pi config` makes an object of a package's entry. */
const sourceOf = (item: unknown) => String(Object(item).source ?? item);

/** `pi install` writes a path from its own folder. */
const isOurs = (item: unknown) => resolve(home(), sourceOf(item)) === installedPackage();

/** An entry that names the package on npm, in git or in a folder. */
const NAMES_US = /[:/\\]shouldertap(\.git)?(@|$)/;

export const install: Installation = {
  changes: () => [
    listItems(settingsFile(), [{ path: ["packages"], value: installedPackage() }], isOurs),
  ],
  hasPlugin: () =>
    [settingIn(settingsFile(), "packages")].flat().some((item) => NAMES_US.test(sourceOf(item))),
  whyQuiet: () => [],
};
