import { homedir } from "node:os";
import { join } from "node:path";
import { settingIn } from "./changes.js";
import { commandHooks } from "./command-hooks.js";
import type { Host } from "./host.js";

const EVENTS = {
  SessionStart: "",
  UserPromptSubmit: "",
  PostToolUse: "todo_write",
  PostCompact: "",
  Stop: "",
};

const folder = () => process.env.QWEN_HOME || join(homedir(), ".qwen");
const file = () => join(folder(), "settings.json");

export const qwen: Host = {
  name: "qwen",
  title: "Qwen Code",
  program: "qwen",
  folder,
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
