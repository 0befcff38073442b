import { join } from "node:path";
import { listItems, settingIn } from "../../runtime/install/changes.js";
import type { Installation } from "../agent.js";
import { home } from "./home.js";

const settingsFile = () => join(home(), "settings.json");

/** `pi config` makes an object of a package's entry. */
const sourceOf = (item: unknown) => String(Object(item).source ?? item);

const COPY = "~/.local/share/shouldertap";

/** `pi install` writes a path from its own folder, and earlier releases named the home folder. */
const isOurs = (item: unknown) => /\.local[\\/]share[\\/]shouldertap[\\/]?$/.test(sourceOf(item));

/** An entry that is an object holds the person's filters, which are kept. */
const update = (item: unknown) => (typeof item === "object" ? { ...item, source: COPY } : COPY);

/** An entry that names the package on npm, in git or in a folder. */
const NAMES_US = /[:/\\]shouldertap(\.git)?(@|$)/;

export const install: Installation = {
  changes: () => [listItems(settingsFile(), [{ path: ["packages"], value: COPY, update }], isOurs)],
  hasPlugin: () =>
    [settingIn(settingsFile(), "packages")].flat().some((item) => NAMES_US.test(sourceOf(item))),
  whyQuiet: () => [],
};
