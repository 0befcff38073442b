import { homedir } from "node:os";
import { join } from "node:path";
import { ownFile, settingIn } from "./changes.js";
import type { Host } from "./host.js";
import { installedPackage } from "../places.js";

const folder = () => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");

/** opencode loads every script in its `plugins` folder, so none of its settings has to change. */
function loader(): string {
  const plugin = join(installedPackage(), "pkg", "js", "hosts", "opencode", "plugin.js");
  return `// Written by \`shouldertap install\`, and removed by \`shouldertap uninstall\`.
export { default } from ${JSON.stringify(plugin)};
`;
}

function whyQuiet(): string[] {
  return ["opencode.json", "opencode.jsonc"]
    .map((name) => join(folder(), name))
    .filter(
      (file) =>
        settingIn(file, "tools", "todowrite") === false ||
        settingIn(file, "permission", "todowrite") === "deny",
    )
    .map((file) => `Its task tool is off. To turn it on, take "todowrite" out of ${file}.`);
}

export const opencode: Host = {
  name: "opencode",
  title: "opencode",
  program: "opencode",
  folder,
  changes: () => [ownFile(join(folder(), "plugins", "shouldertap.js"), loader())],
  whyQuiet,
};
