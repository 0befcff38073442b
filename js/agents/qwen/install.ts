import { join } from "node:path";
import { settingIn } from "../../runtime/install/changes.js";
import { commandHooks } from "../../runtime/install/command-hooks.js";
import type { Installation } from "../agent.js";
import { home } from "./home.js";

const EVENTS = {
  SessionStart: "",
  UserPromptSubmit: "",
  PostToolUse: "todo_write",
  PostCompact: "",
  Stop: "",
};

const file = () => join(home(), "settings.json");

export const install: Installation = {
  changes: () => [commandHooks(file(), "qwen", EVENTS, { name: "shouldertap", timeout: 10 })],
  whyQuiet() {
    const reasons = [];
    if (settingIn(file(), "disableAllHooks") === true) {
      reasons.push(`No hook runs while "disableAllHooks" is set in ${file()}.`);
    }
    if (settingIn(file(), "tools", "todoWrite", "enabled") !== true) {
      reasons.push(
        "Its todo tool is off, so there is no list to bring back. " +
          `To turn it on, add "tools": { "todoWrite": { "enabled": true } } to ${file()}.`,
      );
    }
    return reasons;
  },
};
