import { join } from "node:path";
import { ownFile, settingIn } from "../../runtime/install/changes.js";
import type { Installation } from "../agent.js";
import { home } from "./home.js";
import { installedPackage } from "../../runtime/places.js";

/** opencode loads every script in its `plugins` folder, so none of its settings has to change. */
function loader(): string {
  const plugin = join(installedPackage(), "pkg", "js", "agents", "opencode", "plugin", "plugin.js");
  return `// Written by \`shouldertap install\`, and removed by \`shouldertap uninstall\`.
export { default } from ${JSON.stringify(plugin)};
`;
}

function whyQuiet(): string[] {
  return ["opencode.json", "opencode.jsonc"]
    .map((name) => join(home(), name))
    .filter(
      (file) =>
        settingIn(file, "tools", "todowrite") === false ||
        settingIn(file, "permission", "todowrite") === "deny",
    )
    .map((file) => `Its task tool is off. To turn it on, take "todowrite" out of ${file}.`);
}

export const install: Installation = {
  changes: () => [ownFile(join(home(), "plugins", "shouldertap.js"), loader())],
  whyQuiet,
};
