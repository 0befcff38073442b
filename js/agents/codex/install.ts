import { join } from "node:path";
import { parse } from "smol-toml";
import { readText } from "../../node/files.js";
import { commandHooks, placesOfOurHooks } from "../../runtime/install/command-hooks.js";
import type { Installation } from "../agent.js";
import { home } from "./home.js";

const EVENTS = { SessionStart: "", UserPromptSubmit: "", PostToolUse: "", Stop: "" };

const hooksFile = () => join(home(), "hooks.json");
const configFile = () => join(home(), "config.toml");

/** Only read: whether to trust a hook is for the person to say, in Codex. */
function configured(...path: string[]): unknown {
  const text = readText(configFile())?.replace(/^\uFEFF/, "") ?? "";
  try {
    return path.reduce<unknown>((table, key) => Object(table)[key], parse(text));
  } catch (cause) {
    throw new Error(`${configFile()} is not valid TOML (line ${Object(cause).line})`, { cause });
  }
}

function areTrusted(): boolean {
  return placesOfOurHooks(readText(hooksFile()) ?? "{}").every(([event, group, place]) => {
    const key = [hooksFile(), event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), group, place];
    const { trusted_hash, enabled } = Object(configured("hooks", "state", key.join(":")));
    return trusted_hash !== undefined && enabled !== false;
  });
}

export const install: Installation = {
  changes: () => [commandHooks(hooksFile(), "codex", EVENTS, { timeout: 10 })],
  whyQuiet() {
    const reasons = [];
    if (!areTrusted()) {
      reasons.push(
        "Codex runs no hook until you trust it. Start codex, enter /hooks and trust shouldertap's.",
      );
    }
    if (configured("features", "hooks") === false) {
      reasons.push(`No hook runs while features.hooks is false in ${configFile()}.`);
    }
    if (configured("tools", "update_plan", "enabled") !== true) {
      reasons.push(
        "Its plan tool is off, so there is no list to remind of. " +
          `To turn it on, put enabled = true under [tools.update_plan] in ${configFile()}.`,
      );
    }
    return reasons;
  },
};
