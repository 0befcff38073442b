import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { listItems } from "./changes.js";
import type { Host } from "./host.js";
import { installedPackage } from "../places.js";

const folder = () =>
  resolve((process.env.PI_CODING_AGENT_DIR || "~/.pi/agent").replace(/^~(?=$|[\\/])/, homedir));

/** `pi install` writes a path from its own folder, and `pi config` makes an object of it. */
function isOurs(item: unknown): boolean {
  const source: unknown = Object(item).source ?? item;
  return typeof source === "string" && resolve(folder(), source) === installedPackage();
}

export const pi: Host = {
  name: "pi",
  title: "pi",
  program: "pi",
  folder,
  changes: () => [
    listItems(
      join(folder(), "settings.json"),
      [{ path: ["packages"], value: installedPackage() }],
      isOurs,
    ),
  ],
  whyQuiet: () => [],
};
